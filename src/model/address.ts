import ipaddr from 'ipaddr.js';

/** One way to name a device, in canonical spelling. An address is IPv4, IPv6 or a MAC. */
type Identifier = { kind: 'address' | 'name'; text: string; port?: number };

const IPV4 = /^(\d{1,3})\.(\d{1,3})\.(\d{1,3})\.(\d{1,3})$/;
const MAC = /^(?:[\da-f]{2}[:-]){5}[\da-f]{2}$|^(?:[\da-f]{4}\.){2}[\da-f]{4}$/i;
const WITH_PORT = /^(?:\[(.+)\]|(.+)):(\d{1,5})$/;
/** `plc-1 (10.0.0.1)`, or the other way round. */
const ANNOTATED = /^([^()[\]]*[^()[\] ]) ?[([]([^()[\]]+)[)\]]$/;
/** An address, perhaps a port, and then an interface or a name: `10.0.0.1:502:X0`. */
const SUFFIXED = /^(\d{1,3}(?:\.\d{1,3}){3}(?::\d{1,5})?)(?:::?|\s+)[a-z]\S*$/i;
const PLACEHOLDER =
  /^(?:-+|\?|n\/?a|#(?:n\/a|div\/0!|value!|ref!|num!|name\?)|none|null|nil|nan|unknown|undefined|any|\(empty\)|\[\])?$/i;

/** What people and tools write in a cell that has no value. */
export const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);

export const formatIpv4 = (ip: number): string => `${ip >>> 24}.${(ip >>> 16) & 255}.${(ip >>> 8) & 255}.${ip & 255}`;

/** Padded octets are decimal here. ipaddr.js would read `010` as octal, which no alert means. */
export function parseIpv4(text: string): number | undefined {
  const octets = IPV4.exec(text);
  if (!octets) return undefined;
  let ip = 0;
  for (let i = 1; i <= 4; i++) {
    const octet = Number(octets[i]);
    if (octet > 255) return undefined;
    ip = ip * 256 + octet;
  }
  return ip;
}

/** `255.255.255.0` is 24. Not a number if its bits have a gap. */
export function countMaskBits(mask: string): number {
  const bits = 32 - Math.log2(2 ** 32 - (parseIpv4(mask) ?? NaN));
  return Number.isInteger(bits) ? bits : NaN;
}

/** ipaddr.js says no by an exception, which is slow, and every time of day has colons too. */
const isIpv6 = (text: string): boolean => /::|^(?:[^:]*:){6}/.test(text) && ipaddr.IPv6.isValid(text);

export function toCanonicalAddress(text: string): string | undefined {
  const ipv4 = parseIpv4(text.replace(/^::ffff:/i, ''));
  if (ipv4 !== undefined) return formatIpv4(ipv4);
  if (MAC.test(text))
    return text
      .toLowerCase()
      .replace(/\W/g, '')
      .replace(/..(?!$)/g, '$&:');
  const bare = text.replace(/^\[|\]$/g, '').replace(/%\w+$/, '');
  return isIpv6(bare) ? ipaddr.process(bare).toString() : undefined;
}

/** Without brackets, the last group of an IPv6 address is a port only if the address cannot include it. */
function splitPort(text: string): [host: string, port?: string] {
  const [, bracketed, plain, port] = WITH_PORT.exec(text) ?? [];
  if (bracketed) return [bracketed, port];
  const hasPort = plain && (!plain.includes(':') || (!toCanonicalAddress(text) && toCanonicalAddress(plain)));
  return hasPort ? [plain, port] : [text];
}

/** Every machine has a loopback address, and may give itself a link-local one, so neither tells which it is. */
export const isLocalOnly = (text: string): boolean =>
  /^(?:127\.\d|169\.254\.|fe80:|::1?$|0\.0\.0\.0$|localhost$)/i.test(text);

/** Reads an address or a host name, with or without a port. Gives nothing for a damaged address such as `10.0.0.`. */
export function parseIdentifier(written: string): Identifier | undefined {
  const ipv4 = parseIpv4(written);
  if (ipv4 !== undefined) return { kind: 'address', text: formatIpv4(ipv4), port: undefined };
  const text = written.normalize('NFKC');
  const bare = ANNOTATED.exec(text)?.slice(1).find(toCanonicalAddress) ?? text.replace(SUFFIXED, '$1');
  const [withoutPort, port] = splitPort(bare);
  const host = withoutPort.replace(/\/(?:32|128)$/, '');
  const address = toCanonicalAddress(host);
  if (!address && /^\d+\.[\d.]*$/.test(host)) return undefined;
  return {
    kind: address ? 'address' : 'name',
    text: address ?? host.replace(/\.$/, ''),
    port: port ? Number(port) : undefined,
  };
}

export const isMac = (address: string): boolean => MAC.test(address);

type AddressScope = 'private' | 'public' | 'broadcast';

/** By arithmetic, since it runs for each of millions of addresses. */
export function getIpv4Scope(ip: number): AddressScope {
  const a = ip >>> 24;
  const b = (ip >>> 16) & 255;
  if (a >= 224 || a === 0) return 'broadcast';
  const isPrivate =
    a === 10 ||
    a === 127 ||
    (a === 172 && b >> 4 === 1) ||
    (a === 192 && b === 168) ||
    (a === 169 && b === 254) ||
    (a === 100 && b >> 6 === 1);
  return isPrivate ? 'private' : 'public';
}

export function getAddressScope(address: string): AddressScope {
  if (isMac(address)) return parseInt(address, 16) % 2 ? 'broadcast' : 'private';
  const ipv4 = parseIpv4(address);
  if (ipv4 !== undefined) return getIpv4Scope(ipv4);
  const range = ipaddr.parse(address).range();
  if (range === 'multicast' || range === 'unspecified') return 'broadcast';
  return ['uniqueLocal', 'linkLocal', 'loopback'].includes(range) ? 'private' : 'public';
}

/** Nothing for any other kind of address. */
export const parseIpv6 = (text: string): bigint | undefined =>
  isIpv6(text) ? ipaddr.IPv6.parse(text).parts.reduce((ip, part) => (ip << 16n) | BigInt(part), 0n) : undefined;

export interface Network {
  /** The canonical spelling, such as `10.20.4.0/24`. */
  text: string;
  /** The address before the slash. In `10.20.4.7/24`, as NetBox writes it, that is a device. */
  address: string;
  bits: number;
  contains(address: string): boolean;
}

export function parseNetwork(text: string): Network | undefined {
  const [, host, length] = /^(.+)\/(\d{1,3})$/.exec(text) ?? [];
  const address = host && toCanonicalAddress(host);
  if (!address || !ipaddr.isValidCIDR(`${address}/${length}`)) return undefined;
  const [base, bits] = ipaddr.parseCIDR(`${address}/${length}`);
  const family = base.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  return {
    text: `${family.networkAddressFromCIDR(`${address}/${bits}`).toString()}/${bits}`,
    address,
    bits,
    contains: (other) => family.isValid(other) && ipaddr.parse(other).match(base, bits),
  };
}
