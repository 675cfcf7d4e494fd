import { parseIdentifier } from '../../model/address';
import type { Device, Subnet } from '../../model/inventory';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { AlertFile, CaseInputs } from '../input';
import { DeviceDirectory } from './directory';
import { listEditIdentities, isSameDevice, type DeviceEdit } from './edits';
import { mergeDevices, mergeFacts, type InventoryRecord } from './merge';
import { toAddressKey, InventoryIndex } from './inventory-index';
import { SiteResolver, type ResolvedEnds } from './resolve';

export interface IdentifiedDevices {
  directory: DeviceDirectory;
  /** In the order of the files. */
  ends: ResolvedEnds[];
  /** Goes on with later files of the same sites. They change nothing that is known of the earlier ones. */
  identifyMore: (files: AlertFile[]) => IdentifiedDevices;
}

/** Merges the inventories, and finds the devices at the ends of every alert. */
export function identifyDevices(inputs: CaseInputs): IdentifiedDevices {
  const { sites, subnets, listed } = mergeInventories(inputs);
  const resolvers = sites.map((site) => {
    const tables = inputs.alerts.filter((file) => file.site === site).map(({ table }) => table);
    return new SiteResolver(tables, site, new InventoryIndex(listed, subnets, site));
  });
  return resolveFiles(inputs.alerts, resolvers, new DeviceDirectory(listed, sites));
}

function resolveFiles(files: AlertFile[], resolvers: SiteResolver[], directory: DeviceDirectory): IdentifiedDevices {
  const ends = files.map(({ site, table }) => resolvers[directory.sites.indexOf(site)].resolveFile(table, directory));
  return { directory, ends, identifyMore: (later) => resolveFiles(later, resolvers, directory.fork()) };
}

function mergeInventories({ alerts, inventories, edits, matrixDevices }: CaseInputs) {
  const sites = distinct(alerts.map(({ site }) => site)).sort();
  // An inventory that names no site describes each site, and each has its own devices.
  const copyToSites = <T extends { site: string }>(item: T): T[] =>
    item.site || !sites.length ? [item] : sites.map((site) => ({ ...item, site }));

  const lists = inventories.length ? inventories.map(({ devices }) => devices) : [matrixDevices.flatMap(parseDevice)];
  const records: InventoryRecord[] = lists.flatMap((devices, file) =>
    devices.flatMap(copyToSites).map((device) => ({ device, file })),
  );
  const edited = listEditIdentities(edits).flatMap((identity, i): InventoryRecord[] => {
    const edit = edits[i];
    // An edit from before there were sites is of the device at whichever sites it is listed now.
    const listedSites = edit.site
      ? []
      : distinct(records.filter(({ device }) => isSameDevice(device, identity)).map(({ device }) => device.site));
    const devices = listedSites.length ? listedSites.map((site) => ({ ...identity, site })) : copyToSites(identity);
    return devices.map((device) => ({ device, file: NONE, edit }));
  });
  const subnets = inventories.flatMap((inventory) => inventory.subnets.flatMap(copyToSites));
  return { sites, subnets, listed: addSubnetFacts(mergeDevices([...edited, ...records]), subnets) };
}

/** For each edit, the device as it was before. Where an edit does not say, it is what the files and earlier edits give. */
export function completeEdits(inputs: CaseInputs): Device[] {
  const edits: DeviceEdit[] = [];
  return inputs.edits.map((edit: DeviceEdit) => {
    const isEditedDevice = (device: Device): boolean =>
      (!edit.site || edit.site === device.site) && isSameDevice(device, edit);
    const before = edit.before ??
      mergeInventories({ ...inputs, edits }).listed.find(isEditedDevice) ?? {
        site: edit.site,
        names: [],
        addresses: [],
      };
    edits.push({ ...edit, before });
    return before;
  });
}

function parseDevice(text: string): Device[] {
  const { kind, text: label } = parseIdentifier(text) ?? {};
  return label
    ? [{ site: '', names: kind === 'name' ? [label] : [], addresses: kind === 'address' ? [label] : [] }]
    : [];
}

function addSubnetFacts(devices: Device[], subnets: Subnet[]): Device[] {
  const indexBySite = new Map<string, InventoryIndex>();
  return devices.map((device) => {
    const inventoryIndex = getOrCreate(indexBySite, device.site, () => new InventoryIndex([], subnets, device.site));
    const subnet = device.addresses.map((address) => inventoryIndex.findSubnet(toAddressKey(address))).find(Boolean);
    return subnet ? { ...device, ...mergeFacts([device, { ...subnet, shared: undefined }]) } : device;
  });
}
