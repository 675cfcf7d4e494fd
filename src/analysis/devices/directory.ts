import { formatIpv4, parseIpv4 } from '../../model/address';
import { getDeviceName, type Device, type DeviceFacts } from '../../model/inventory';
import { NONE, resizeColumn } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';

/**
 * Where a device stands. `UNLISTED` is inside but missing from the inventory; `PRIVATE` has a private address in a
 * range that the inventory does not cover; `NOWHERE` is a broadcast address, or no device at all.
 */
export const LISTED = 0;
export const UNLISTED = 1;
export const PRIVATE = 2;
export const PUBLIC = 3;
export const NOWHERE = 4;

const NO_FACTS: DeviceFacts = {};

/** Every device of a case by number: the inventory's first, then those that only alerts name. */
export class DeviceDirectory {
  places: Uint8Array;
  private readonly names: string[];
  private readonly unlisted = new TupleIndex();
  private unlistedCount = 0;
  private readonly textIds = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly accounts = new Set<number>();
  private readonly extraFacts = new Map<number, DeviceFacts>();

  constructor(
    readonly listed: Device[],
    /** The sites that alerts come from. */
    readonly sites: string[],
  ) {
    this.places = new Uint8Array(listed.length + 256);
    const namesakes = groupBy(listed, getDeviceName);
    this.names = listed.map((device) => {
      const name = getDeviceName(device);
      const others = namesakes.get(name) ?? [];
      return others.length > 1
        ? `${name} (${device.site || (device.addresses.at(0) ?? others.indexOf(device) + 1)})`
        : name;
    });
  }

  get count(): number {
    return this.listed.length + this.unlistedCount;
  }

  /** A directory that can gain devices while this one keeps its count. They share their tables, so only the newest may grow. */
  fork(): DeviceDirectory {
    return Object.assign(Object.create(DeviceDirectory.prototype) as DeviceDirectory, this);
  }

  /** The number of a device that is not in the inventory. A public address is the same at every site. */
  add(label: string | number, site: string, place: number, facts?: DeviceFacts): number {
    const isText = typeof label === 'string';
    const key = isText ? getOrCreate(this.textIds, label, () => this.texts.push(label) - 1) : label;
    const id =
      this.listed.length + this.unlisted.add(key, Number(isText), place >= PUBLIC ? NONE : this.sites.indexOf(site));
    if (id < this.count) return id;
    this.unlistedCount++;
    if (id === this.places.length) this.places = resizeColumn(this.places, 2 * id);
    this.places[id] = place;
    if (facts) this.extraFacts.set(id, facts);
    return id;
  }

  /** An account or a mailbox, as the end of an alert that names no device. */
  addAccount(name: string, site: string): number {
    const id = this.add(name, site, UNLISTED);
    this.accounts.add(id);
    return id;
  }

  /** The devices outside the inventory that have this name or address, at this site or, if it is empty, at any. */
  findUnlisted(label: string, site: string): number[] {
    const ipv4 = parseIpv4(label);
    const key = ipv4 ?? this.textIds.get(label);
    if (key === undefined) return [];
    const sites = [NONE, ...this.sites.keys()].filter((index) => !site || [site, ''].includes(this.sites[index] ?? ''));
    const ids = sites.map((index) => this.unlisted.find(key, Number(ipv4 === undefined), index));
    return ids.filter((id) => id !== NONE && id < this.unlistedCount).map((id) => this.listed.length + id);
  }

  isInside(device: number): boolean {
    return this.places[device] <= UNLISTED;
  }

  isAccount(device: number): boolean {
    return this.accounts.has(device);
  }

  /** A machine of the site, which an attacker can hold. */
  isDevice(device: number): boolean {
    return this.isInside(device) && !this.isAccount(device);
  }

  /** Unique in the case: it names the site where two have the same name or address. */
  name(device: number): string {
    if (device < this.listed.length) return this.names[device];
    const site = this.sites.length > 1 && this.site(device);
    return site ? `${this.label(device)} (${site})` : this.label(device);
  }

  /** The name or address alone. */
  label(device: number): string {
    if (device < this.listed.length) return getDeviceName(this.listed[device]);
    const ipv4 = this.getUnlistedIpv4(device);
    return ipv4 === undefined ? this.texts[this.unlisted.getElement(device - this.listed.length, 0)] : formatIpv4(ipv4);
  }

  getUnlistedIpv4(device: number): number | undefined {
    const id = device - this.listed.length;
    return id < 0 || this.unlisted.getElement(id, 1) ? undefined : this.unlisted.getElement(id, 0) >>> 0;
  }

  site(device: number): string {
    if (device < this.listed.length) return this.listed[device].site;
    return this.sites[this.unlisted.getElement(device - this.listed.length, 2)] ?? '';
  }

  facts(device: number): DeviceFacts {
    return device < this.listed.length ? this.listed[device] : (this.extraFacts.get(device) ?? NO_FACTS);
  }
}
