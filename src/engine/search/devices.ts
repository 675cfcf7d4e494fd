import type { DeviceDirectory } from '../../analysis/devices/directory';
import { refang } from '../../import/alerts/parse-entities';
import { toCanonicalAddress, parseIpv4, parseNetwork, type Network } from '../../model/address';
import { memoize } from '../../table/groups';
import { createTextTest } from './values';

/** Of a device that is not in the inventory, its name or address. */
function listAddresses(directory: DeviceDirectory, device: number): string[] {
  const listed = directory.listed.at(device);
  if (!listed) return [directory.label(device)];
  return listed.leases ? [...listed.addresses, ...listed.leases.map(({ address }) => address)] : listed.addresses;
}

/** Most devices of a large case are bare IPv4 addresses. A word cannot match those, and a range needs only their numbers. */
const indexDevices = memoize((directory: DeviceDirectory) => {
  const named: number[] = [];
  const ipv4s: number[] = [];
  const ipv4Owners: number[] = [];
  function add(device: number, ipv4?: number): void {
    if (ipv4 === undefined) return;
    ipv4s.push(ipv4);
    ipv4Owners.push(device);
  }
  for (let device = 0; device < directory.count; device++) {
    const ipv4 = directory.getUnlistedIpv4(device);
    add(device, ipv4);
    if (ipv4 === undefined) for (const address of listAddresses(directory, device)) add(device, parseIpv4(address));
    // An address that is shown with its site has a word in its name.
    if (ipv4 === undefined || (directory.sites.length > 1 && directory.site(device))) named.push(device);
  }
  return { named, ipv4s, ipv4Owners };
});

function findInNetwork(directory: DeviceDirectory, network: Network): number[] {
  const { named, ipv4s, ipv4Owners } = indexDevices(directory);
  const base = parseIpv4(network.address);
  if (base === undefined)
    return named.filter((device) => listAddresses(directory, device).some((address) => network.contains(address)));
  const size = 2 ** (32 - network.bits);
  const first = base - (base % size);
  return ipv4Owners.filter((_, at) => ipv4s[at] >= first && ipv4s[at] < first + size);
}

/** The devices that match an address, a CIDR range or a name. */
export function findMatchingDevices(directory: DeviceDirectory, typed: string): number[] {
  const value = refang(typed);
  const address = toCanonicalAddress(value.replace(/^=/, ''));
  if (address) {
    const listed = [...directory.listed.keys()].filter((device) => listAddresses(directory, device).includes(address));
    return [...listed, ...directory.findUnlisted(address, '')];
  }
  const network = parseNetwork(value);
  if (network) return findInNetwork(directory, network);
  const matches = createTextTest(typed);
  const mayBePartOfIpv4 = /^[\d.]*$/.test(value);
  const candidates = mayBePartOfIpv4 ? [...Array(directory.count).keys()] : indexDevices(directory).named;
  return candidates.filter(
    (device) =>
      matches(directory.name(device)) ||
      directory.listed.at(device)?.names.some(matches) ||
      listAddresses(directory, device).some(matches),
  );
}

/** Outside devices may be millions, and are left out: they are shown by their plain address or name. */
const indexShownNames = memoize((directory: DeviceDirectory) => {
  const devices = new Map<string, number>();
  const count = directory.sites.length > 1 ? directory.count : directory.listed.length;
  for (let device = count - 1; device >= 0; device--)
    if (device < directory.listed.length || directory.site(device)) devices.set(directory.name(device), device);
  return devices;
});

/** The device that is shown by this name. */
export function findDevice(directory: DeviceDirectory, name: string): number | undefined {
  return (
    indexShownNames(directory).get(name) ??
    directory.findUnlisted(name, '').find((device) => directory.name(device) === name)
  );
}
