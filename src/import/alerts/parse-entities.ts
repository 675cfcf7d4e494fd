// The one spelling of each kind of entity. Hashes are read from bytes, in entities.ts.
import { toCanonicalAddress, isPlaceholder } from '../../model/address';
import type { Entity, EntityType } from '../../model/entity';
import { cleanText } from '../../model/clean-text';

export type TextEntityType = Exclude<EntityType, 'hash'>;

const MAILBOX = /(?<![^\s<>,;:|"'[\]])[^\s<>,;:|"'[\]@]+@[\p{L}\p{N}.-]*[\p{L}\p{N}]/gu;
const DOMAIN = /^(?:[\p{L}\p{N}_-]{1,63}\.)+\p{L}[\p{L}\p{N}-]{1,62}$/u;
/** A field for URLs may hold a bare file name, which looks like a domain. */
const FILE_ENDING = /\.(?:php|aspx?|jsp?|cgi|html?|exe|dll|ps1|bat|bin|pdf|docx?|xlsx?|txt|png|gif|jpe?g)$/;
/** What Cisco's firewalls write where they know no user. */
const NO_USER = /^(?:no authentication required|not found)$/i;
const URL_PARTS = /^([a-z][a-z\d+]*:\/\/)?(?:[^/?#@]*@)?([^/?#]*)([^#]*)/i;
const DISTINGUISHED_NAME = /^(?:cn|uid)=((?:\\.|[^,\\])+)/i;
/** A path or a URL may hold a comma, so only a comma before a space or a quote ends one. */
const BETWEEN_PATHS = /\n|[,;](?=[\s"'])|\s[|¦]\s/;
const BETWEEN_NAMES = /[\n,;|¦]/;
const BETWEEN_URLS = new RegExp(String.raw`${BETWEEN_PATHS.source}|[\s,;](?=h..ps?\[?:)`, 'i');
/** `Ana Quill (aquill)`: a person's name, then their account. */
const NAME_WITH_ACCOUNT = /^\p{Lu}[^\s()]* [^()]+ \((\p{Ll}[^\s()=]*|[^\s()]+[@\\][^\s()]+)\)$/u;
/** In `Quill, Ana` the comma is part of one name. */
const SURNAME_FIRST = /^\p{Lu}\p{Ll}+, \p{Lu}\p{Ll}+(?: \([^()]*\))?$/u;
/** The program at the start of a command line: in quotes, or up to its ending, or up to the first option. */
const PROGRAM = /^"([^"]+)" +[^\s,;|¦]|^([^,;|¦\n]+?\.(?:exe|com|bat|cmd|ps1|scr)) +[-/"]|^(\/\S+) +--?[a-z]/i;

function splitList(text: string, separator: RegExp): string[] {
  return text
    .replace(/^\[(.*)\]$/s, '$1')
    .split(separator)
    .map((item) => item.trim().replace(/^["']|["']$/g, ''))
    .filter((item) => !isPlaceholder(item));
}

const getLastSegment = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/')) + 1);

const DEFANGED = /\bh(?:xx|\[tt\]|\*\*)p(?=s?\[?:)|[[({](\.|dot|:|:\/\/|\/|@|at|(?<=\bh..p\[)s)[\])}]/gi;
const FANGS: Partial<Record<string, string>> = { dot: '.', at: '@' };
const restoreFang = (_: string, fang = 'http'): string => FANGS[fang.toLowerCase()] ?? fang;

/** Analysts and feeds write `hxxp://bad[.]example`, so that nobody clicks it. */
export const refang = (text: string): string => text.replace(DEFANGED, restoreFang);

function parseAccounts(line: string): string[] {
  if (NO_USER.test(line)) return [];
  const commonName = DISTINGUISHED_NAME.exec(line)?.[1];
  if (commonName) return [commonName.replaceAll('\\', '')];
  const only = NAME_WITH_ACCOUNT.exec(line)?.[1] ?? SURNAME_FIRST.exec(line)?.[0];
  const items = only ? [only] : splitList(line, BETWEEN_NAMES);
  return items.map((item) => getLastSegment(item.match(MAILBOX)?.[0] ?? item).replace(/@.*|\(uid=\d+\)$/, ''));
}

export function parseDomainEntities(text: string): Entity[] {
  const value = text.toLowerCase().replace(/\.?(?::\d+)?$/, '');
  return DOMAIN.test(value) && !FILE_ENDING.test(value) ? [{ type: 'domain', value }] : [];
}

/** A URL also names its domain. */
function parseUrlEntities(text: string): Entity[] {
  const [, scheme = '', host = '', path = ''] = URL_PARTS.exec(refang(text)) ?? [];
  const domain = parseDomainEntities(host);
  const isUrl = scheme || domain.length || !host || toCanonicalAddress(host.replace(/:\d+$/, ''));
  const value = `${scheme}${host}`.toLowerCase() + (path === '/' ? '' : path);
  return isUrl && value ? [{ type: 'url', value }, ...domain] : [];
}

/** A field for domains may hold a wildcard, a URL, or a name as Windows's DNS log has it: `(3)bad(7)example(0)`. */
function parseDomainCell(text: string): Entity[] {
  const plain = parseDomainEntities(text);
  if (plain.length) return plain;
  const name = refang(text).replace(/\(\d\d?\)/g, '.');
  return parseDomainEntities(URL_PARTS.exec(name)?.[2].replace(/^\*?\./, '') ?? '');
}

function listFileNames(text: string): string[] {
  const program = text.includes(' ') ? PROGRAM.exec(text)?.slice(1).find(Boolean) : undefined;
  return splitList(program ?? text, BETWEEN_PATHS).map(getLastSegment);
}

/** The entities in one cell, which may list several. */
export function parseEntities(type: TextEntityType, cell: string): Entity[] {
  // Full-width letters spell the same account or domain, but another file.
  const text = cleanText(cell).normalize(type === 'file' || type === 'url' ? 'NFC' : 'NFKC');
  const toEntities = (values: string[]): Entity[] =>
    values.map((value) => ({ type, value: value.trim().toLowerCase() })).filter(({ value }) => !isPlaceholder(value));
  switch (type) {
    case 'account':
      return toEntities(text.split('\n').flatMap(parseAccounts));
    case 'mailbox':
      return toEntities(refang(text).match(MAILBOX) ?? []);
    case 'file':
      return toEntities(listFileNames(text));
    case 'domain':
      return splitList(text, /[\s,;|¦]/).flatMap(parseDomainCell);
    case 'url':
      return splitList(text, BETWEEN_URLS).flatMap(parseUrlEntities);
  }
}
