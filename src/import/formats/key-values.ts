import type { Fields } from '../fields';

/** Adds `key=value` pairs whose values may hold spaces, to a record. `start` matches what precedes each value. */
export function addPairs(record: Fields, text: string, start = /(?:^|\s)([\w.-]+)=/g): Fields {
  const parts = text.split(start);
  for (let i = 1; i < parts.length; i += 2) record[parts[i]] ??= unescaped(parts[i + 1].trim());
  // Custom fields carry their name in a second key.
  for (let i = 1; i < parts.length; i += 2)
    if (parts[i].endsWith('Label')) record[String(record[parts[i]])] ??= record[parts[i].slice(0, -5)];
  return record;
}

// Most values have no quotes or escapes, and looking is several times quicker than replacing.
function unescaped(value: string): string {
  const bare = value[0] === '"' || value[0] === "'" ? value.replace(/^'(.*)'$|^"(.*)"$/s, '$1$2') : value;
  return bare.includes('\\')
    ? bare.replace(/\\([\\=nr])/g, (_, code: string) => (/[nr]/.test(code) ? '\n' : code))
    : bare;
}

/** The first `count` fields of a header that is separated by `|`, then the rest of the line. */
export function splitHeader(text: string, count: number): string[] | undefined {
  const parts: string[] = [];
  let from = 0;
  for (let at = 0; at < text.length && parts.length < count; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '|') {
      const part = text.slice(from, at);
      parts.push(part.includes('\\') ? part.replace(/\\([\\|])/g, '$1') : part);
      from = at + 1;
    }
  }
  return parts.length === count ? [...parts, text.slice(from)] : undefined;
}
