import { extractCves } from '../../catalog/cves';
import { isPlaceholder, parseIdentifier, parseNetwork } from '../../model/address';
import type { Device, DeviceFacts, Inventory } from '../../model/inventory';
import { toFieldKey } from '../../model/field-names';
import type { InventoryRole } from '../../model/source';
import { quoteText } from '../../model/format';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { flattenRecord, splitListCell, type RecordFields } from '../fields';
import { SKIPPED, IMPORTED, type FileLayout, type RecordOutcome, type RecordReader } from '../layouts/layout';
import type { TimeReader } from '../time/time-reader';
import { parsePortList } from '../ports';
import { parseCriticality, isYes, parsePurdueLevel } from './facts';
import type { InventoryFormat } from './formats';

const SHARED_TYPE = /\bnat\b|\bpool\b/i;
/** In a table, a name may hold a comma and a space, as in `Pump 3, east`. */
const NAME_LIST = /^\[|^[\w.-]+(?:(?:[;|\n] ?|,)[\w.-]+)+$/;
const SUM_ROW = /^(?:(?:grand |sub)?totals?|sum|summe|gesamt):?$/i;

export type InventoryPlan = Omit<InventoryFormat, 'id' | 'matches'>;

type FactLookup = (fact: InventoryRole) => string[];

/** Reads a list of devices, subnets, leases or findings. Each record becomes an entry; the analysis merges them. */
export async function readInventory(
  layout: FileLayout,
  { keys, skip, portsIncomplete }: InventoryPlan,
  clock: TimeReader,
  reader: Pick<RecordReader, 'tally' | 'afterChunk'>,
): Promise<Inventory> {
  const inventory: Inventory = { devices: [], subnets: [] };
  const factsByField = new Map<string, ReturnType<typeof classifyField>>();
  /** The facts that a field can hold, each with its place among the fields for that fact. */
  function classifyField(field: string) {
    const key = toFieldKey(field);
    const ranks = Object.entries(keys).map(([fact, names]): [InventoryRole, number] => [
      fact as InventoryRole,
      names.indexOf(key),
    ]);
    return { key, facts: ranks.filter(([, rank]) => rank >= 0) };
  }
  // Lease times wait here until the whole file has settled their zone and their order of day and month.
  const times: number[] = [];
  const setters: ((time: number) => void)[] = [];
  const cells = new Cells();

  function addLeases(device: Device, getValues: FactLookup): RecordOutcome {
    const period = { start: -Infinity, end: Infinity };
    const leases = device.addresses
      .filter((address) => !/^(..:){5}..$/.test(address))
      .map((address) => ({ address, ...period }));
    for (const [fact, bound] of [
      ['from', 'start'],
      ['until', 'end'],
    ] as const) {
      const text = getValues(fact).at(0);
      if (!text || /never|infinite/i.test(text)) continue;
      const time = clock.read(cells.fill([text]), 0, NONE, times.length);
      if (typeof time === 'string') return time;
      times.push(time);
      setters.push((settled) => leases.forEach((lease) => (lease[bound] = settled)));
      device.leases = leases;
    }
    device.addresses = device.addresses.filter((address) => !device.leases?.some((lease) => lease.address === address));
    return IMPORTED;
  }

  function add(record: RecordFields): RecordOutcome {
    if (layout.id === 'nmap' && record.state === 'down') return SKIPPED;
    const values = new Map<string, string>();
    const found: { fact: InventoryRole; rank: number; value: string }[] = [];
    for (const [field, text] of flattenRecord(record)) {
      const { key, facts } = getOrCreate(factsByField, field, () => classifyField(field));
      const value = text.trim();
      values.set(key, value);
      if (facts.length && !isPlaceholder(value) && value !== '—')
        for (const [fact, rank] of facts) found.push({ fact, rank, value });
    }
    if (skip?.keys.some((key) => skip.when.test(values.get(key) ?? ''))) return SKIPPED;
    found.sort((a, b) => a.rank - b.rank);
    const valuesByFact: Partial<Record<InventoryRole, string[]>> = {};
    for (const { fact, value } of found) (valuesByFact[fact] ??= []).push(value);
    const getValues: FactLookup = (fact) => valuesByFact[fact] ?? [];
    const device: Device = { site: getValues('site').at(0) ?? '', names: [], addresses: [], ...readFacts(getValues) };
    if (device.ports && (layout.isScanReport ? !record.allPortsTried : portsIncomplete)) device.portsIncomplete = true;
    const networks: string[] = [];

    const addresses = getValues('address')
      .flatMap(splitListCell)
      .flatMap((item) => item.split(/\s+/));
    const names = getValues('name').flatMap((cell) =>
      layout.id === 'csv' && !NAME_LIST.test(cell) ? [cell] : splitListCell(cell),
    );
    for (const text of [...names, ...addresses]) {
      const network = parseNetwork(text);
      // An address with a prefix length is a device, unless it is the network's own.
      const isSubnet = network?.text.startsWith(`${network.address}/`) && !/^(?:32|128)$/.test(String(network.bits));
      const identifier = parseIdentifier(network?.address ?? text);
      if (network && isSubnet) networks.push(network.text);
      else if (identifier?.kind === 'address') device.addresses.push(identifier.text);
      else if (!addresses.includes(text) || getValues('name').includes(text))
        device.names.push(identifier?.text ?? text);
      else if (!identifier) return `${quoteText(text)} is not an address`;
    }
    // Nozomi calls an asset after its product when it knows no name, and that must not merge all of its kind.
    device.names = device.names.filter((name) => name !== values.get('productname') && /[\p{L}\p{N}]/u.test(name));
    if (!device.addresses.length)
      networks.push(
        ...getValues('network')
          .flatMap(splitListCell)
          .flatMap((text) => parseNetwork(text)?.text ?? []),
      );

    if (networks.length && !device.addresses.length) {
      const { site } = device;
      const facts = readFacts(getValues);
      const shared = facts.shared ?? (SHARED_TYPE.test(device.names.join(' ')) || undefined);
      for (const network of networks)
        inventory.subnets.push({ ...facts, zone: facts.zone ?? device.names.at(0), shared, site, network });
      return IMPORTED;
    }
    if (!device.names.length && !device.addresses.length) return 'it has no name and no address';
    if (!device.addresses.length && device.names.every((name) => SUM_ROW.test(name))) return SKIPPED;
    const outcome = addLeases(device, getValues);
    if (outcome === IMPORTED) inventory.devices.push(device);
    return outcome;
  }

  await layout.scan({ ...reader, record: add });
  const settled = Float64Array.from(times);
  clock.resolve(settled);
  setters.forEach((set, i) => set(settled[i]));
  return inventory;
}

function readFacts(getValues: FactLookup): DeviceFacts {
  const getFirst = (fact: InventoryRole): string => getValues(fact).at(0) ?? '';
  const ports = getValues('ports').flatMap(parsePortList);
  const cves = getValues('cves').flatMap(extractCves);
  return {
    type: getFirst('type') || undefined,
    os: getFirst('os') || undefined,
    zone: getFirst('zone') || undefined,
    level: parsePurdueLevel(getFirst('level')),
    criticality: parseCriticality(getFirst('criticality')),
    ports: ports.length ? ports : undefined,
    cves: cves.length ? cves : undefined,
    shared: isYes(getFirst('shared')) || SHARED_TYPE.test(getFirst('type')) || undefined,
  };
}
