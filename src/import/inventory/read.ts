import { cvesIn } from '../../catalog/cves';
import { isPlaceholder, parseIdentifier, parseNetwork } from '../../model/address';
import type { Device, Facts, Inventory } from '../../model/inventory';
import { keyOf } from '../../model/names';
import type { Fact } from '../../model/source';
import { quoted } from '../../model/words';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { flatten, itemsOf, type Fields } from '../fields';
import { SKIPPED, TAKEN, type Layout, type Outcome, type Reader } from '../layouts/layout';
import type { Clock } from '../time/clock';
import { criticality, isYes, portsIn, purdueLevel } from './facts';
import type { InventoryFormat } from './formats';

const SHARED_TYPE = /\bnat\b|\bpool\b/i;
const SUM_ROW = /^(?:(?:grand |sub)?totals?|sum|summe|gesamt):?$/i;

export type InventoryPlan = Omit<InventoryFormat, 'id' | 'matches'>;

type Row = (fact: Fact) => string[];

/** Reads a list of devices, subnets, leases or findings. Each record becomes an entry; the analysis merges them. */
export async function readInventory(
  layout: Layout,
  { keys, skip, portsIncomplete }: InventoryPlan,
  clock: Clock,
  reader: Pick<Reader, 'tally' | 'afterChunk'>,
): Promise<Inventory> {
  const inventory: Inventory = { devices: [], subnets: [] };
  const meanings = new Map<string, ReturnType<typeof classifySignature>>();
  /** The facts that a field can hold, each with its place among the fields for that fact. */
  function classifySignature(field: string) {
    const key = keyOf(field);
    const ranks = Object.entries(keys).map(([fact, names]): [Fact, number] => [fact as Fact, names.indexOf(key)]);
    return { key, facts: ranks.filter(([, rank]) => rank >= 0) };
  }
  // Lease times wait here until the whole file has settled their zone and their order of day and month.
  const times: number[] = [];
  const setters: ((time: number) => void)[] = [];
  const cells = new Cells();

  function addLeases(device: Device, row: Row): Outcome {
    const period = { start: -Infinity, end: Infinity };
    const leases = device.addresses
      .filter((address) => !/^(..:){5}..$/.test(address))
      .map((address) => ({ address, ...period }));
    for (const [fact, bound] of [
      ['from', 'start'],
      ['until', 'end'],
    ] as const) {
      const text = row(fact).at(0);
      if (!text || /never|infinite/i.test(text)) continue;
      const time = clock.read(cells.fill([text]), 0, NONE, times.length);
      if (typeof time === 'string') return time;
      times.push(time);
      setters.push((settled) => leases.forEach((lease) => (lease[bound] = settled)));
      device.leases = leases;
    }
    device.addresses = device.addresses.filter((address) => !device.leases?.some((lease) => lease.address === address));
    return TAKEN;
  }

  function add(record: Fields): Outcome {
    if (layout.id === 'nmap' && record.state === 'down') return SKIPPED;
    const values = new Map<string, string>();
    const found: [fact: Fact, rank: number, value: string][] = [];
    for (const [field, text] of flatten(record)) {
      const { key, facts } = entryOf(meanings, field, () => classifySignature(field));
      const value = text.trim();
      values.set(key, value);
      if (facts.length && !isPlaceholder(value) && value !== '—')
        for (const [fact, rank] of facts) found.push([fact, rank, value]);
    }
    if (skip?.keys.some((key) => skip.when.test(values.get(key) ?? ''))) return SKIPPED;
    found.sort((a, b) => a[1] - b[1]);
    const row: Row = (fact) => found.filter((entry) => entry[0] === fact).map((entry) => entry[2]);
    const device: Device = { site: row('site').at(0) ?? '', names: [], addresses: [], ...factsOf(row) };
    if (device.ports && (layout.isScanReport ? !record.allPortsTried : portsIncomplete)) device.portsIncomplete = true;
    const networks: string[] = [];

    const addresses = row('address')
      .flatMap(itemsOf)
      .flatMap((item) => item.split(/\s+/));
    for (const text of [
      ...row('name').flatMap((cell) =>
        layout.id === 'csv' && !/^\[|^[\w.-]+(?:(?:[;|\n] ?|,)[\w.-]+)+$/.test(cell) ? [cell] : itemsOf(cell),
      ),
      ...addresses,
    ]) {
      const network = parseNetwork(text);
      // An address with a prefix length is a device, unless it is the network's own.
      const isSubnet = network?.text.startsWith(`${network.address}/`) && !/^(?:32|128)$/.test(String(network.bits));
      const identifier = parseIdentifier(network?.address ?? text);
      if (network && isSubnet) networks.push(network.text);
      else if (identifier?.kind === 'address') device.addresses.push(identifier.text);
      else if (!addresses.includes(text) || row('name').includes(text)) device.names.push(identifier?.text ?? text);
      else if (!identifier) return `${quoted(text)} is not an address`;
    }
    // Nozomi calls an asset after its product when it knows no name, and that must not merge all of its kind.
    device.names = device.names.filter((name) => name !== values.get('productname') && /[\p{L}\p{N}]/u.test(name));
    if (!device.addresses.length)
      networks.push(
        ...row('network')
          .flatMap(itemsOf)
          .flatMap((text) => parseNetwork(text)?.text ?? []),
      );

    if (networks.length && !device.addresses.length) {
      const { site, names } = device;
      const facts = factsOf(row);
      const shared = facts.shared ?? (SHARED_TYPE.test(names.join(' ')) || undefined);
      for (const network of networks)
        inventory.subnets.push({ ...facts, zone: facts.zone ?? names.at(0), shared, site, network });
      return TAKEN;
    }
    if (!device.names.length && !device.addresses.length) return 'it has no name and no address';
    if (!device.addresses.length && device.names.every((name) => SUM_ROW.test(name))) return SKIPPED;
    const outcome = addLeases(device, row);
    if (outcome === TAKEN) inventory.devices.push(device);
    return outcome;
  }

  await layout.scan({ ...reader, record: add });
  const settled = Float64Array.from(times);
  clock.settle(settled);
  setters.forEach((set, i) => set(settled[i]));
  return inventory;
}

function factsOf(row: Row): Facts {
  const first = (fact: Fact): string => row(fact).at(0) ?? '';
  const [ports, cves] = [row('ports').flatMap(portsIn), row('cves').flatMap(cvesIn)];
  return {
    type: first('type') || undefined,
    os: first('os') || undefined,
    zone: first('zone') || undefined,
    level: purdueLevel(first('level')),
    criticality: criticality(first('criticality')),
    ports: ports.length ? ports : undefined,
    cves: cves.length ? cves : undefined,
    shared: isYes(first('shared')) || SHARED_TYPE.test(first('type')) || undefined,
  };
}
