// From what a feed or a person writes to indicators.
import {
  countMaskBits,
  getAddressScope,
  toCanonicalAddress,
  formatIpv4,
  isLocalOnly,
  isMac,
  parseIdentifier,
  parseIpv4,
  parseNetwork,
} from '../../model/address';
import { toAddressOrdinal, type Indicator } from '../../model/indicators';
import { refang, parseDomainEntities } from '../alerts/parse-entities';
import { cleanText } from '../../model/clean-text';

/** MD5, SHA-1, SHA-256 and SHA-512. */
const HASH = /^(?:[\da-f]{32}|[\da-f]{40}|[\da-f]{64}|[\da-f]{128})$/i;
const URL_PARTS = /^([a-z][a-z\d+]*:\/\/)?(?:[^/?#@]*@)?([^/?#]+)([^#]*)/i;
const MAILBOX = /^[^\s@/:]+@([^@/:]+)$/;
/** Quotes and brackets, a spreadsheet's guard, a wildcard, Adblock's `||…^`, and the punctuation of a sentence. */
const WRAPPING = /^(?:["'“‘`<(]|\|\||\*?\.)+|["'”’`>)^.,;]+$/g;
const LABEL = /^(?:md5|sha-?\d+|ip(?:v[46])?|domain|url|hash)[:=](?!\/\/)/i;
const INTERNAL_NAME = /\.(?:local|localdomain|lan|corp|internal|intra|home|ad|ot)$/;
const COMMENT = /^["']?(?:[#;!]|\/\/)|\s(?:#|;\s|\/\/)/;
const NEEDS_SPLITTING = /[^\w.:/-]/;
const SPACED_OR_ESCAPED_DOT = /(?<=\w)(?: [[(](?:\.|dot)[\])] |\\\.)(?=\w)/gi;
const MAX_LENGTH = 4000;

/** In ASCII, as DNS has it. */
export function normaliseHostName(text: string): string | undefined {
  const domain = parseDomainEntities(text).at(0)?.value;
  if (!domain || /^[\w.-]+$/.test(domain)) return domain;
  try {
    return new URL(`http://${domain}`).hostname;
  } catch {
    return undefined;
  }
}

function parseAddress(text: string): Indicator | undefined {
  const { kind, text: value = '' } = parseIdentifier(text) ?? {};
  return kind === 'address' && !isMac(value) ? { type: 'address', value } : undefined;
}

/** By arithmetic, since ipaddr.js finds that a network is IPv4 by an exception, and a list may hold a million. */
function parseIpv4Cidr(address: number, bits: number): Indicator | undefined {
  if (!(bits <= 32)) return undefined;
  if (bits === 32) return { type: 'address', value: formatIpv4(address) };
  const size = 2 ** (32 - bits);
  const first = address - (address % size);
  return { type: 'range', value: `${formatIpv4(first)}/${bits}`, first, last: first + size - 1 };
}

function parseCidr(text: string): Indicator | undefined {
  const [host, length] = text.split('/');
  const ipv4 = parseIpv4(host);
  if (ipv4 !== undefined) return parseIpv4Cidr(ipv4, length.includes('.') ? countMaskBits(length) : Number(length));
  const network = parseNetwork(text);
  const first = network && toAddressOrdinal(network.text.split('/')[0]);
  if (!network || typeof first !== 'bigint') return undefined;
  if (network.bits === 128) return { type: 'address', value: network.address };
  return { type: 'range', value: network.text, first, last: first + 2n ** BigInt(128 - network.bits) - 1n };
}

function parseAddressRange(text: string): Indicator | undefined {
  const [from, to] = text.split('-').map(toCanonicalAddress);
  if (!from || !to) return undefined;
  const first = toAddressOrdinal(from);
  const last = toAddressOrdinal(to);
  if (first === undefined || last === undefined || typeof first !== typeof last || first > last) return undefined;
  return { type: 'range', value: `${from}-${to}`, first, last };
}

function parseUrl(text: string): Indicator | undefined {
  const [, scheme = '', host = '', path = ''] = URL_PARTS.exec(text) ?? [];
  if (!normaliseHostName(host) && !parseAddress(host)) return undefined;
  return { type: 'url', value: `${scheme}${host}`.toLowerCase() + path };
}

export function parseIndicator(written: string): Indicator | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  // Bare addresses and hashes are the commonest by far.
  const ipv4 = parseIpv4(written);
  if (ipv4 !== undefined) return { type: 'address', value: formatIpv4(ipv4) };
  if (HASH.test(written)) return { type: 'hash', value: written.toLowerCase() };
  const text = refang(written.replace(WRAPPING, '').replace(LABEL, ''));
  if (HASH.test(text)) return { type: 'hash', value: text.toLowerCase() };
  // A network with a wrong length must not pass for a URL.
  if (/^(?:[\d.]+|[\da-f]*:[\da-f:.]+)\/[\d.]+$/i.test(text)) return parseCidr(text);
  if (text.includes('/')) return parseUrl(text);
  if (/^[\da-f.:]+-[\da-f.:]+$/i.test(text)) {
    const span = parseAddressRange(text);
    if (span) return span;
  }
  const mailDomain = MAILBOX.exec(text)?.[1];
  if (mailDomain) return normaliseHostName(mailDomain) ? { type: 'mailbox', value: text.toLowerCase() } : undefined;
  const domain = normaliseHostName(text);
  return domain ? { type: 'domain', value: domain } : parseAddress(text);
}

/** The words of a line or a cell. A URL may hold a comma, so there only one before a space or another URL parts two. */
export function splitIndicatorWords(text: string): string[] {
  return cleanText(text)
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(SPACED_OR_ESCAPED_DOT, '[.]')
    .replace(/(?<=\d) ?[-–] ?(?=\d{1,3}\[?\.)/g, '-')
    .split(/\s+|[,;|](?=["']?h..ps?\[?:)/i)
    .flatMap((word) => (/:\]?\/\//.test(word) ? word.split(/"[,;]|[,;]"|[,;|](?=h..ps?\[?:)/i) : word.split(/[,;|]/)))
    .filter(Boolean);
}

export function stripComment(line: string): string {
  if (!NEEDS_SPLITTING.test(line) && !line.startsWith('//')) return line;
  const at = line.search(COMMENT);
  // A spreadsheet pads every line with separators, and a JSON list of strings has its brackets.
  return (at < 0 ? line : line.slice(0, at)).replace(/^[\s,;[\]]*$|^\[(?=\s*")|(?<="\s*)\]$/g, '');
}

/** All that a line or a cell names. */
export function findIndicators(text: string): Indicator[] {
  if (!NEEDS_SPLITTING.test(text)) {
    const only = parseIndicator(text);
    return only ? [only] : [];
  }
  const found = splitIndicatorWords(text).flatMap((word) => parseIndicator(word) ?? []);
  // A hosts file sends its domains to this machine.
  if (found.length > 1 && found[0].type === 'address' && isLocalOnly(found[0].value)) return found.slice(1);
  // A file's name stands beside its hash, and `payload.zip` reads like a domain.
  if (found.length === 2 && found[0].type === 'hash' && found[1].type === 'domain') return [found[0]];
  return found;
}

export const isDefanged = (text: string): boolean => refang(text) !== text;

/** `ws-01`, `PC12` or `plc.plant.example`, but no plain word. */
export const looksLikeDevice = (text: string): boolean => /^(?=.*[\d.-])[a-z][a-z\d.-]{1,39}$/i.test(text);

/** It may well be one of the site's own devices or networks. */
export function isInternalIndicator({ type, value }: Indicator): boolean {
  if (type === 'domain') return INTERNAL_NAME.test(value);
  return (type === 'address' || type === 'range') && getAddressScope(value.split(/[/-]/)[0]) === 'private';
}

/** Of the types that MISP, OpenCTI, Zeek, Defender and others give, those that can be matched. */
export function isMatchedType(type: string): boolean {
  const words = type.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').toLowerCase();
  if (/subject|attachment|body|display|header|mailer|message|ssdeep|ja3|x509|cert|mac.?addr|whois/.test(words))
    return false;
  return /(?<![a-z])(?:ip|addr|cidr|(?:sub)?net|domain|fqdn|host|ur[li]|md5|sha|(?:file|imp)?hash|e-?mail|malware-sample|c2\b|c&c|ioc|sender|website)/.test(
    words,
  );
}
