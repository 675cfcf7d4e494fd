// The few names that a redacted export keeps: those that the alerts show to be an attacker's. In doubt it hides them.
import type { Analysis } from '../../analysis/analyse';
import { PUBLIC } from '../../analysis/devices/directory';
import { parseIpv6, toCanonicalAddress } from '../../model/address';
import { findSiteDomains, isForeignDomain } from '../../response/indicators';
import { classifyPublicEnds } from './public-ends';

/** NAT64, 6to4, Teredo and ISATAP addresses hold an IPv4 address, which may be the site's. */
const EMBEDS_IPV4 = /^(?:64:ff9b:|2002:|2001:0?:|::)|:5efe:/;
/** Shorter labels, such as the `co` of `co.uk`, name nobody. */
const MIN_NAME_LENGTH = 4;

/** The /16 of an IPv4 address, or the /32 of an IPv6 one: as much as one organisation usually holds. */
function getNetworkPrefix(address: string): string {
  const ipv6 = parseIpv6(address);
  return ipv6 === undefined ? address.split('.', 2).join('.') : String(ipv6 >> 96n);
}

/** The words by which a site is known: those of its name, and of the domains of its devices and mailboxes. */
function listSiteWords({ directory }: Analysis): string[] {
  const names = directory.listed.flatMap((device) => device.names);
  for (let device = directory.listed.length; device < directory.count; device++)
    if (directory.isInside(device)) names.push(directory.label(device));
  const labels = names.flatMap((name) => name.split(/[.@]/).slice(1, -1));
  const words = [...labels, ...directory.sites.flatMap((site) => site.split(/\P{L}+/u))];
  return [...new Set(words)].filter((word) => word.length >= MIN_NAME_LENGTH).map((word) => word.toLowerCase());
}

export class DisclosurePolicy {
  private readonly attackers: Set<number>;
  private readonly sitePrefixes: Set<string>;
  private readonly listedDomains: Set<string>;

  constructor(private readonly analysis: Analysis) {
    const { directory, marks } = analysis;
    const { attackers, siteHosts } = classifyPublicEnds(analysis);
    this.attackers = attackers;
    const siteAddresses = [
      ...directory.listed.flatMap(({ addresses }) => addresses),
      ...Array.from(siteHosts, (host) => directory.label(host)),
    ];
    this.sitePrefixes = new Set(siteAddresses.map(getNetworkPrefix));

    const siteDomains = findSiteDomains(analysis);
    const siteWords = listSiteWords(analysis);
    const listed = [...marks.values()].flat().flatMap((mark) => (mark.code === 'indicator' ? [mark.value] : []));
    // A phishing domain often imitates its victim's name.
    const namesSite = (domain: string): boolean => siteWords.some((word) => domain.includes(word));
    this.listedDomains = new Set(listed.filter((value) => isForeignDomain(value, siteDomains) && !namesSite(value)));
  }

  mayDisclose(device: number): boolean {
    const { directory } = this.analysis;
    if (directory.places[device] !== PUBLIC || !this.attackers.has(device)) return false;
    const label = directory.label(device);
    if (!toCanonicalAddress(label)) return this.listedDomains.has(label.toLowerCase());
    return !this.sitePrefixes.has(getNetworkPrefix(label)) && !EMBEDS_IPV4.test(label);
  }

  /**
   * Nothing in a domain's name shows whose it is, so only an indicator list can tell. What stands before the listed part
   * is dropped: malware puts the victim's name there.
   */
  findListedDomain(domain: string): string | undefined {
    const labels = domain.split('.');
    return labels.map((_, i) => labels.slice(i).join('.')).findLast((suffix) => this.listedDomains.has(suffix));
  }
}
