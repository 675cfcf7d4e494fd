import { DMZ_LEVEL, getPurdueLevel, OUTSIDE_LEVEL } from '../../catalog/device-classes';
import { parseIpv4 } from '../../model/address';
import { getOrCreate } from '../../table/groups';
import { maxBy } from '../../table/order';
import { memoizeByMatrix, type AnalysisContext } from '../context';
import { LISTED, PUBLIC } from '../devices/directory';
import { getCellIndex, computeCellContrast } from '../matrix';

interface NetworkPosition {
  /** Devices of one network can reach each other. Without one, a device is linked only by what its alerts share. */
  network?: number;
  zone?: string;
  zoneId?: number;
  level?: number;
}

/** What the inventory and the other alerts say of the way from one device to another. */
export class NetworkRoutes {
  private readonly positions: (NetworkPosition | undefined)[];
  private readonly reached = new Map<number, Set<number>>();
  /** Numbers are quicker to look up than names. These count down from -1, so that none is a device's. */
  private readonly idByName = new Map<string, number>();
  private readonly waysIn = new Map<number, number>();
  private readonly entryThreats: number[];
  private readonly hasDmz: boolean;

  constructor(private readonly context: AnalysisContext) {
    const { directory, classifications } = context;
    this.positions = new Array<NetworkPosition>(directory.count);
    this.hasDmz = directory.listed.some((device) => getPurdueLevel(device) === DMZ_LEVEL);
    this.entryThreats = [...classifications.keys()].filter((threat) => classifications[threat].effect === 'entry');
  }

  getPosition(device: number): NetworkPosition {
    return (this.positions[device] ??= this.computePosition(device));
  }

  isSameZone(source: number, target: number): boolean {
    const { zoneId } = this.getPosition(target);
    return zoneId !== undefined && zoneId === this.getPosition(source).zoneId;
  }

  /** How many Purdue levels the target lies below the source. */
  countLevelsDown(source: number, target: number): number {
    const from = this.getPosition(source).level;
    const to = this.getPosition(target).level;
    return from === undefined || to === undefined ? 0 : from - to;
  }

  skipsDmz(source: number, target: number): boolean {
    if (!this.hasDmz) return false;
    const from = this.getPosition(source).level ?? DMZ_LEVEL;
    const to = this.getPosition(target).level ?? DMZ_LEVEL;
    return (from - DMZ_LEVEL) * (to - DMZ_LEVEL) < 0;
  }

  /** Whether alerts at any time show the source logging in to or attacking the target, or another zone that holds it. */
  isKnownPath(source: number, target: number): boolean {
    const reached = this.reached.get(source) ?? this.findReached(source);
    return reached.has(target) || reached.has(this.getPosition(target).zoneId ?? target);
  }

  /** How the matrix rates the best way into the device, against an ordinary cell. */
  rateWayIn(device: number): number {
    const { matrix } = this.context;
    const rate = (threat: number): number => computeCellContrast(matrix, getCellIndex(matrix, threat, device));
    return getOrCreate(this.waysIn, matrix.columnByDevice[device], () => {
      const threat = maxBy(this.entryThreats, rate);
      return threat === undefined ? 0 : rate(threat);
    });
  }

  /** The devices that the source has entered, and their zones. */
  private findReached(source: number): Set<number> {
    const { bursts, classifications, byActor } = this.context;
    const reached = new Set<number>();
    for (const burst of byActor.find(source)) {
      if (classifications[bursts.threat[burst]].effect !== 'entry') continue;
      const other = bursts.target[burst];
      if (other === source) continue;
      reached.add(other);
      if (!this.isSameZone(source, other)) reached.add(this.getPosition(other).zoneId ?? other);
    }
    this.reached.set(source, reached);
    return reached;
  }

  private computePosition(device: number): NetworkPosition {
    const { directory } = this.context;
    const facts = directory.facts(device);
    const label = directory.listed.at(device)?.addresses.at(0) ?? directory.label(device);
    const octets = parseIpv4(label) === undefined ? undefined : label.split('.');
    const domain = octets ? octets.slice(0, 2).join('.') : /\.(.+)/.exec(label)?.[1];
    const network = directory.places[device] === LISTED ? 'inventory' : domain;
    // Without an inventory, a /24 stands in for the zone.
    const zone = facts.zone ?? octets?.slice(0, 3).join('.');
    const getId = (name: string): number => getOrCreate(this.idByName, name, () => -1 - this.idByName.size);
    return {
      network: network && directory.isInside(device) ? getId(`${network} ${directory.site(device)}`) : undefined,
      zone,
      zoneId: zone === undefined ? undefined : getId(zone),
      level: directory.places[device] === PUBLIC ? OUTSIDE_LEVEL : getPurdueLevel(facts),
    };
  }
}

export const getRoutes = memoizeByMatrix((context) => new NetworkRoutes(context));
