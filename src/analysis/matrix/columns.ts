import type { DeviceFacts } from '../../model/inventory';
import { LIMITS } from '../../model/limits';
import { formatCount } from '../../model/format';
import { findIndexes } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { LISTED, UNLISTED, type DeviceDirectory } from '../devices/directory';
import { createDeviceProfile, type DeviceProfile } from './exposure';

export interface MatrixColumn extends DeviceProfile {
  name: string;
  /** The devices that it stands for. Empty for a pool, which may hold millions. */
  devices: number[];
}

/** Ways to tell devices apart, from the finest. Every device has a column of its own if the first fits. */
const GROUPING_KEYS: ((facts: DeviceFacts) => unknown[])[] = [
  ({ type, os, zone, level, ports, cves }) => [type, os, zone, level, ports, cves],
  ({ type, os, ports }) => [type, os, ports],
  (facts) => [createDeviceProfile(facts).class, createDeviceProfile(facts).platform],
];

/** The matrix's columns in order of name, and the column of every device. Outsiders and accounts are pooled. */
export function chooseColumns(
  directory: DeviceDirectory,
  threats: number,
  contradicted: ReadonlyMap<number, unknown>,
): { columns: MatrixColumn[]; columnByDevice: Int32Array } {
  const listDevicesAt = (place: number): Uint32Array =>
    findIndexes(directory.count, (device) => directory.places[device] === place && !directory.isAccount(device));
  const maxColumns = Math.floor(LIMITS.matrixCells / Math.max(1, threats));
  const listed = listDevicesAt(LISTED);
  const unlisted = listDevicesAt(UNLISTED);
  const poolsUnlisted = unlisted.length > Math.max(0, Math.min(LIMITS.unlistedColumns, maxColumns - listed.length));
  const devices = [...listed, ...(poolsUnlisted ? [] : unlisted)]
    .map((device) => ({
      device,
      name: directory.name(device),
      facts: contradicted.has(device) ? {} : directory.facts(device),
    }))
    .sort((a, b) => compareText(a.name, b.name));

  let groups = devices.map((device) => [device]);
  for (const getKey of GROUPING_KEYS) {
    if (groups.length > maxColumns)
      groups = [...groupBy(devices, ({ facts }) => JSON.stringify(getKey(facts))).values()];
  }
  const columns = groups.map((group): MatrixColumn => {
    const [{ name, facts }] = group;
    const alike = group.every(
      (other) => String(other.facts.ports) === String(facts.ports) && String(other.facts.cves) === String(facts.cves),
    );
    return {
      ...createDeviceProfile(alike ? facts : { ...facts, ports: undefined, cves: undefined }),
      name: group.length > 1 ? `${name} and ${formatCount(group.length - 1, 'device')} like it` : name,
      devices: group.map(({ device }) => device),
    };
  });

  const columnByDevice = new Int32Array(directory.count);
  const addPool = (name: string, outside: boolean): number =>
    columns.push({ name, devices: [], facts: {}, outside }) - 1;
  const accounts = findIndexes(directory.count, (device) => directory.isAccount(device));
  if (listed.length + unlisted.length + accounts.length < directory.count)
    columnByDevice.fill(addPool('(outside)', true));
  function poolInside(name: string, members: Uint32Array): void {
    const column = addPool(name, false);
    for (const device of members) columnByDevice[device] = column;
  }
  if (poolsUnlisted) poolInside('(not in the inventory)', unlisted);
  if (accounts.length) poolInside('(accounts)', accounts);
  columns.forEach((column, index) => column.devices.forEach((device) => (columnByDevice[device] = index)));
  return { columns, columnByDevice };
}
