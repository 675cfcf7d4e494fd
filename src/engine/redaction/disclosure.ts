// The few names that a redacted export keeps: those that are known to be somebody else's.
import type { Analysis } from '../../analysis/analyse';
import { PRIVATE, PUBLIC } from '../../analysis/devices/directory';
import { toCanonicalAddress } from '../../model/address';
import { findSiteDomains, isForeignDomain } from '../../response/indicators';
import { NONE } from '../../table/columns';

/** The /24 of an IPv4 address, or the /48 of an IPv6 one. */
const getNetworkPrefix = (address: string): string => address.split(/[.:]/, 3).join();

export class DisclosurePolicy {
  /** 1 for a public address that may be the site's own. */
  private readonly mayBeOurs: Uint8Array;
  private readonly sitePrefixes: Set<string>;
  private readonly listedDomains: Set<string>;

  constructor(private readonly analysis: Analysis) {
    const { bursts, directory, marks } = analysis;
    // A sensor of the site saw it, so an alert with no end inside has one that the inventory lacks.
    this.mayBeOurs = new Uint8Array(directory.count);
    const isOnSite = (end: number): boolean => end !== NONE && directory.places[end] <= PRIVATE;
    for (let burst = 0; burst < bursts.count; burst++) {
      const source = bursts.source[burst];
      const target = bursts.target[burst];
      if (isOnSite(source) || isOnSite(target)) continue;
      this.mayBeOurs[target] = 1;
      if (source !== NONE) this.mayBeOurs[source] = 1;
    }
    this.sitePrefixes = new Set(directory.listed.flatMap(({ addresses }) => addresses.map(getNetworkPrefix)));

    const siteDomains = findSiteDomains(analysis);
    const listed = [...marks.values()].flat().flatMap((mark) => (mark.code === 'indicator' ? [mark.value] : []));
    this.listedDomains = new Set(listed.filter((value) => isForeignDomain(value, siteDomains)));
  }

  isOutsider(device: number): boolean {
    const { directory } = this.analysis;
    if (directory.places[device] !== PUBLIC || this.mayBeOurs[device]) return false;
    const label = directory.label(device);
    if (!toCanonicalAddress(label)) return this.listedDomains.has(label.toLowerCase());
    return !this.sitePrefixes.has(getNetworkPrefix(label));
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
