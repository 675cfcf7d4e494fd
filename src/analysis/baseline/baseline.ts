// Stage 2: what is normal. Every count belongs to a burst's own signature or devices, never to the case as a whole.
import type { Bursts } from '../../model/bursts';
import { getSightingHours, getSightingStart, type RememberedDay } from '../../model/memory';
import { DAY, HOUR } from '../../model/time';
import { gather, NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { ESTABLISHED_FROM, FAN_FROM, NEW_FROM } from '../constants';
import { NOWHERE, PUBLIC, type DeviceDirectory } from '../devices/directory';
import { SeriesHistory, packHistoryFlags, unpackHistoryFlags, type HistoryFlags } from './history';
import { RememberedPresenceCounter, PresenceCounter } from './presence';

export class Baseline {
  /** The first burst of each series. */
  readonly firstBursts: Uint32Array;
  private readonly series: PresenceCounter;
  private readonly threats: PresenceCounter;
  private readonly devices: PresenceCounter;
  /** For each device, the series that it showed on one occasion only. */
  private readonly oneOffs: PresenceCounter;
  /** Each threat from each actor, and the number of that scope for each series. */
  private readonly byActor: PresenceCounter;
  private readonly actorScopes: Int32Array;
  private readonly isNewcomer: Uint8Array;
  /** For each threat: its inside actors, its newcomers outside and inside, and the sum of its bursts' log sizes. */
  private readonly insideActors: Uint32Array;
  private readonly newcomers: Uint32Array;
  private readonly logAlerts: Float64Array;
  /** For each threat, its bursts in the case. The memory does not know their sizes. */
  private readonly burstCountByThreat: Uint32Array;
  /** For each device: how many series are aimed at it from elsewhere, and whether any series on it recurs. */
  private readonly incoming: Uint32Array;
  private readonly hasBackground: Uint8Array;
  /** For each series that has been described, its packed conclusions plus one. */
  private readonly historyFlags: Uint8Array;

  constructor(
    private readonly bursts: Bursts,
    private readonly directory: DeviceDirectory,
    private readonly actors: Int32Array,
    threatCount: number,
    past: RememberedDay[] = [],
  ) {
    const { seriesCount } = bursts;
    this.firstBursts = new Uint32Array(seriesCount);
    this.series = new PresenceCounter(seriesCount);
    this.threats = new PresenceCounter(threatCount);
    this.devices = new PresenceCounter(directory.count);
    this.oneOffs = new PresenceCounter(directory.count);
    this.actorScopes = new Int32Array(seriesCount);
    this.insideActors = new Uint32Array(threatCount);
    this.newcomers = new Uint32Array(2 * threatCount);
    this.logAlerts = new Float64Array(threatCount);
    this.burstCountByThreat = new Uint32Array(threatCount);
    this.incoming = new Uint32Array(directory.count);
    this.hasBackground = new Uint8Array(directory.count);
    this.historyFlags = new Uint8Array(seriesCount);
    // In short loops of their own: these reach all over memory, and only a short loop lets the processor overlap that.
    this.countSeries();
    this.countThreatsAndDevices();
    const scopes = this.numberActorScopes();
    this.byActor = new PresenceCounter(scopes);
    this.isNewcomer = new Uint8Array(scopes);
    this.countActors();
    if (past.length) this.countPast(past, scopes);
    this.countOneOffs();
  }

  /** Fills `history` in, so that a loop over millions of series can reuse one object. */
  getHistory(burst: number, history = new SeriesHistory()): SeriesHistory {
    const { bursts, series, threats, devices, byActor } = this;
    const id = bursts.series[burst];
    const threat = bursts.threat[burst];
    const target = bursts.target[burst];
    const source = bursts.source[burst] === NONE ? target : bursts.source[burst];
    const scope = this.actorScopes[id];
    const isInside = Number(this.directory.isInside(this.actors[burst]));

    history.isLocal = source === target;
    history.watchedDays = Math.max(threats.days(threat), this.countWatchedDays(source), this.countWatchedDays(target));
    history.watched = Math.min(
      history.watchedDays,
      Math.max(threats.span(threat), devices.span(source), devices.span(target)),
    );
    history.bursts = series.bursts(id) - 1;
    history.occasions = series.occasions(id) - 1;
    history.days = series.days(id) - 1;
    history.scheduled = series.scheduled(id);
    history.actorOccasions = Math.max(0, byActor.occasions(scope) - series.occasions(id));
    history.actorDays = Math.max(0, byActor.days(scope) - series.days(id));
    history.otherOccasions = Math.max(0, threats.occasions(threat) - byActor.occasions(scope));
    history.peers = this.insideActors[threat] - isInside;
    history.newcomers = this.newcomers[2 * threat + isInside] - this.isNewcomer[scope];
    history.isEarly = series.first(id) - devices.first(target) < DAY && series.occasions(id) <= NEW_FROM;
    history.span = series.span(id);
    history.quietDays = history.occasions < NEW_FROM ? 0 : this.countQuietDays(burst, source, history);
    this.historyFlags[id] = packHistoryFlags(history) + 1;
    return history;
  }

  getHistoryFlags(burst: number): HistoryFlags {
    const id = this.bursts.series[burst];
    if (!this.historyFlags[id]) this.getHistory(burst);
    return unpackHistoryFlags(this.historyFlags[id] - 1);
  }

  /** The logarithm of how many times larger a burst is than its threat's others, or 0 if it is no larger. */
  computeSurge(burst: number): number {
    if (this.bursts.alerts[burst] === 1) return 0;
    const threat = this.bursts.threat[burst];
    const others = this.burstCountByThreat[threat] - 1;
    const size = Math.log(this.bursts.alerts[burst]);
    return others && Math.max(0, size - (this.logAlerts[threat] - size) / others);
  }

  /** The occasions that a burst's series adds to what is normal on its device. */
  countRepeats(burst: number): number {
    const id = this.bursts.series[burst];
    const repeats = this.series.occasions(id) - 1;
    if (repeats >= ESTABLISHED_FROM && !this.getHistoryFlags(burst).isNew) return repeats;
    // The same scan from a new address every hour is a habit too.
    return Number(this.directory.places[this.actors[burst]] === PUBLIC && this.byActor.days(this.actorScopes[id]) > 1);
  }

  /** On how many other occasions a day the device does something that it does at no other time. */
  computeNoveltyRate(device: number): number {
    return Math.max(0, this.oneOffs.occasions(device) - 1) / Math.max(1, this.devices.days(device));
  }

  /** 1 if its actor has no background and its threat is seen at no other time, as in an export of one incident. */
  computeIsolation(burst: number): number {
    const actor = this.actors[burst];
    if (this.hasBackground[actor] || this.computeNoveltyRate(actor) > FAN_FROM) return 0;
    return 1 / Math.sqrt(this.threats.occasions(this.bursts.threat[burst]));
  }

  /** High for a proxy, a name server or a portal, which therefore says little when two alerts share it. */
  countIncoming(device: number): number {
    return this.incoming[device];
  }

  /** On how many days the device raised any alert. */
  countWatchedDays(device: number): number {
    return this.directory.places[device] === NOWHERE ? 0 : this.devices.days(device);
  }

  /** Counted from when the series could first have been seen, so that a sensor that starts late brings nothing new. */
  private countQuietDays(burst: number, source: number, { peers, watched, span }: SeriesHistory): number {
    const { bursts, directory, devices } = this;
    let since = peers > ESTABLISHED_FROM ? this.threats.first(bursts.threat[burst]) : 0;
    if (directory.isInside(source)) since = Math.max(since, devices.first(source));
    if (directory.isInside(bursts.target[burst])) since = Math.max(since, devices.first(bursts.target[burst]));
    return Math.min((this.series.first(bursts.series[burst]) - since) / DAY, Math.max(0, watched - span));
  }

  private countSeries(): void {
    const { count, start, end, series } = this.bursts;
    for (let burst = 0, unseen = 0; burst < series.length; burst++) {
      if (series[burst] === unseen) this.firstBursts[unseen++] = burst;
      if (burst < count) this.series.addBurst(series[burst], start[burst], end[burst]);
    }
  }

  private countThreatsAndDevices(): void {
    const { count, start, end, threat, source, target, alerts } = this.bursts;
    for (let burst = 0; burst < count; burst++) {
      this.threats.addBurst(threat[burst], start[burst], end[burst]);
      this.devices.addBurst(target[burst], start[burst], end[burst]);
      if (source[burst] !== NONE) this.devices.addBurst(source[burst], start[burst], end[burst]);
      this.burstCountByThreat[threat[burst]]++;
      if (alerts[burst] > 1) this.logAlerts[threat[burst]] += Math.log(alerts[burst]);
    }
  }

  private numberActorScopes(): number {
    const { firstBursts, actors, directory } = this;
    const { threat } = this.bursts;
    // A table with a place for every threat and actor is quicker than a hash, where it is no larger.
    const tableSize = this.insideActors.length * (directory.count + 1);
    const hashed = tableSize > firstBursts.length ? new TupleIndex(firstBursts.length) : undefined;
    const isCounted = new Uint8Array(Math.min(tableSize, firstBursts.length));
    for (let id = 0; id < firstBursts.length; id++) {
      const burst = firstBursts[id];
      const actor = directory.places[actors[burst]] === PUBLIC ? directory.count : actors[burst];
      const scope = hashed?.add(threat[burst], actor) ?? actor * this.insideActors.length + threat[burst];
      this.actorScopes[id] = scope;
      if (!isCounted[scope] && directory.isInside(actors[burst])) this.insideActors[threat[burst]]++;
      isCounted[scope] = 1;
    }
    return hashed?.size ?? tableSize;
  }

  private countActors(): void {
    const { count, start, end, series } = this.bursts;
    for (let burst = 0; burst < count; burst++)
      this.byActor.addBurst(this.actorScopes[series[burst]], start[burst], end[burst]);
  }

  private countPast(days: RememberedDay[], actorScopes: number): void {
    const { firstBursts, bursts } = this;
    const threat = gather(bursts.threat, firstBursts);
    const source = gather(bursts.source, firstBursts);
    const target = gather(bursts.target, firstBursts);
    const series = new RememberedPresenceCounter(bursts.seriesCount);
    const threats = new RememberedPresenceCounter(this.burstCountByThreat.length);
    const devices = new RememberedPresenceCounter(this.directory.count);
    const byActor = new RememberedPresenceCounter(actorScopes);
    for (const { day, series: seen, sightings } of days) {
      for (let at = 0; at < seen.length; at++) {
        const id = seen[at];
        const start = getSightingStart(sightings[at]);
        const hours = getSightingHours(sightings[at]);
        series.addDay(id, day, start, hours);
        threats.addDay(threat[id], day, start, hours);
        byActor.addDay(this.actorScopes[id], day, start, hours);
        devices.addDay(target[id], day, start, hours);
        if (source[id] !== NONE) devices.addDay(source[id], day, start, hours);
      }
    }
    this.series.include(series);
    this.threats.include(threats);
    this.devices.include(devices);
    this.byActor.include(byActor);
  }

  private countOneOffs(): void {
    const { firstBursts, directory } = this;
    const { count, start, threat, source, target } = this.bursts;
    const past = start.length > count ? new RememberedPresenceCounter(directory.count) : undefined;
    for (let id = 0; id < firstBursts.length; id++) {
      const burst = firstBursts[id];
      const actor = this.actors[burst];
      if (source[burst] !== NONE) this.incoming[target[burst]]++;
      if (this.series.occasions(id) > 1) {
        this.hasBackground[actor] = 1;
        this.hasBackground[target[burst]] = 1;
        continue;
      }
      const time = start[burst];
      if (burst < count) this.oneOffs.addBurst(actor, time, time);
      else past?.addDay(actor, Math.floor(time / DAY), time % DAY, 1 << Math.floor((time % DAY) / HOUR));
      if (this.isNewcomer[this.actorScopes[id]] && directory.places[actor] !== PUBLIC) continue;
      this.isNewcomer[this.actorScopes[id]] = 1;
      this.newcomers[2 * threat[burst] + Number(directory.isInside(actor))]++;
    }
    if (past) this.oneOffs.include(past);
  }
}
