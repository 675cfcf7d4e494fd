import { DMZ_LEVEL, levelOfDevice, OUTSIDE_LEVEL } from '../../catalog/device-classes';
import { parseIpv4 } from '../../model/address';
import { entryOf, groupBy } from '../../table/groups';
import { best } from '../../table/order';
import type { AnalysisContext } from '../context';
import { LISTED, PUBLIC } from '../devices/directory';
import { cellOf, contrastOf } from '../matrix';

interface Position {
  /** Devices of one network can reach each other. Without one, a device is linked only by what its alerts share. */
  network?: string;
  zone?: string;
  level?: number;
  /** How many listed devices have its type. A false alarm falls on any of them, and an attacker picks one. */
  alike: number;
}

/** What the inventory and the other alerts say of the way from one device to another. */
export class Routes {
  private readonly positions = new Map<number, Position>();
  private readonly reached = new Map<number, Set<string | number>>();
  private readonly waysIn = new Map<number, number>();
  private readonly entryThreats: number[];
  private readonly hasDmz: boolean;
  private readonly byType: Map<string | undefined, unknown[]>;

  constructor(private readonly context: AnalysisContext) {
    const { directory, classifications } = context;
    this.hasDmz = directory.listed.some((device) => levelOfDevice(device) === DMZ_LEVEL);
    this.byType = groupBy(
      directory.listed.filter(({ type }) => type),
      ({ type }) => type,
    );
    this.entryThreats = [...classifications.keys()].filter((threat) => classifications[threat].effect === 'entry');
  }

  position(device: number): Position {
    // Not `entryOf`, whose closure would be made for each of several questions about every pair of steps.
    return this.positions.get(device) ?? this.locate(device);
  }

  isSameZone(source: number, target: number): boolean {
    const { zone } = this.position(target);
    return zone !== undefined && zone === this.position(source).zone;
  }

  /** How many Purdue levels the target lies below the source. */
  descent(source: number, target: number): number {
    const from = this.position(source).level;
    const to = this.position(target).level;
    return from === undefined || to === undefined ? 0 : from - to;
  }

  skipsDmz(source: number, target: number): boolean {
    if (!this.hasDmz) return false;
    const from = this.position(source).level ?? DMZ_LEVEL;
    const to = this.position(target).level ?? DMZ_LEVEL;
    return (from - DMZ_LEVEL) * (to - DMZ_LEVEL) < 0;
  }

  /** Whether alerts at any time show the source logging in to or attacking the target, or another zone that holds it. */
  isKnownPath(source: number, target: number): boolean {
    const { bursts, classifications, byActor } = this.context;
    const reached = entryOf(this.reached, source, () => {
      const found = new Set<string | number>();
      for (const burst of byActor.of(source)) {
        const other = bursts.target[burst];
        if (other === source || classifications[bursts.threat[burst]].effect !== 'entry') continue;
        found.add(other);
        if (!this.isSameZone(source, other)) found.add(this.position(other).zone ?? other);
      }
      return found;
    });
    return reached.has(target) || reached.has(this.position(target).zone ?? target);
  }

  /** How the matrix rates the best way into the device, against an ordinary cell. */
  rateWayIn(device: number): number {
    const { matrix } = this.context;
    const rate = (threat: number): number => contrastOf(matrix, cellOf(matrix, threat, device));
    return entryOf(this.waysIn, matrix.columnOf[device], () => {
      const threat = best(this.entryThreats, rate);
      return threat === undefined ? 0 : rate(threat);
    });
  }

  private locate(device: number): Position {
    const { directory } = this.context;
    const facts = directory.facts(device);
    const label = directory.listed.at(device)?.addresses.at(0) ?? directory.label(device);
    const octets = parseIpv4(label) === undefined ? undefined : label.split('.');
    const domain = octets ? octets.slice(0, 2).join('.') : /\.(.+)/.exec(label)?.[1];
    const network = directory.places[device] === LISTED ? 'inventory' : domain;
    const position = {
      network: network && directory.isInside(device) ? `${network} ${directory.site(device)}` : undefined,
      // Without an inventory, a /24 stands in for the zone.
      zone: facts.zone ?? octets?.slice(0, 3).join('.'),
      level: directory.places[device] === PUBLIC ? OUTSIDE_LEVEL : levelOfDevice(facts),
      alike: this.byType.get(facts.type)?.length ?? 1,
    };
    this.positions.set(device, position);
    return position;
  }
}
