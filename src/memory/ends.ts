// How the memory names the source and the target of a series.
import type { DeviceDirectory } from '../analysis/devices/directory';
import { toHostNameKey, toShortHostName } from '../analysis/devices/host-names';
import { parseIdentifier } from '../model/address';
import type { RememberedEnd } from '../model/memory';
import { NONE } from '../table/columns';

export const getEndLabel = (end: RememberedEnd): string => (typeof end === 'string' ? end : end.account);

/** The same for every spelling of a host's name. */
export const toHostKey = (label: string): string =>
  parseIdentifier(label)?.kind === 'address' ? label : toShortHostName(toHostNameKey(label));

/** An account's key starts with a space, which no name or address does. */
export const toEndKey = (end: RememberedEnd): string => (typeof end === 'string' ? end : ` ${end.account}`);

export function toRememberedEnd(directory: DeviceDirectory, device: number): RememberedEnd {
  const label = directory.label(device);
  if (directory.isAccount(device)) return { account: label };
  // A name that two devices share would find neither of them again.
  const listed = directory.listed.at(device);
  return listed && directory.name(device) !== label ? (listed.addresses.at(0) ?? label) : label;
}

/** The site that alerts between these ends came from. An inventory may name a site where the alerts name none. */
export function findSite(directory: DeviceDirectory, source: number, target: number): string {
  const { sites } = directory;
  if (sites.length === 1) return sites[0];
  const site = directory.site(target) || (source === NONE ? '' : directory.site(source));
  return sites.includes(site) ? site : sites[0];
}
