import type { DeviceDirectory } from '../../analysis/devices/directory';
import { parseIpv4 } from '../../model/address';

/** The inventory's zone. Without one, an inside device's /24 stands in. */
export function findZone(directory: DeviceDirectory, device: number): string | undefined {
  const { zone } = directory.facts(device);
  if (zone !== undefined || !directory.isInside(device)) return zone;
  const addresses = directory.listed.at(device)?.addresses ?? [directory.label(device)];
  return addresses.find((text) => parseIpv4(text) !== undefined)?.replace(/\d+$/, '0/24');
}
