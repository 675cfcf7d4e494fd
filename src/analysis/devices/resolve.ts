import { getAddressScope, getIpv4Scope } from '../../model/address';
import { NO_DEVICE, type AlertTable, type LabelledEnd } from '../../model/alerts';
import type { Lease } from '../../model/inventory';
import { lowerBound, NONE } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import { NOWHERE, PRIVATE, PUBLIC, UNLISTED, type DeviceDirectory } from './directory';
import { isInternetName } from './domain-owners';
import { toHostNameKey, createHostNameUnifier } from './host-names';
import { toAddressKey, type InventoryIndex } from './inventory-index';
import { createOwnNameTest, isPrivate } from './own-names';

/** The devices at the two ends of each of one file's alerts. */
export interface ResolvedEnds {
  source: Int32Array;
  target: Int32Array;
}

interface NamedEnd {
  name: string;
  address?: string;
  /** It raises alerts about itself. */
  reports: boolean;
  /** It is the source of an alert. */
  acts?: boolean;
}

/** What all the ends with one name say of it. */
const summariseName = (seen: NamedEnd[]) => ({
  spelling: seen.map(({ name }) => name).sort((a, b) => a.length - b.length || compareText(a, b))[0],
  addresses: distinct(seen.flatMap(({ address }) => address ?? [])),
  reports: seen.some(({ reports }) => reports),
});

/** Resolves the addresses and names of one site to devices, by its inventory and by what its files say of their names. */
export class SiteResolver {
  private readonly toNameKey: (name: string) => string;
  private readonly names = new Map<string, ReturnType<typeof summariseName>>();
  private readonly namesAt = new Map<string, Set<string>>();
  /** An alert that gives a listed device's name beside an unlisted address shows whose address that is. */
  private readonly learned = new Map<string | number, number>();
  private readonly isOwnName: (key: string) => boolean;

  constructor(
    tables: AlertTable[],
    private readonly site: string,
    private readonly inventory: InventoryIndex,
  ) {
    const named = tables.flatMap(listNamedEnds);
    // A target's private address may be a proxy's or a sinkhole's.
    const own = named.filter(({ reports, acts, address }) => reports || (acts && address && isPrivate(address)));
    this.isOwnName = createOwnNameTest(
      own.map(({ name }) => name),
      inventory.visibleDevices,
    );
    const unify = createHostNameUnifier(named.map(({ name }) => toHostNameKey(name)));
    this.toNameKey = (name) => unify(toHostNameKey(name));
    for (const [key, seen] of groupBy(named, ({ name }) => this.toNameKey(name))) {
      this.names.set(key, summariseName(seen));
      for (const { address } of seen) if (address) getOrCreate(this.namesAt, address, () => new Set()).add(key);
    }
    for (const { name, address } of named) {
      const listed = address && this.namesAt.get(address)?.size === 1 ? this.findListed(name) : undefined;
      if (address && listed !== undefined) this.learned.set(toAddressKey(address), listed);
    }
  }

  /** Adds to the directory the devices that it lacks. The file may be one that came later. */
  resolveFile({ ends, columns, count }: AlertTable, directory: DeviceDirectory): ResolvedEnds {
    const deviceByEnd = new Int32Array(ends.ipv4.length).fill(NONE);
    const leased = new Map<number, { address: string | number; leases: (Lease & { device: number })[] }>();
    const resolveEnd = (end: number, time: number): number => {
      let holders = leased.get(end);
      if (!holders) {
        const label = ends.labelled.get(end);
        const address = label?.address ? toAddressKey(label.address) : ends.ipv4[end];
        const named = label && this.resolveName(label, directory);
        const leases = named === undefined && this.inventory.findLeases(address);
        if (!leases) return (deviceByEnd[end] = named ?? this.resolveAddress(address, directory));
        leased.set(end, (holders = { address, leases }));
      }
      const { address, leases } = holders;
      const next = lowerBound(leases.length, (at) => leases[at].start, time + 0.001);
      return next && leases[next - 1].end >= time ? leases[next - 1].device : this.resolveAddress(address, directory);
    };
    const findDevice = (end: number, row: number): number =>
      deviceByEnd[end] === NONE ? resolveEnd(end, columns.time[row]) : deviceByEnd[end];
    const source = new Int32Array(count);
    const target = new Int32Array(count);
    for (let row = 0; row < count; row++) {
      target[row] = findDevice(columns.target[row], row);
      const from = columns.source[row] === NONE ? NONE : findDevice(columns.source[row], row);
      source[row] = from === target[row] ? NONE : from;
    }
    return { source, target };
  }

  private findListed(name: string): number | undefined {
    return this.inventory.findByName(toHostNameKey(name), !this.toNameKey(name).includes('.'));
  }

  private resolveAddress(address: string | number, directory: DeviceDirectory): number {
    const { inventory } = this;
    const holders = inventory.findByAddress(address);
    if (holders.length === 1) return holders[0];
    const subnet = inventory.findSubnet(address);
    const isLeased = inventory.findLeases(address) !== undefined;
    const known = holders.length || subnet?.shared || isLeased ? undefined : this.learned.get(address);
    if (known !== undefined) return known;

    const scope = typeof address === 'number' ? getIpv4Scope(address) : getAddressScope(address);
    const nearby = scope === 'private' && (!inventory.knowsAddresses || inventory.hasNeighbour(address));
    const place = choosePlace(scope, holders.length > 0 || subnet !== undefined || isLeased || nearby);
    return directory.add(address, this.site, place, holders.length ? { ...subnet, shared: true } : subnet);
  }

  /** Nothing if the address decides. */
  private resolveName({ name, address, account }: LabelledEnd, directory: DeviceDirectory): number | undefined {
    const { inventory, site } = this;
    if (account) return directory.addAccount(account, site);
    if (!name) return undefined;
    if (name === NO_DEVICE) return directory.add(name, site, NOWHERE);
    const seen = this.names.get(this.toNameKey(name)) ?? summariseName([{ name, address, reports: false }]);
    const listed = this.findListed(name);
    if (address) {
      const holders = inventory.findByAddress(toAddressKey(address));
      // A name that several listed addresses give is an agent's, not a host's.
      const isAgents = seen.addresses.length > 1 && holders.length === 1 && !directory.facts(holders[0]).shared;
      if (listed !== undefined) return isAgents ? undefined : listed;
      if (!inventory.findSubnet(toAddressKey(address))?.shared) return undefined;
    } else if (listed !== undefined) return listed;

    const [only] = seen.addresses;
    const isSole = seen.addresses.length === 1 && this.namesAt.get(only)?.size === 1;
    if (isSole && !inventory.findSubnet(toAddressKey(only))?.shared)
      return this.resolveAddress(toAddressKey(only), directory);
    const key = toHostNameKey(seen.spelling);
    const isItsOwn = (other: string): boolean => isPrivate(other) && this.namesAt.get(other)?.size === 1;
    const isOwn = seen.reports || this.isOwnName(key) || (seen.addresses.length > 0 && seen.addresses.every(isItsOwn));
    return directory.add(seen.spelling, site, !isOwn && isInternetName(key) ? PUBLIC : UNLISTED);
  }
}

function choosePlace(scope: ReturnType<typeof getAddressScope>, isInside: boolean): number {
  if (scope === 'broadcast') return NOWHERE;
  if (isInside) return UNLISTED;
  return scope === 'private' ? PRIVATE : PUBLIC;
}

/** Bits for an end: it is a target on the network, it is a source, and it raises alerts about itself. */
const TARGET = 1;
const SOURCE = 2;
const REPORTS = 4;

function listNamedEnds({ ends, columns: { source, target }, count }: AlertTable): NamedEnd[] {
  if (!ends.labelled.size) return [];
  const usage = new Uint8Array(ends.ipv4.length);
  for (let row = 0; row < count; row++) {
    usage[target[row]] |= source[row] === NONE ? REPORTS : TARGET;
    if (source[row] !== NONE) usage[source[row]] |= SOURCE;
  }
  return [...ends.labelled].flatMap(([end, { name, address, account }]) =>
    name && !account && usage[end]
      ? [{ name, address, reports: usage[end] >= REPORTS, acts: (usage[end] & SOURCE) > 0 }]
      : [],
  );
}
