// Stage 2: how habitual a burst is on its pair of devices, for its actor, and anywhere.
import type { Meaning } from '../catalog/meaning';
import type { Bursts } from '../model/bursts';
import { DAY, HOUR, MINUTE, type Period } from '../model/time';
import { indexesWhere, NONE } from '../table/columns';
import { TupleIndex } from '../table/tuple-index';
import { captureOf } from './capture';
import { PUBLIC, type Directory } from './devices/directory';
import { Occasions } from './occasions';
import { arrivalsOf, type Coverage } from './sensors';

const ENOUGH_BURSTS = 60;
/** A burst of fewer alerts is never a surge. */
export const SURGE_FROM = 10;

/** How often the same has happened at other times. */
export interface Habit {
  /** Other occasions with this threat and these ends. */
  pair: number;
  /** Further occasions with this threat from this actor, on other targets. */
  actor: number;
  /** The share of the capture in which other actors show this threat. */
  anywhere: number;
  /** The share of the other active inside devices that show it. */
  peers: number;
  /** It recurs, but began only after a long quiet, so it is new and not a habit. */
  isNew: boolean;
  /** It comes back at the same time of day. */
  isDaily: boolean;
  /** Its number of alerts, against the mean of the other bursts of this threat. */
  surge: number;
}

export class Habits {
  readonly capture: Period;
  /** The length of one occasion. It shrinks with the capture, so that 20 minutes can show a habit too. */
  readonly slot: number;
  /** The device that acts in each burst. */
  readonly actorOf: Int32Array;
  private readonly bursts: Bursts;
  /** For each series: the slot from which it could have been seen. */
  private readonly since: Float32Array;
  private readonly pairs: Occasions;
  private readonly threats: Occasions;
  /** For each series with a public end: the pool of those that differ only in that address. */
  private readonly poolOf: Int32Array;
  private readonly poolSizes: number[] = [];
  private readonly pools: Occasions;
  /** For each series: the occasions of its threat from its actor, negated if they are new. */
  private readonly fromActor: Int32Array;
  /** For each threat: how many inside devices show it, its bursts, and the sum of the logarithms of their sizes. */
  private readonly totals: { actors: Uint32Array; bursts: Float64Array; logAlerts: Float64Array };
  private readonly activeDevices: number;

  constructor(
    coverage: Coverage,
    private readonly directory: Directory,
    private readonly meanings: Meaning[],
  ) {
    const bursts = (this.bursts = coverage.bursts);
    const { seriesCount } = bursts;
    const { start, end } = (this.capture = captureOf(bursts));
    this.slot = Math.min(HOUR, Math.max(5 * MINUTE, (end - start) / 24));
    this.since = arrivalsOf(coverage, meanings, this.capture, this.slot);
    this.actorOf = actorsOf(bursts, directory, meanings);
    this.pairs = this.occasions(seriesCount);
    this.pools = this.occasions(seriesCount);
    this.threats = this.occasions(meanings.length);
    this.poolOf = new Int32Array(seriesCount);
    const { length } = meanings;
    this.totals = {
      actors: new Uint32Array(length),
      bursts: new Float64Array(length),
      logAlerts: new Float64Array(length),
    };
    this.countPairs();
    [this.fromActor, this.activeDevices] = this.countActors();
  }

  /** Fills `habit` in, so that a loop over millions of bursts can reuse one object. */
  of(burst: number, habit = {} as Habit): Habit {
    const { bursts, pairs, threats, totals } = this;
    const threat = bursts.threat[burst];
    const series = bursts.series[burst];
    const length = (bursts.end[burst] - bursts.start[burst]) / this.slot;
    // A long burst is one occasion, unless it fills so much of the capture that it is the background.
    const own = length < pairs.watched(series) / 4 ? Math.floor(length) + 1 : 1;
    const alike = this.fromOtherOutsiders(series);
    habit.isNew = pairs.isNew(series);
    habit.isDaily = this.isDaily(burst);
    habit.pair = alike + (habit.isNew ? 0 : Math.max(0, pairs.count(series) - own));
    habit.actor = Math.max(0, this.fromActor[series] - pairs.count(series) - alike);

    // A handful of alerts cannot show what is normal for a whole site.
    const trust = Math.min(1, bursts.count / ENOUGH_BURSTS);
    const elsewhere = threats.isNew(threat) ? 0 : Math.max(0, threats.count(threat) - Math.abs(this.fromActor[series]));
    habit.anywhere = trust * Math.min(1, elsewhere / threats.watched(threat));
    const others = totals.actors[threat] - (this.directory.isInside(this.actorOf[burst]) ? 1 : 0);
    habit.peers = (trust * others) / Math.max(3, this.activeDevices - 1);

    const rest = totals.bursts[threat] - 1;
    const size = bursts.alerts[burst];
    habit.surge = size < SURGE_FROM ? 1 : size / Math.exp(rest && (totals.logAlerts[threat] - Math.log(size)) / rest);
    return habit;
  }

  isDaily(burst: number): boolean {
    const series = this.bursts.series[burst];
    return !this.pairs.isNew(series) && this.pairs.isDaily(series);
  }

  /** The occasions that a series adds to what is normal on its device. */
  repeatsOf(series: number): number {
    return this.pairs.isNew(series) ? 0 : this.pairs.count(series) - 1 + Math.sign(this.fromOtherOutsiders(series));
  }

  /**
   * The same scan from a new address every hour is a habit. A daily upload to one address says little about an upload
   * to another, so each other address counts once.
   */
  private fromOtherOutsiders(series: number): number {
    const pool = this.poolOf[series];
    if (pool === NONE || this.pools.isNew(pool)) return 0;
    return Math.max(0, Math.min(this.poolSizes[pool] - 1, this.pools.count(pool) - this.pairs.count(series)));
  }

  private occasions(scopes: number): Occasions {
    return new Occasions(scopes, this.inSlots(this.capture.end), DAY / this.slot);
  }

  private inSlots(time: number): number {
    return (time - this.capture.start) / this.slot;
  }

  /** Every public address stands for all of them. */
  private pooled(device: number): number {
    return device !== NONE && this.directory.places[device] === PUBLIC ? this.directory.count : device;
  }

  private countPairs(): void {
    const { count, start, end, threat, source, target, series, alerts } = this.bursts;
    const { poolOf, totals } = this;
    const pools = new TupleIndex();
    for (let burst = 0, unseen = 0; burst < count; burst++) {
      const id = series[burst];
      if (id === unseen) {
        const from = this.pooled(source[burst]);
        const to = this.pooled(target[burst]);
        const pool = (poolOf[unseen++] =
          from === source[burst] && to === target[burst] ? NONE : pools.add(threat[burst], from, to));
        if (pool !== NONE) this.poolSizes[pool] = (this.poolSizes.at(pool) ?? 0) + 1;
      }
      const first = this.inSlots(start[burst]);
      const last = this.inSlots(end[burst]);
      const since = this.since[id];
      this.pairs.note(id, first, last, since);
      if (poolOf[id] !== NONE) this.pools.note(poolOf[id], first, last, since);
      this.threats.note(threat[burst], first, last, since);
      totals.bursts[threat[burst]]++;
      if (alerts[burst] > 1) totals.logAlerts[threat[burst]] += Math.log(alerts[burst]);
    }
  }

  // In short loops of their own: these reach all over memory, and only a short loop lets the processor overlap that.
  private countActors(): [fromActor: Int32Array, activeDevices: number] {
    const { count, start, end, threat, series, seriesCount } = this.bursts;
    const { actorOf, directory, meanings, since } = this;
    // A table with a place for every threat and actor is quicker than a hash, where it is no larger.
    const tableSize = meanings.length * (directory.count + 1);
    const hashed = tableSize > seriesCount ? new TupleIndex(seriesCount) : undefined;
    const scopeOf = new Int32Array(seriesCount);
    const [isCounted, isActive] = [new Uint8Array(Math.min(tableSize, seriesCount)), new Uint8Array(directory.count)];
    for (let burst = 0, unseen = 0; burst < count; burst++) {
      if (series[burst] !== unseen) continue;
      const actor = this.pooled(actorOf[burst]);
      const scope = (scopeOf[unseen++] = hashed?.add(threat[burst], actor) ?? actor * meanings.length + threat[burst]);
      if (!directory.isInside(actorOf[burst])) continue;
      this.totals.actors[threat[burst]] += 1 - isCounted[scope];
      isCounted[scope] = isActive[actor] = 1;
    }

    const actors = this.occasions(isCounted.length);
    for (let burst = 0; burst < count; burst++)
      actors.note(scopeOf[series[burst]], this.inSlots(start[burst]), this.inSlots(end[burst]), since[series[burst]]);
    const signed = new Int32Array(hashed?.size ?? tableSize);
    for (let scope = 0; scope < signed.length; scope++)
      signed[scope] = actors.isNew(scope) ? -actors.count(scope) : actors.count(scope);
    for (let id = 0; id < seriesCount; id++) scopeOf[id] = signed[scopeOf[id]];
    return [scopeOf, indexesWhere(isActive.length, (device) => isActive[device] === 1).length];
  }
}

function actorsOf({ count, source, target, threat }: Bursts, directory: Directory, meanings: Meaning[]): Int32Array {
  // A controller's reply or a payload comes from outside, but it was the inside device that asked for it.
  const isPulled = meanings.map(({ tactic }) => tactic === 'command-and-control' || tactic === 'exfiltration');
  const actorOf = new Int32Array(count);
  for (let burst = 0; burst < count; burst++) {
    const from = source[burst];
    const isTargets =
      from === NONE || (isPulled[threat[burst]] && !directory.isInside(from) && directory.isInside(target[burst]));
    actorOf[burst] = isTargets ? target[burst] : from;
  }
  return actorOf;
}
