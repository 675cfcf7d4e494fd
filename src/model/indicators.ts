import { parseIpv4, parseIpv6 } from './address';

/** An address's place in one order of all addresses: IPv4 as a number, and IPv6 after it. */
export type AddressOrdinal = number | bigint;

export interface AddressRange {
  value: string;
  first: AddressOrdinal;
  last: AddressOrdinal;
}

/** Something that is known to be hostile, in its one spelling. */
export type Indicator =
  { type: 'address' | 'domain' | 'url' | 'hash' | 'mailbox'; value: string } | ({ type: 'range' } & AddressRange);

export interface IndicatorList {
  /** Addresses, domains, hashes and mailboxes, whose spellings cannot be confused. */
  values: Set<string>;
  /** Each URL by its `toUrlKey`. */
  urls: Map<string, string>;
  /** By their first address. */
  ranges: AddressRange[];
  /** For those that expire: when. */
  expiries: Map<string, number>;
}

const FIRST_IPV6 = 2n ** 32n;

/** Nothing for a MAC. */
export function toAddressOrdinal(canonical: string): AddressOrdinal | undefined {
  if (!canonical.includes(':')) return parseIpv4(canonical);
  const ipv6 = parseIpv6(canonical);
  return ipv6 === undefined ? undefined : FIRST_IPV6 + ipv6;
}

/** A URL without its scheme and usual port, which sensors often leave out. A slash always follows its host. */
export function toUrlKey(url: string): string {
  const [, host = '', path = ''] = /^(?:[a-z][a-z\d+]*:\/\/)?([^/?#]*)\/?([^#]*)/i.exec(url) ?? [];
  return `${host.toLowerCase().replace(/\.?(?::(?:80|443))?$/, '')}/${path}`;
}
