// The one spelling of each kind of entity. Hashes are read from bytes, in entities.ts.
import { toCanonicalAddress, isPlaceholder } from '../../model/address';
import type { Entity, EntityType } from '../../model/entity';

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

function splitList(text: string, separator: RegExp): string[] {
  return text
    .replace(/^\[(.*)\]$/s, '$1')
    .split(separator)
    .map((item) => item.trim().replace(/^["']|["']$/g, ''))
    .filter((item) => !isPlaceholder(item));
}

const getLastSegment = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/')) + 1);

const DEFANGED = /\bh(?:xx|\[tt\]|\*\*)p(?=s?\[?:)|[[({](\.|dot|:|:\/\/|\/|@|at)[\])}]/gi;
const FANGS: Partial<Record<string, string>> = { dot: '.', at: '@' };
const restoreFang = (_: string, fang = 'http'): string => FANGS[fang.toLowerCase()] ?? fang;

/** Analysts and feeds write `hxxp://bad[.]example`, so that nobody clicks it. */
export const refang = (text: string): string => text.replace(DEFANGED, restoreFang);

function parseAccounts(line: string): string[] {
  if (NO_USER.test(line)) return [];
  const commonName = DISTINGUISHED_NAME.exec(line)?.[1];
  if (commonName) return [commonName.replaceAll('\\', '')];
  // In `Quill, Ana` the comma is part of one name.
  const items = /^\p{Lu}\p{Ll}+, \p{Lu}\p{Ll}+$/u.test(line) ? [line] : splitList(line, BETWEEN_NAMES);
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

/** The entities in one cell, which may list several. */
export function parseEntities(type: TextEntityType, cell: string): Entity[] {
  // Full-width letters spell the same account or domain, but another file.
  const text = cell.normalize(type === 'file' || type === 'url' ? 'NFC' : 'NFKC');
  const toEntities = (values: string[]): Entity[] =>
    values.map((value) => ({ type, value: value.trim().toLowerCase() })).filter(({ value }) => !isPlaceholder(value));
  switch (type) {
    case 'account':
      return toEntities(text.split('\n').flatMap(parseAccounts));
    case 'mailbox':
      return toEntities(text.match(MAILBOX) ?? []);
    case 'file':
      return toEntities(splitList(text, BETWEEN_PATHS).map(getLastSegment));
    case 'domain':
      return splitList(text, BETWEEN_NAMES).map(refang).flatMap(parseDomainEntities);
    case 'url':
      return splitList(text, BETWEEN_PATHS).flatMap(parseUrlEntities);
  }
}
