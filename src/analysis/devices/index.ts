import { parseIdentifier } from '../../model/address';
import type { Device, Subnet } from '../../model/inventory';
import { NONE } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { Holdings } from '../input';
import { Directory } from './directory';
import { identitiesOf, isSameDevice, type DeviceEdit } from './edits';
import { mergeDevices, mergeFacts, type Entry } from './merge';
import { addressKey, Register } from './register';
import { resolveSite, type Ends } from './resolve';

/** Merges the inventories, and finds the devices at the ends of every alert. `ends` follows the order of the files. */
export function identifyDevices(holdings: Holdings): { directory: Directory; ends: Ends[] } {
  const { alerts } = holdings;
  const { sites, subnets, listed } = mergeInventories(holdings);
  const directory = new Directory(listed, sites);
  const ends = new Array<Ends>(alerts.length);
  for (const site of sites) {
    const files = [...alerts.keys()].filter((file) => alerts[file].site === site);
    const tables = files.map((file) => alerts[file].table);
    resolveSite(tables, site, new Register(listed, subnets, site), directory).forEach(
      (found, i) => (ends[files[i]] = found),
    );
  }
  return { directory, ends };
}

function mergeInventories({ alerts, inventories, edits, matrixDevices }: Holdings) {
  const sites = distinct(alerts.map(({ site }) => site)).sort();
  // An inventory that names no site describes each site, and each has its own devices.
  const atSites = <T extends { site: string }>(item: T): T[] =>
    item.site || !sites.length ? [item] : sites.map((site) => ({ ...item, site }));

  const lists = inventories.length ? inventories.map(({ devices }) => devices) : [matrixDevices.flatMap(deviceCalled)];
  const entries: Entry[] = lists.flatMap((devices, file) =>
    devices.flatMap(atSites).map((device) => ({ device, file })),
  );
  const edited = identitiesOf(edits).flatMap((identity, i): Entry[] => {
    const edit = edits[i];
    // An edit from before there were sites is of the device at whichever sites it is listed now.
    const homes = edit.site
      ? []
      : distinct(entries.filter(({ device }) => isSameDevice(device, identity)).map(({ device }) => device.site));
    const devices = homes.length ? homes.map((site) => ({ ...identity, site })) : atSites(identity);
    return devices.map((device) => ({ device, file: NONE, edit }));
  });
  const subnets = inventories.flatMap((inventory) => inventory.subnets.flatMap(atSites));
  return { sites, subnets, listed: withSubnetFacts(mergeDevices([...edited, ...entries]), subnets) };
}

/** For each edit, the device as it was before. Where an edit does not say, it is what the files and earlier edits give. */
export function completeEdits(holdings: Holdings): Device[] {
  const edits: DeviceEdit[] = [];
  return holdings.edits.map((edit: DeviceEdit) => {
    const isMeant = (device: Device): boolean =>
      (!edit.site || edit.site === device.site) && isSameDevice(device, edit);
    const before = edit.before ??
      mergeInventories({ ...holdings, edits }).listed.find(isMeant) ?? { site: edit.site, names: [], addresses: [] };
    edits.push({ ...edit, before });
    return before;
  });
}

function deviceCalled(text: string): Device[] {
  const { kind, text: label } = parseIdentifier(text) ?? {};
  return label
    ? [{ site: '', names: kind === 'name' ? [label] : [], addresses: kind === 'address' ? [label] : [] }]
    : [];
}

function withSubnetFacts(devices: Device[], subnets: Subnet[]): Device[] {
  const registers = new Map<string, Register>();
  return devices.map((device) => {
    const register = entryOf(registers, device.site, () => new Register([], subnets, device.site));
    const subnet = device.addresses.map((address) => register.subnetOf(addressKey(address))).find(Boolean);
    return subnet ? { ...device, ...mergeFacts([device, { ...subnet, shared: undefined }]) } : device;
  });
}
