import type { DeviceDirectory } from '../../analysis/devices/directory';
import { toCanonicalAddress, parseNetwork } from '../../model/address';
import type { Device } from '../../model/inventory';
import { memoize } from '../../table/groups';
import { createTextTest } from './values';

const listAddresses = ({ addresses, leases = [] }: Device): string[] => [
  ...addresses,
  ...leases.map(({ address }) => address),
];

/** Marks the devices that match an address, a CIDR range or a name. */
export function markDevices(directory: DeviceDirectory, value: string): Uint8Array {
  const marks = new Uint8Array(directory.count);
  const address = toCanonicalAddress(value.replace(/^=/, ''));
  if (address) {
    directory.listed.forEach((listed, device) => (marks[device] = Number(listAddresses(listed).includes(address))));
    for (const device of directory.findUnlisted(address, '')) marks[device] = 1;
    return marks;
  }
  const network = parseNetwork(value);
  const matchesText = createTextTest(value);
  for (let device = 0; device < marks.length; device++) {
    const listed = directory.listed.at(device);
    const addresses = listed ? listAddresses(listed) : [directory.label(device)];
    if (network) marks[device] = Number(addresses.some((other) => network.contains(other)));
    else marks[device] = Number([directory.name(device), ...(listed?.names ?? []), ...addresses].some(matchesText));
  }
  return marks;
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
