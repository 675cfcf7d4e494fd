import type { Facts } from '../../model/inventory';
import { LIMITS } from '../../model/limits';
import { counted } from '../../model/words';
import { indexesWhere } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { LISTED, UNLISTED, type Directory } from '../devices/directory';
import { profileOf, type Profile } from './exposure';

export interface MatrixColumn extends Profile {
  name: string;
  /** The devices that it stands for. Empty for a pool, which may hold millions. */
  devices: number[];
}

/** Ways to tell devices apart, from the finest. Every device has a column of its own if the first fits. */
const LIKENESS: ((facts: Facts) => unknown[])[] = [
  ({ type, os, zone, level, ports, cves }) => [type, os, zone, level, ports, cves],
  ({ type, os, ports }) => [type, os, ports],
  (facts) => [profileOf(facts).class, profileOf(facts).platform],
];

/** The matrix's columns in order of name, and the column of every device. Outsiders and accounts are pooled. */
export function chooseColumns(
  directory: Directory,
  threats: number,
  contradicted: ReadonlyMap<number, unknown>,
): { columns: MatrixColumn[]; columnOf: Int32Array } {
  const placed = (place: number): Uint32Array =>
    indexesWhere(directory.count, (device) => directory.places[device] === place && !directory.isAccount(device));
  const room = Math.floor(LIMITS.matrixCells / Math.max(1, threats));
  const [listed, unlisted] = [placed(LISTED), placed(UNLISTED)];
  const poolsUnlisted = unlisted.length > Math.max(0, Math.min(LIMITS.unlistedColumns, room - listed.length));
  const devices = [...listed, ...(poolsUnlisted ? [] : unlisted)]
    .map((device) => ({
      device,
      name: directory.name(device),
      facts: contradicted.has(device) ? {} : directory.facts(device),
    }))
    .sort((a, b) => compareText(a.name, b.name));

  let groups = devices.map((device) => [device]);
  for (const keyOf of LIKENESS) {
    if (groups.length > room) groups = [...groupBy(devices, ({ facts }) => JSON.stringify(keyOf(facts))).values()];
  }
  const columns = groups.map((group): MatrixColumn => {
    const [{ name, facts }] = group;
    const alike = group.every(
      (other) => String(other.facts.ports) === String(facts.ports) && String(other.facts.cves) === String(facts.cves),
    );
    return {
      ...profileOf(alike ? facts : { ...facts, ports: undefined, cves: undefined }),
      name: group.length > 1 ? `${name} and ${counted(group.length - 1, 'device')} like it` : name,
      devices: group.map(({ device }) => device),
    };
  });

  const columnOf = new Int32Array(directory.count);
  const pool = (name: string, outside: boolean): number => columns.push({ name, devices: [], facts: {}, outside }) - 1;
  const accounts = indexesWhere(directory.count, (device) => directory.isAccount(device));
  if (listed.length + unlisted.length + accounts.length < directory.count) columnOf.fill(pool('(outside)', true));
  function poolInside(name: string, members: Uint32Array): void {
    const column = pool(name, false);
    for (const device of members) columnOf[device] = column;
  }
  if (poolsUnlisted) poolInside('(not in the inventory)', unlisted);
  if (accounts.length) poolInside('(accounts)', accounts);
  columns.forEach((column, index) => column.devices.forEach((device) => (columnOf[device] = index)));
  return { columns, columnOf };
}
