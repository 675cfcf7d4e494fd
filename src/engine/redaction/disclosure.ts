// Nothing in an alert shows whose a public address or a domain is: a site's own host that attacks it looks like any
// outsider. So a redacted export keeps none, unless the analyst names it. This offers them the candidates.
import type { Analysis } from '../../analysis/analyse';
import { PUBLIC } from '../../analysis/devices/directory';
import { findOwnedSuffix } from '../../analysis/devices/domain-owners';
import type { Chain } from '../../analysis/rank';
import { parseIpv6, toCanonicalAddress } from '../../model/address';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';
import { coversName, findSiteDomains, isForeignDomain } from '../../response/indicators';
import type { ParticipantRef } from '../../response/participants';
import { NONE } from '../../table/columns';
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

/** The /16 of an IPv4 address, the /32 of an IPv6 one, or a name's domain: as much as one organisation usually holds. */
function findNetwork(value: string): string {
  if (!toCanonicalAddress(value)) return findOwnedSuffix(value);
  const ipv6 = parseIpv6(value);
  return ipv6 === undefined ? value.split('.', 2).join('.') : String(ipv6 >> 96n);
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
  const own = [
    ...directory.listed.flatMap((device) => device.addresses),
    ...Array.from(siteHosts, (host) => directory.label(host)),
  ];
  // By name, since a host's name may also be offered as a domain that an alert mentions.
  const labels = Array.from(doubted, (end) => (end === NONE ? '' : directory.label(end).toLowerCase()));
  return {
    doubted: new Set(labels),
    doubtedNames: labels.filter((label) => !toCanonicalAddress(label)),
    networks: new Set(own.map(findNetwork)),
    words: listSiteWords(analysis),
  };
});

/** Nothing for a hash, which is kept anyway, a URL, and whatever is known to be the site's. */
function toOffer(analysis: Analysis, { kind, id }: ParticipantRef): DisclosureOffer | undefined {
  const { directory, entities } = analysis;
  if (kind === 'entity' && entities.getEntity(id).type !== 'domain') return undefined;
  const value = kind === 'entity' ? entities.getEntity(id).value : directory.label(id).toLowerCase();
  if (!isOutside(analysis, value)) return undefined;
  const { doubted, doubtedNames, networks, words } = findSiteSigns(analysis);
  if (doubted.has(value) || networks.has(findNetwork(value))) return { value, mayBeOurs: true };
  if (toCanonicalAddress(value)) return { value, mayBeOurs: EMBEDS_IPV4.test(value) };
  // A phishing domain often imitates its victim's name, and malware puts a host's name before its own domain.
  const namesSite = words.some((word) => value.includes(word));
  return { value, mayBeOurs: namesSite || doubtedNames.some((name) => coversName(value, name)) };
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
