import { isMac } from '../../model/address';
import { getDeviceName, type Device, type DeviceFacts } from '../../model/inventory';
import { getOrCreate, groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { DisjointSets, distinct } from '../../table/sets';
import { applyEdit, type DeviceEdit } from './edits';
import { toHostNameKey, createHostNameUnifier } from './host-names';

/** One record of one inventory. Records come most trusted first. */
export interface InventoryRecord {
  device: Device;
  file: number;
  /** For a record that only says which device the analyst edited. Such records come in the order of their edits. */
  edit?: DeviceEdit;
}

/** Merges the records that describe one device, within each site, and sorts the devices by name. */
export function mergeDevices(records: InventoryRecord[]): Device[] {
  const devices = [...groupBy(records, ({ device }) => device.site).values()].flatMap(mergeSite);
  const keyed = devices.map((device) => ({
    device,
    key: [getDeviceName(device), device.site, ...device.addresses].join('\0'),
  }));
  return keyed.sort((a, b) => compareText(a.key, b.key)).map(({ device }) => device);
}

function mergeSite(records: InventoryRecord[]): Device[] {
  const sets = new DisjointSets();
  const groupByKeys = (listKeys: (device: Device) => string[]): number[][] => {
    const found = new Map<string, number[]>();
    records.forEach(({ device }, i) => listKeys(device).forEach((key) => getOrCreate(found, key, () => []).push(i)));
    return [...found.values()].filter(({ length }) => length > 1);
  };
  const joinAll = (members: number[]): void => members.forEach((member) => sets.join(members[0], member));

  const unify = createHostNameUnifier(records.flatMap(({ device }) => device.names.map(toHostNameKey)));
  groupByKeys(({ names }) => names.map((name) => unify(toHostNameKey(name)))).forEach(joinAll);
  for (const members of groupByKeys(({ addresses }) => addresses)) {
    // Two names that one file gives the same address are two devices behind it. Two files may well differ on a name.
    const named = members.filter((i) => records[i].device.names.length);
    const contested = [...groupBy(named, (i) => records[i].file).values()].some(
      (inFile) => new Set(inFile.map((i) => sets.find(i))).size > 1,
    );
    joinAll(contested ? members.filter((i) => !records[i].device.names.length) : members);
  }
  return [...groupBy(records.keys(), (i) => sets.find(i)).values()].map((members) =>
    mergeRecords(members.map((i) => records[i])),
  );
}

function mergeRecords(records: InventoryRecord[]): Device {
  const all = records.flatMap(({ device, edit }) => (edit ? [] : [device]));
  const edits = records.flatMap(({ edit }) => edit ?? []);
  const leases = all.flatMap((device) => device.leases ?? []);
  const listed: Device = Object.assign(mergeFacts(all), {
    site: records[0].device.site,
    names: distinct(all.flatMap((device) => device.names)),
    // Without its inventory, a device is still where it was when it was edited.
    addresses: distinct(all.length ? all.flatMap((device) => device.addresses) : (edits[0].before?.addresses ?? [])),
    leases: leases.length ? leases : undefined,
  });
  const device = edits.reduce(applyEdit, listed);
  device.addresses.sort((a, b) => Number(isMac(a)) - Number(isMac(b)));
  return device;
}

/** The first that knows a fact gives it. Ports and CVEs add up. */
export function mergeFacts(all: DeviceFacts[]): DeviceFacts {
  const findFirst = <K extends keyof DeviceFacts>(fact: K): DeviceFacts[K] =>
    all.find((facts) => facts[fact] !== undefined)?.[fact];
  const ports = distinct(all.flatMap((facts) => facts.ports ?? [])).sort((a, b) => a - b);
  const cves = distinct(all.flatMap((facts) => facts.cves ?? [])).sort();
  return {
    type: findFirst('type'),
    os: findFirst('os'),
    zone: findFirst('zone'),
    level: findFirst('level'),
    criticality: findFirst('criticality'),
    shared: findFirst('shared'),
    ports: ports.length ? ports : undefined,
    portsIncomplete:
      (ports.length > 0 && all.every((facts) => !facts.ports?.length || facts.portsIncomplete)) || undefined,
    cves: cves.length ? cves : undefined,
  };
}
