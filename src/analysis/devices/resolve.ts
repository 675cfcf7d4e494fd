import { getAddressScope, getIpv4Scope } from '../../model/address';
import { NO_DEVICE, type AlertTable, type LabelledEnd } from '../../model/alerts';
import type { DeviceFacts, Lease } from '../../model/inventory';
import { lowerBound, NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { NOWHERE, PRIVATE, PUBLIC, UNLISTED, type DeviceDirectory } from './directory';
import { toHostNameKey, createHostNameUnifier } from './host-names';
import { toAddressKey, type InventoryIndex } from './inventory-index';

/** Bits for an end: it is a source or a target on the network, and it raises alerts about itself. */
const USED = 1;
const REPORTS = 2;
const INTERNET_NAME =
  /\.(?!local$|lan$|corp$|internal$|intra$|home$|ad$|ot$|it$)(?:[a-z]{2}|com|net|org|info|biz|xyz|top|cloud|online|site|app|dev|example)$/;
const SHARED: DeviceFacts = { shared: true };

/** The devices at the two ends of each of one file's alerts. */
export interface ResolvedEnds {
  source: Int32Array;
  target: Int32Array;
}

/** Resolves the addresses and names in one site's files to devices, and adds those that the inventory lacks. */
export function resolveSite(
  tables: AlertTable[],
  site: string,
  inventoryIndex: InventoryIndex,
  directory: DeviceDirectory,
): ResolvedEnds[] {
  const usages = tables.map(computeEndUsage);
  const labelled = tables.flatMap(({ ends }, i) =>
    [...ends.labelled].flatMap(([end, label]) =>
      usages[i][end] && !label.account ? [{ ...label, reports: usages[i][end] >= REPORTS }] : [],
    ),
  );
  const named = labelled.flatMap(({ name, ...rest }) => (name ? [{ name, ...rest }] : []));
  const unify = createHostNameUnifier(named.map(({ name }) => toHostNameKey(name)));
  const sightings = new Map(
    [...groupBy(named, ({ name }) => unify(toHostNameKey(name)))].map(([key, seen]) => [
      key,
      {
        spelling: seen.map(({ name }) => name).sort((a, b) => a.length - b.length || compareText(a, b))[0],
        addresses: [...new Set(seen.flatMap(({ address }) => address ?? []))],
        reports: seen.some(({ reports }) => reports),
      },
    ]),
  );
  const namesAt = new Map<string, Set<string>>();
  for (const { name, address } of named)
    if (address) getOrCreate(namesAt, address, () => new Set()).add(unify(toHostNameKey(name)));

  const findListedByName = (name: string): number | undefined =>
    inventoryIndex.findByName(toHostNameKey(name), !unify(toHostNameKey(name)).includes('.'));
  // An alert that gives a listed device's name beside an unlisted address shows whose address that is.
  const learned = new Map<string | number, number | undefined>();
  for (const { name, address } of named) {
    if (address && namesAt.get(address)?.size === 1 && findListedByName(name) !== undefined)
      learned.set(toAddressKey(address), findListedByName(name));
  }

  function resolveAddress(address: string | number): number {
    const holders = inventoryIndex.findByAddress(address);
    if (holders.length === 1) return holders[0];
    const subnet = inventoryIndex.findSubnet(address);
    const isLeased = inventoryIndex.findLeases(address) !== undefined;
    const known = holders.length || subnet?.shared || isLeased ? undefined : learned.get(address);
    if (known !== undefined) return known;

    const scope = typeof address === 'number' ? getIpv4Scope(address) : getAddressScope(address);
    const nearby = scope === 'private' && (!inventoryIndex.knowsAddresses || inventoryIndex.hasNeighbour(address));
    const isInside = holders.length > 0 || subnet !== undefined || isLeased || nearby;
    return directory.add(
      address,
      site,
      choosePlace(scope, isInside),
      holders.length ? { ...subnet, ...SHARED } : subnet,
    );
  }

  /** Nothing if the address decides. */
  function resolveName({ name, address, account }: LabelledEnd): number | undefined {
    if (account) return directory.addAccount(account, site);
    if (!name) return undefined;
    if (name === NO_DEVICE) return directory.add(name, site, NOWHERE);
    const seen = sightings.get(unify(toHostNameKey(name)));
    if (!seen) return undefined;
    const listed = findListedByName(name);
    if (address) {
      const key = toAddressKey(address);
      // A name that several listed addresses give is an agent's, not a host's.
      const isAgents = seen.addresses.length > 1 && inventoryIndex.findByAddress(key).length === 1;
      if (listed !== undefined)
        return isAgents && !directory.facts(inventoryIndex.findByAddress(key)[0]).shared ? undefined : listed;
      if (!inventoryIndex.findSubnet(key)?.shared) return undefined;
    } else if (listed !== undefined) return listed;

    const [only] = seen.addresses;
    const isSole =
      seen.addresses.length === 1 &&
      namesAt.get(only)?.size === 1 &&
      !inventoryIndex.findSubnet(toAddressKey(only))?.shared;
    if (isSole) return resolveAddress(toAddressKey(only));
    const isDomain = !seen.reports && INTERNET_NAME.test(toHostNameKey(seen.spelling));
    return directory.add(seen.spelling, site, isDomain ? PUBLIC : UNLISTED);
  }

  return tables.map(({ ends, columns, count }, i) => {
    const deviceByEnd = new Int32Array(ends.ipv4.length);
    const leased = new Map<number, (Lease & { device: number })[]>();
    const getAddress = (end: number): string | number => {
      const address = ends.labelled.get(end)?.address;
      return address ? toAddressKey(address) : ends.ipv4[end];
    };
    for (let end = 0; end < deviceByEnd.length; end++) {
      if (!usages[i][end]) continue;
      const label = ends.labelled.get(end);
      const device = label && resolveName(label);
      const leases = device === undefined && inventoryIndex.findLeases(getAddress(end));
      if (leases) leased.set(end, leases);
      deviceByEnd[end] = leases ? NONE : (device ?? resolveAddress(getAddress(end)));
    }

    const findLeaseHolder = (end: number, time: number): number => {
      const leases = leased.get(end) ?? [];
      const next = lowerBound(leases.length, (at) => leases[at].start, time + 0.001);
      return next > 0 && leases[next - 1].end >= time ? leases[next - 1].device : resolveAddress(getAddress(end));
    };
    const findDevice = (end: number, row: number): number =>
      deviceByEnd[end] === NONE ? findLeaseHolder(end, columns.time[row]) : deviceByEnd[end];
    const source = new Int32Array(count);
    const target = new Int32Array(count);
    for (let row = 0; row < count; row++) {
      target[row] = findDevice(columns.target[row], row);
      const from = columns.source[row] === NONE ? NONE : findDevice(columns.source[row], row);
      source[row] = from === target[row] ? NONE : from;
    }
    return { source, target };
  });
}

function choosePlace(scope: ReturnType<typeof getAddressScope>, isInside: boolean): number {
  if (scope === 'broadcast') return NOWHERE;
  if (isInside) return UNLISTED;
  return scope === 'private' ? PRIVATE : PUBLIC;
}

function computeEndUsage({ ends, columns: { source, target }, count }: AlertTable): Uint8Array {
  const usage = new Uint8Array(ends.ipv4.length);
  for (let row = 0; row < count; row++) {
    if (source[row] === NONE) usage[target[row]] |= REPORTS;
    else {
      usage[source[row]] |= USED;
      usage[target[row]] |= USED;
    }
  }
  return usage;
}
