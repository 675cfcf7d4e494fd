import { isMac, parseIpv4, parseIpv6, parseNetwork } from '../../model/address';
import type { Device, Lease, Subnet } from '../../model/inventory';
import { getOrCreate } from '../../table/groups';
import { toHostNameKey, toShortHostName } from './host-names';

/** Looks addresses and names up in the inventory, as the sensors of one site see it. */
export class InventoryIndex {
  private readonly byAddress = new Map<string | number, number[]>();
  private readonly byName = new Map<string, number[]>();
  private readonly byShortName = new Map<string, number[]>();
  private readonly leases = new Map<string | number, (Lease & { device: number })[]>();
  private readonly ipv4Subnets = new SubnetTable<number>((ip, bits) => (bits === 0 ? 0 : ip >>> (32 - bits)));
  private readonly ipv6Subnets = new SubnetTable<bigint>((ip, bits) => ip >> BigInt(128 - bits));
  private readonly neighbourhoods = new Set<number>();
  readonly visibleDevices: Device[];
  /** The inventory has addresses, so it can say what is inside. */
  readonly knowsAddresses: boolean;

  constructor(
    private readonly devices: Device[],
    subnets: Subnet[],
    site: string,
  ) {
    // Alerts that name no site may be from any, and are matched where that leaves no doubt.
    const isVisible = (item: { site: string }): boolean => item.site === site || site === '';
    const addToIndex = <K>(map: Map<K, number[]>, key: K, device: number): void => {
      const holders = getOrCreate(map, key, () => []);
      if (holders.at(-1) !== device) holders.push(device);
    };
    this.visibleDevices = devices.filter(isVisible);
    devices.forEach((device, id) => {
      if (!isVisible(device)) return;
      for (const address of device.addresses) addToIndex(this.byAddress, toAddressKey(address), id);
      for (const key of device.names.map(toHostNameKey)) addToIndex(this.byName, key, id);
      for (const key of device.names.map(toHostNameKey)) addToIndex(this.byShortName, toShortHostName(key), id);
      for (const lease of device.leases ?? [])
        getOrCreate(this.leases, toAddressKey(lease.address), () => []).push({ ...lease, device: id });
    });
    for (const leases of this.leases.values()) leases.sort((a, b) => a.start - b.start);

    for (const subnet of subnets.filter(isVisible)) {
      const network = parseNetwork(subnet.network);
      if (!network) continue;
      const ipv4 = parseIpv4(network.address);
      if (ipv4 === undefined) this.ipv6Subnets.add(parseIpv6(network.address) ?? 0n, network.bits, subnet);
      else this.ipv4Subnets.add(ipv4, network.bits, subnet);
    }

    const addresses = [...this.byAddress.keys(), ...this.leases.keys()];
    for (const address of addresses) if (typeof address === 'number') this.neighbourhoods.add(address >>> 8);
    this.knowsAddresses = subnets.length > 0 || addresses.some((key) => typeof key === 'number' || !isMac(key));
  }

  findByAddress(address: string | number): readonly number[] {
    return this.byAddress.get(address) ?? NO_DEVICES;
  }

  findLeases(address: string | number): (Lease & { device: number })[] | undefined {
    return this.leases.get(address);
  }

  /** The one device with this name. `inOneDomain` says that no other domain in the alerts has this short name. */
  findByName(key: string, inOneDomain: boolean): number | undefined {
    const exact = this.byName.get(key);
    if (exact) return exact.length === 1 ? exact[0] : undefined;
    const holders = this.byShortName.get(toShortHostName(key));
    if (holders?.length !== 1) return undefined;
    const inOtherDomain = this.devices[holders[0]].names.some((name) => name.includes('.'));
    return !key.includes('.') || (inOneDomain && !inOtherDomain) ? holders[0] : undefined;
  }

  findSubnet(address: string | number): Subnet | undefined {
    if (typeof address === 'number') return this.ipv4Subnets.find(address);
    const ipv6 = this.ipv6Subnets.isEmpty ? undefined : parseIpv6(address);
    return ipv6 === undefined ? undefined : this.ipv6Subnets.find(ipv6);
  }

  /** A listed device is in the same /24. */
  hasNeighbour(address: string | number): boolean {
    return typeof address === 'number' && this.neighbourhoods.has(address >>> 8);
  }
}

const NO_DEVICES: readonly number[] = [];

/** IPv4 as its number, other addresses as their text. */
export const toAddressKey = (address: string): string | number => parseIpv4(address) ?? address;

/** Finds the narrowest subnet around an address, with one look-up for each prefix length. */
class SubnetTable<Ip> {
  /** The longest prefixes first. */
  private readonly levels: { bits: number; subnets: Map<Ip, Subnet> }[] = [];

  constructor(private readonly takePrefix: (ip: Ip, bits: number) => Ip) {}

  get isEmpty(): boolean {
    return !this.levels.length;
  }

  /** Of two rows for one subnet, the first counts. */
  add(ip: Ip, bits: number, subnet: Subnet): void {
    let level = this.levels.find((other) => other.bits === bits);
    if (!level) {
      level = { bits, subnets: new Map() };
      this.levels.push(level);
      this.levels.sort((a, b) => b.bits - a.bits);
    }
    getOrCreate(level.subnets, this.takePrefix(ip, bits), () => subnet);
  }

  find(ip: Ip): Subnet | undefined {
    for (const { bits, subnets } of this.levels) {
      const subnet = subnets.get(this.takePrefix(ip, bits));
      if (subnet) return subnet;
    }
    return undefined;
  }
}
