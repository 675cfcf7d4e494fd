// Nothing in an alert shows whose a public address or a domain is: a site's own host that attacks it looks like any
// outsider. So a redacted export keeps none, unless the analyst names it. This offers them the candidates.
import type { Analysis } from '../../analysis/analyse';
import { PUBLIC } from '../../analysis/devices/directory';
import type { Chain } from '../../analysis/rank';
import { parseIpv6, toCanonicalAddress } from '../../model/address';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';
import { findSiteDomains, isForeignDomain } from '../../response/indicators';
import type { ParticipantRef } from '../../response/participants';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { planResponse } from '../response/measures';
import { classifyPublicEnds } from './public-ends';

/** NAT64, 6to4, Teredo and ISATAP addresses hold an IPv4 address, which may be the site's. */
const EMBEDS_IPV4 = /^(?:64:ff9b:|2002:|2001:0?:|::)|:5efe:/;
/** Shorter labels, such as the `co` of `co.uk`, name nobody. */
const MIN_NAME_LENGTH = 4;

/** An address or a domain that a chain shows as the attacker's. */
export interface DisclosureOffer {
  value: string;
  /** There are signs that it is the site's own, or that it gives away the site's name. */
  mayBeOurs: boolean;
}

/** The /16 of an IPv4 address, or the /32 of an IPv6 one: as much as one organisation usually holds. */
function getNetworkPrefix(address: string): string {
  const ipv6 = parseIpv6(address);
  return ipv6 === undefined ? address.split('.', 2).join('.') : String(ipv6 >> 96n);
}

/** The words by which a site is known: those of its name, of its devices' and accounts' names, and of their domains. */
function listSiteWords({ directory }: Analysis): string[] {
  const names = directory.listed.flatMap((device) => device.names);
  for (let device = directory.listed.length; device < directory.count; device++)
    if (directory.isInside(device) && !toCanonicalAddress(directory.label(device))) names.push(directory.label(device));
  const labels = names.flatMap((name) => name.replace(/\.[^.]*$/, '').split(/[.@]/));
  const words = [...labels, ...directory.sites.flatMap((site) => site.split(/\P{L}+/u))];
  return [...new Set(words)].filter((word) => word.length >= MIN_NAME_LENGTH).map((word) => word.toLowerCase());
}

const findSiteSigns = memoize((analysis: Analysis) => {
  const { directory } = analysis;
  const { doubted, siteHosts } = classifyPublicEnds(analysis);
  const addresses = [
    ...directory.listed.flatMap((device) => device.addresses),
    ...Array.from(siteHosts, (host) => directory.label(host)),
  ];
  return { doubted, prefixes: new Set(addresses.map(getNetworkPrefix)), words: listSiteWords(analysis) };
});

/** Nothing for a hash, which is kept anyway, a URL, and whatever is known to be the site's. */
function toOffer(analysis: Analysis, { kind, id }: ParticipantRef): DisclosureOffer | undefined {
  const { directory, entities } = analysis;
  if (kind === 'entity' && entities.getEntity(id).type !== 'domain') return undefined;
  const value = kind === 'entity' ? entities.getEntity(id).value : directory.label(id).toLowerCase();
  if (!isOutside(analysis, value)) return undefined;
  const { doubted, prefixes, words } = findSiteSigns(analysis);
  // A phishing domain often imitates its victim's name, and malware puts a host's name before its own domain.
  if (!toCanonicalAddress(value)) return { value, mayBeOurs: words.some((word) => value.includes(word)) };
  return { value, mayBeOurs: doubted.has(id) || prefixes.has(getNetworkPrefix(value)) || EMBEDS_IPV4.test(value) };
}

/** In the order of the chains, and of their gravest steps. */
export function listDisclosureOffers(snapshot: CaseSnapshot, chains: Chain[]): DisclosureOffer[] {
  const offers = chains
    .flatMap((chain) => planResponse(snapshot, chain).hostile)
    .flatMap((participant) => toOffer(snapshot.analysis, participant) ?? []);
  return [...new Map(offers.map((offer) => [offer.value, offer])).values()];
}

function isOutside(analysis: Analysis, name: string): boolean {
  const { directory } = analysis;
  if (!toCanonicalAddress(name)) return isForeignDomain(name, findSiteDomains(analysis));
  return directory.findUnlisted(name, '').some((device) => directory.places[device] === PUBLIC);
}

/** The names that the analyst has chosen to keep, as the case spells them. */
export function resolveDisclosed(analysis: Analysis, names: readonly string[]): Set<string> {
  const resolved = names.map((name) => toCanonicalAddress(name) ?? name.toLowerCase());
  const refused = resolved.find((name) => !isOutside(analysis, name));
  if (refused !== undefined)
    throw new InputError(`${quoteText(refused)} cannot be disclosed: it is no outside address or domain of this case`);
  return new Set(resolved);
}
