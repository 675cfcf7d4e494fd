// An edit holds only what the analyst changed, so a later scan still adds what it finds.
import type { Device } from '../../model/inventory';
import { distinct } from '../../table/sets';
import { toHostNameKey } from './host-names';

/** A device as the analyst left it. Without `before`, all that it says and lacks counts as their change. */
export interface DeviceEdit extends Device {
  before?: Device;
}

const SINGLE_FACTS = ['type', 'os', 'zone', 'level', 'criticality', 'shared'] as const;

/** For each edit, what finds its device among those of the inventories. */
export function listEditIdentities(edits: DeviceEdit[]): Device[] {
  // The inventories still list an address that was moved with its former device, so it must not join the two.
  const moved = new Set(
    edits.flatMap(({ addresses, before }) => before?.addresses.filter((address) => !addresses.includes(address)) ?? []),
  );
  return edits.map(({ site, names, addresses, before }) => {
    const staying = addresses.filter((address) => !moved.has(address));
    const former = before && !before.names.length ? before.addresses : [];
    return {
      site,
      names: distinct([...names, ...(before?.names ?? [])]),
      addresses: distinct([...staying, ...former]),
    };
  });
}

export const isSameDevice = (a: Device, b: Device): boolean =>
  a.addresses.some((address) => b.addresses.includes(address)) ||
  a.names.some((name) => b.names.some((other) => toHostNameKey(name) === toHostNameKey(other)));

export function applyEdit(device: Device, edit: DeviceEdit): Device {
  const before = edit.before ?? device;
  const changed = SINGLE_FACTS.filter((fact) => edit[fact] !== before[fact]);
  const isRenamed = edit.names[0] !== before.names[0];
  const ports = applyListEdit(device.ports, before.ports, edit.ports).sort((a, b) => a - b);
  const cves = applyListEdit(device.cves, before.cves, edit.cves).sort();
  return {
    ...device,
    ...Object.fromEntries(changed.map((fact) => [fact, edit[fact]])),
    // The old names stay, since files and alerts still use them.
    names: distinct(isRenamed ? [...edit.names, ...device.names] : [...device.names, ...edit.names]),
    addresses: applyListEdit(device.addresses, before.addresses, edit.addresses),
    ports: ports.length ? ports : undefined,
    cves: cves.length ? cves : undefined,
  };
}

function applyListEdit<T>(list: T[] = [], before: T[] = [], after: T[] = []): T[] {
  const was = new Set(before);
  const is = new Set(after);
  return distinct([
    ...list.filter((item) => is.has(item) || !was.has(item)),
    ...after.filter((item) => !was.has(item)),
  ]);
}
