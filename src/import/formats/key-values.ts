import type { RecordFields } from '../fields';
import type { LineSyntax } from '../layouts/lines';
import { learnOutlinedShape } from '../split/line-template';
import { splitRow } from '../split/csv';
import { createTextPattern, type LineOutline, type TextSpan } from '../split/outline';
import { outlineSyslog, parseSyslogHeader } from './syslog';

const COMMA = 44;
const MIN_PAIRS = 3;
/** A value is quoted, or runs up to the next key. Check Point writes `key:"value"`. */
const PAIR =
  /(?<![^\s,;|[>])([a-z_][\w.-]*)(?:=|:(?="))(?:"([^"\\]*(?:\\.[^"\\]*)*)"|(.*?)(?=[\s,;|][a-z_][\w.-]*=|$))/gis;

/** Some end in free text, in which an `=` starts no pair. */
const LAST_MESSAGE = / (?:message|msg): (.*)/s;

/** FortiAnalyzer's CSV has a pair in each cell. */
const PAIR_IN_CELL = /^"\w+=/;
const SPACED_KEY = /(?:^|\s)([\w.-]+)=/g;

const QUOTED_TEXT = createTextPattern('"\\', '"\\');
const BARE_TEXT = createTextPattern('=",;|');
/** Neither of these can hold the start of a last message. */
const WORD = createTextPattern('=",;| ');
const WORDS = createTextPattern('=",;|:');
const HEADER_TEXT = createTextPattern('|\\');
/** In a header, the parts before this one are no gaps, since they tell whose record it is. */
const FIRST_HEADER_GAP = 3;

/** How pairs are told apart: by what precedes each value, and by a character that no value holds. */
export const definePairs = (key: RegExp, stop: string) => ({
  key,
  bareValue: createTextPattern(`${stop}\\`, '=\\'),
  quotedValue: createTextPattern(`${stop}"\\`, '=\\'),
});
const SPACED_PAIRS = definePairs(SPACED_KEY, '=');

/** `key=value` pairs, bare or behind a syslog header. */
export const keyValueSyntax: LineSyntax = {
  id: 'key-value',
  rejectionReason: 'it is not a line of key=value pairs',
  parse(line) {
    // Every table is tried as a log first, and the search for pairs is slow.
    if (!/=|:"/.test(line)) return undefined;
    const text = PAIR_IN_CELL.test(line) ? (splitRow(line, COMMA)?.join(' ') ?? '') : line;
    const last = text.includes('"') ? null : LAST_MESSAGE.exec(text);
    const pairs = [...text.slice(0, last?.index).matchAll(PAIR)];
    const prefix = text.slice(0, pairs.at(0)?.index);
    // A row of a table may have pairs in one of its cells.
    if (pairs.length < MIN_PAIRS || /[,;\t|].*[,;\t|]/.test(prefix)) return undefined;
    const record: RecordFields = parseSyslogHeader(prefix);
    for (const [, key, quoted, bare] of pairs as (string | undefined)[][])
      record[key ?? ''] ??= quoted?.replace(/\\(["\\])/g, '$1') ?? bare?.trim().replace(/[,;|]$/, '');
    if (last) record.message ??= last[1];
    return record;
  },
  learnShape: (line, record) => learnOutlinedShape(line, record, outlineKeyValues),
};

function outlineKeyValues(line: string): LineOutline | undefined {
  const mayHaveMessage = !line.includes('"');
  if (PAIR_IN_CELL.test(line) || (mayHaveMessage && LAST_MESSAGE.test(line))) return undefined;
  const pairs = [...line.matchAll(PAIR)];
  const outline = outlineSyslog(line, pairs[0].index);
  for (const { 1: key, 2: quoted, 3: bare, index } of pairs) {
    const isQuoted = typeof quoted === 'string';
    const value = isQuoted ? quoted : bare.trimEnd().replace(/[,;|]$/, '');
    const start = index + key.length + (isQuoted ? 2 : 1);
    const span: TextSpan = [start, start + value.length];
    outline.addField(key, span);
    if (isQuoted) outline.addGap(span, QUOTED_TEXT);
    else if (!mayHaveMessage) outline.addGap(span, BARE_TEXT);
    else if (!value.includes(':')) outline.addGap(span, WORDS);
    else if (!value.includes(' ')) outline.addGap(span, WORD);
    else outline.addNumbers(span, 'any width');
  }
  return outline;
}

/** Adds `key=value` pairs whose values may hold spaces, to a record. `start` matches what precedes each value. */
export function addPairs(record: RecordFields, text: string, start = SPACED_KEY): RecordFields {
  const parts = text.split(start);
  for (let i = 1; i < parts.length; i += 2) record[parts[i]] ??= unescapeValue(parts[i + 1].trim());
  // Custom fields carry their name in a second key.
  if (!text.includes('Label=')) return record;
  for (let i = 1; i < parts.length; i += 2)
    if (parts[i].endsWith('Label')) record[String(record[parts[i]])] ??= record[parts[i].slice(0, -5)];
  return record;
}

/** Outlines the pairs from `from` on, as `addPairs` reads them. A label is no gap, since it names a field. */
export function outlinePairs(outline: LineOutline, from: number, pairs = SPACED_PAIRS): void {
  const text = outline.line.slice(from);
  const keys = [...text.matchAll(pairs.key)];
  for (const [i, { 0: opening, 1: key, index }] of keys.entries()) {
    const start = index + opening.length;
    const value = text.slice(start, keys.at(i + 1)?.index).trimEnd();
    const quotes = /^".*"$/s.test(value) ? 1 : 0;
    const span: TextSpan = [from + start + quotes, from + start + value.length - quotes];
    outline.addField(key, span);
    if (!key.endsWith('Label')) outline.addGap(span, quotes ? pairs.quotedValue : pairs.bareValue);
  }
  for (const { 1: key } of keys) {
    const label = key.endsWith('Label') && outline.fields.get(key);
    if (label) outline.addField(outline.line.slice(...label), outline.fields.get(key.slice(0, -5)));
  }
}

/** `Key: value` pairs, of which the first with each key counts. */
export function splitLabelled(text: string, separator: RegExp): RecordFields {
  const record: RecordFields = {};
  for (const part of text.split(separator)) {
    const colon = part.indexOf(': ');
    if (colon > 0) record[part.slice(0, colon).trim()] ??= unquote(part.slice(colon + 2).trim());
  }
  return record;
}

// Most values have no quotes or escapes, and looking is several times quicker than replacing.
const unquote = (value: string): string =>
  value[0] === '"' || value[0] === "'" ? value.replace(/^'(.*)'$|^"(.*)"$/s, '$1$2') : value;

function unescapeValue(value: string): string {
  const bare = unquote(value);
  return bare.includes('\\')
    ? bare.replace(/\\([\\=nr])/g, (_, code: string) => (/[nr]/.test(code) ? '\n' : code))
    : bare;
}

/** Outlines a line up to the end of the header at `start`, as `splitHeader` reads it. An empty name is no field. */
export function outlineHeader(
  line: string,
  start: number,
  fields: string[],
): { outline: LineOutline; end: number } | undefined {
  const outline = outlineSyslog(line, start);
  let end = start;
  for (const [part, field] of fields.entries()) {
    const span: TextSpan = [end, line.indexOf('|', end)];
    if (part >= FIRST_HEADER_GAP) outline.addGap(span, HEADER_TEXT);
    if (field) outline.addField(field, span);
    end = span[1] + 1;
  }
  return line.slice(0, end).includes('\\') ? undefined : { outline, end };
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
