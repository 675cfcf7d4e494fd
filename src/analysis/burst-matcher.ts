import { isMac } from '../model/address';
import type { DeviceRef } from '../model/device-ref';
import type { StepMatch, Rule } from '../model/triage';
import { findIndexes, NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { distinct } from '../table/sets';
import { BurstIndex } from './burst-index';
import { toHostNameKey } from './devices/host-names';
import { toThreatKey, type FoldedAlerts } from './fold';

/** Finds the bursts that journal entries refer to. They refer by content, so they outlive any one analysis. */
export class BurstMatcher {
  private readonly byTarget: BurstIndex;
  private readonly byThreat: BurstIndex;
  private readonly threatIds: Map<string, number>;
  private readonly found = new WeakMap<StepMatch, Uint32Array>();
  // Every verdict looks up all compromised hosts again, and a worm makes thousands of those.
  private readonly refs = new Map<number, DeviceRef>();
  private readonly devicesByIds = new WeakMap<DeviceRef['ids'], { site: string; devices: number[] }>();
  private aliases?: Map<string, number[]>;

  constructor(
    private readonly folded: FoldedAlerts,
    private readonly findAlerts: (match: StepMatch) => Uint32Array,
  ) {
    const { bursts, directory, threats } = folded;
    this.byTarget = new BurstIndex(bursts, bursts.target, directory.count);
    this.byThreat = new BurstIndex(bursts, bursts.threat, threats.length);
    this.threatIds = new Map(threats.map(({ name }, threat) => [toThreatKey(name), threat]));
  }

  toDeviceRef(device: number): DeviceRef {
    return getOrCreate(this.refs, device, () => this.createDeviceRef(device));
  }

  private createDeviceRef(device: number): DeviceRef {
    const { directory } = this.folded;
    const { names = [], addresses = [] } = directory.listed.at(device) ?? {};
    // A router's MAC stands on every packet that it forwards.
    return {
      site: directory.site(device),
      ids: distinct([directory.label(device), ...names, ...addresses.filter((address) => !isMac(address))]),
    };
  }

  findDevices({ site, ids }: DeviceRef): number[] {
    const known = this.devicesByIds.get(ids);
    if (known?.site === site) return known.devices;
    const { directory } = this.folded;
    const listed = ids.map((id) =>
      this.findListedDevices(id).filter((device) => !site || [site, ''].includes(directory.site(device))),
    );
    const devices = listed.find(({ length }) => length === 1) ?? ids.flatMap((id) => directory.findUnlisted(id, site));
    this.devicesByIds.set(ids, { site, devices });
    return devices;
  }

  /** The bursts that hold any of a match's alerts. They may hold others too. */
  findBursts(match: StepMatch): Uint32Array {
    const { burstByAlert } = this.folded;
    const known = this.found.get(match);
    if (known) return known;
    const all = this.findAlerts(match).map((alert) => burstByAlert[alert]);
    const bursts = all.length > 1 ? Uint32Array.from(new Set(all)) : all;
    this.found.set(match, bursts);
    return bursts;
  }

  /** Before its conditions are tested. What runs on past a rule's end, or a maintenance window's, is not covered by it. */
  findBurstsByRule({ threat: name, source, target, start, end }: Rule): Uint32Array {
    const { bursts } = this.folded;
    const threat = name === undefined ? undefined : this.findThreat(name);
    if (threat === NONE) return new Uint32Array();
    let sources: number[] | undefined;
    if (source !== undefined) sources = source ? this.findDevices(source) : [NONE];
    const fits = (burst: number): boolean =>
      bursts.start[burst] >= start &&
      bursts.end[burst] <= end &&
      (threat === undefined || bursts.threat[burst] === threat) &&
      (!sources || sources.includes(bursts.source[burst]));

    if (!target)
      return threat === undefined
        ? findIndexes(bursts.count, fits)
        : this.byThreat.find(threat, start, end).filter(fits);
    const pools = this.findDevices(target).map((device) => this.byTarget.find(device, start, end));
    return Uint32Array.from(pools.flatMap((pool) => [...pool.filter(fits)]));
  }

  findBurstsByThreat(name: string): Uint32Array {
    const threat = this.findThreat(name);
    return threat === NONE ? new Uint32Array() : this.byThreat.find(threat);
  }

  /** Whether a device is this one, at whatever site. */
  isSameDevice(device: number, ref?: DeviceRef | null): boolean {
    if (!ref || device === NONE) return !ref && device === NONE;
    const ids = new Set(ref.ids.map(toHostNameKey));
    return this.toDeviceRef(device).ids.some((id) => ids.has(toHostNameKey(id)));
  }

  private findThreat(name: string): number {
    return this.threatIds.get(toThreatKey(name)) ?? NONE;
  }

  private findListedDevices(id: string): number[] {
    if (!this.aliases) {
      const aliases = (this.aliases = new Map<string, number[]>());
      this.folded.directory.listed.forEach(({ names, addresses }, device) => {
        for (const alias of distinct([...names, ...addresses].map(toHostNameKey)))
          getOrCreate(aliases, alias, () => []).push(device);
      });
    }
    return this.aliases.get(toHostNameKey(id)) ?? [];
  }
}
