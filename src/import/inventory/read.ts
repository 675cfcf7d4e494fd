import { extractCves } from '../../catalog/cves';
import { isPlaceholder } from '../../model/address';
import type { Device, DeviceFacts, Inventory } from '../../model/inventory';
import { toFieldKey } from '../../model/field-names';
import type { InventoryRole } from '../../model/source';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { cleanText } from '../../model/clean-text';
import { flattenRecord, toKeys, type RecordFields } from '../fields';
import { SKIPPED, IMPORTED, type FileLayout, type RecordOutcome, type RecordReader } from '../layouts/layout';
import type { TimeReader } from '../time/time-reader';
import { parsePortList } from '../ports';
import { parseCriticality, isYes, parsePurdueLevel } from './facts';
import type { InventoryFormat } from './formats';
import { readIdentifiers, readNetworks } from './identifiers';

const SHARED_TYPE = /\bnat\b|\bpool\b/i;
const MASK_KEYS = toKeys('mask netmask subnet_mask network_mask prefix_length prefix cidr');
const SUM_ROW = /^(?:(?:grand |sub)?totals?|sum|summe|gesamt):?$/i;

/** A spreadsheet may have made `7.0` or `7.00E+00` of a code. */
const toCode = (text = ''): string => (/^\d[\d.e+]*$/i.test(text) ? String(Number(text)) : text);

export type InventoryPlan = Omit<InventoryFormat, 'id' | 'matches'>;

type FactLookup = (fact: InventoryRole) => string[];

/** Reads a list of devices, subnets, leases or findings. Each record becomes an entry; the analysis merges them. */
export async function readInventory(
  layout: FileLayout,
  { keys, skip = [], transform, portsIncomplete }: InventoryPlan,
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
    for (const [field, text] of flattenRecord(transform?.(record) ?? record)) {
      const { key, facts } = getOrCreate(factsByField, field, () => classifyField(field));
      const value = cleanText(text);
      values.set(key, value);
      if (facts.length && !isPlaceholder(value) && value !== '—')
        for (const [fact, rank] of facts) found.push({ fact, rank, value });
    }
    if (skip.some((rule) => rule.keys.some((key) => rule.when.test(toCode(values.get(key)))))) return SKIPPED;
    found.sort((a, b) => a.rank - b.rank);
    const valuesByFact: Partial<Record<InventoryRole, string[]>> = {};
    for (const { fact, value } of found) (valuesByFact[fact] ??= []).push(value);
    const getValues: FactLookup = (fact) => valuesByFact[fact] ?? [];
    const identifiers = readIdentifiers(getValues('name'), getValues('address'), layout.id === 'csv');
    if (typeof identifiers === 'string') return identifiers;
    const { addresses, networks } = identifiers;
    // Nozomi calls an asset after its product when it knows no name, and that must not merge all of its kind.
    const names = identifiers.names.filter((name) => name !== values.get('productname'));
    const site = getValues('site').at(0) ?? '';
    // A column that is called `port` names one service, or a switch's socket.
    const listsAllPorts = layout.isScanReport ? Boolean(record.allPortsTried) : !portsIncomplete && !values.get('port');
    const facts = readFacts(getValues, listsAllPorts);
    const device: Device = { site, names, addresses, ...facts };
    const mask = MASK_KEYS.map((key) => values.get(key)).find((value) => /^\/?[\d.]+$/.test(value ?? ''));
    if (!addresses.length) networks.push(...readNetworks(getValues('network'), mask));

    if (networks.length && !device.addresses.length) {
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

function readFacts(getValues: FactLookup, listsAllPorts: boolean): DeviceFacts {
  const getFirst = (fact: InventoryRole): string => getValues(fact).at(0) ?? '';
  const portLists = getValues('ports').map(parsePortList);
  const ports = portLists.flatMap((list) => list.ports);
  const hasAllPorts = listsAllPorts && portLists.every(({ isWhole }) => isWhole);
  const cves = getValues('cves').flatMap(extractCves);
  return {
    type: getFirst('type') || undefined,
    os: getFirst('os') || undefined,
    zone: getFirst('zone') || undefined,
    level: parsePurdueLevel(getFirst('level')),
    criticality: parseCriticality(getFirst('criticality')),
    ports: ports.length ? ports : undefined,
    ...(ports.length > 0 && !hasAllPorts && { portsIncomplete: true }),
    cves: cves.length ? cves : undefined,
    shared: isYes(getFirst('shared')) || SHARED_TYPE.test(getFirst('type')) || undefined,
  };
}
