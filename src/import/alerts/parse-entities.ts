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
const BETWEEN_URLS = new RegExp(String.raw`${BETWEEN_PATHS.source}|[\s,;](?=h..p(?:s|\[s\])?\[?:)`, 'i');
/** `Ana Quill (aquill)`: a person's name, then what may be their account. */
const NAME_WITH_ACCOUNT = /^(\p{Lu}[^\s(),@\\]*,? [^(),@\\]+) \((\p{Ll}[^\s()=]*|[^\s()]+[@\\][^\s()]+)\)$/u;
/** In `Quill, Ana` the comma is part of one name. */
const SURNAME_FIRST = /^\p{Lu}\p{Ll}+, \p{Lu}\p{Ll}+(?: \([^()]*\))?$/u;
/** The program at the start of a command line: in quotes, or up to its ending, or up to the first option. */
const PROGRAM =
  /^"([^"]+)" +[^\s,;|¦]|^([^,;|¦\n]+?\.(?:exe|com|bat|cmd|ps1|scr)) +(?:--?\w|\/\w|")|^(\/\S+) +--?[a-z]/i;

function splitList(text: string, separator: RegExp): string[] {
  return text
    .replace(/^\[(.*)\]$/s, '$1')
    .split(separator)
    .map((item) => item.trim().replace(/^["']|["']$/g, ''))
    .filter((item) => !isPlaceholder(item));
}

const getLastSegment = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/')) + 1);

const DEFANGED = /\bh(?:xx|\[tt\]|\*\*)p(?=(?:s|\[s\])?\[?:)|[[({](\.|dot|:|:\/\/|\/|@|at|(?<=\bh..p\[)s)[\])}]/gi;
const FANGS: Partial<Record<string, string>> = { dot: '.', at: '@' };
const restoreFang = (_: string, fang = 'http'): string => FANGS[fang.toLowerCase()] ?? fang;

/** Analysts and feeds write `hxxp://bad[.]example`, so that nobody clicks it. */
export const refang = (text: string): string => text.replace(DEFANGED, restoreFang);

/** In brackets, `aquill` and `u4711` are accounts, but `contractor` is said of many people. */
function findBracketedAccount(text: string): string | undefined {
  const [, name = '', word = ''] = NAME_WITH_ACCOUNT.exec(text) ?? [];
  if (/[\d@\\]/.test(word)) return word;
  const letters = word.toLowerCase().replace(/\P{L}/gu, '');
  const nameParts = name.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
  const held = nameParts.filter((part) => letters.includes(part)).join('').length;
  // A short name may be there by chance, as `ana` is in `manager`, so only initials may stand beside it.
  return held > 3 || (held > 0 && letters.length - held <= 2) ? word : undefined;
}

function splitAtCommas(text: string): string[] {
  const only = findBracketedAccount(text) ?? SURNAME_FIRST.exec(text)?.[0];
  return only ? [only] : splitList(text, /,/).map((item) => findBracketedAccount(item) ?? item);
}

function parseAccounts(line: string): string[] {
  if (NO_USER.test(line)) return [];
  const commonName = DISTINGUISHED_NAME.exec(line)?.[1];
  if (commonName) return [commonName.replaceAll('\\', '')];
  const items = splitList(line, /[;|¦]/).flatMap(splitAtCommas);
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
