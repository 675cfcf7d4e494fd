// Which host names are the site's, although they end as those of the internet do.
import { getAddressScope, isMac } from '../../model/address';
import type { Device } from '../../model/inventory';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { findOwnDomain } from './domain-owners';
import { toHostNameKey } from './host-names';

/** A MAC says nothing, since traffic from outside carries the router's. */
export const isPrivate = (address: string): boolean => !isMac(address) && getAddressScope(address) === 'private';

/** What a host shares with its siblings: its domain or, directly under a made-up ending as in `inv1.solar`, all but its number. */
const findFamily = (key: string): string =>
  findOwnDomain(key) ?? (/^[^.]+\.[^.]+$/.test(key) ? key.replace(/\d+/g, '#') : key);

const listFamilies = (names: string[]): string[] => distinct(names.map(toHostNameKey).map(findFamily));

/** `ownHosts` are those that the alerts show to be the site's. */
export function createOwnNameTest(ownHosts: string[], listed: Device[]): (key: string) => boolean {
  const families = new Set(listFamilies(distinct(ownHosts)));
  const members = listed.flatMap(({ names, addresses }) =>
    listFamilies(names).map((family) => ({ family, addresses })),
  );
  // One host on the internet may be listed as a service that the site uses, such as its vendor's.
  for (const [family, hosts] of groupBy(members, (member) => member.family))
    if (hosts.length > 1 || hosts[0].addresses.some(isPrivate)) families.add(family);
  return (key) => families.has(findFamily(key));
}
