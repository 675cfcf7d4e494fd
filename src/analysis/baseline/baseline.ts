// Stage 2: what is normal. Every count belongs to a burst's own signature or devices, never to the case as a whole.
import type { Bursts } from '../../model/bursts';
import { DAY } from '../../model/time';
import { NONE } from '../../table/columns';
import { ENOUGH_DAYS, ESTABLISHED_FROM, FAN_FROM, OCCASION } from '../constants';
import { NOWHERE, PUBLIC, type DeviceDirectory } from '../devices/directory';
import type { BaselineInputs } from './baseline-inputs';
import { countBaseline, isAttempt, type BaselineCounts } from './counts';
import { beganAfterQuiet, SeriesHistory, packHistoryFlags, unpackHistoryFlags, type HistoryFlags } from './history';

export class Baseline {
  /** The first burst of each series. */
  readonly firstBursts: Uint32Array;
  private readonly bursts: Bursts;
  private readonly directory: DeviceDirectory;
  private readonly actors: Int32Array;
  /** For each series whose history has been read, its packed flags plus one. */
  private readonly historyFlags: Uint8Array;

  constructor(
    private readonly inputs: BaselineInputs,
    readonly counts: BaselineCounts = countBaseline(inputs),
  ) {
    this.bursts = inputs.bursts;
    this.directory = inputs.directory;
    this.actors = inputs.actors;
    this.firstBursts = this.counts.firstBursts;
    this.historyFlags = new Uint8Array(inputs.bursts.seriesCount);
  }

  /** Fills `history` in, so that a loop over millions of series can reuse one object. */
  getHistory(burst: number, history = new SeriesHistory()): SeriesHistory {
    const { bursts, counts } = this;
    const { series, threats, devices, byActor } = counts;
    const id = bursts.series[burst];
    const scope = counts.scopeBySeries[id];
    const threat = bursts.threat[burst];
    const target = bursts.target[burst];
    const source = bursts.source[burst] === NONE ? target : bursts.source[burst];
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
    history.actorSpan = byActor.span(scope);
    history.actorSeries = counts.seriesByScope[scope] - 1;
    history.otherOccasions = Math.max(0, threats.occasions(threat) - byActor.occasions(scope));
    history.peers = counts.insideActors[threat] - isInside;
    history.otherAttempts = this.countOtherAttempts(burst, history.occasions);
    history.hasJointOnset = counts.hasJointOnset[id] === 1;
    history.span = series.span(id);
    history.quietDays = history.actorQuietDays = 0;
    if (Math.max(history.occasions, history.actorOccasions) >= ESTABLISHED_FROM)
      this.setQuietDays(burst, source, history);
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
    const others = this.counts.burstCounts[threat] - 1;
    const size = Math.log(this.bursts.alerts[burst]);
    return others && Math.max(0, size - (this.counts.logSizes[threat] - size) / others);
  }

  /** The occasions of a burst's series, as far as they show a habit. A new series counts once, and a part of one sweep not at all. */
  countUsualOccasions(burst: number): number {
    const { series, scopeBySeries, seriesByScope, byActor } = this.counts;
    const occasions = series.occasions(this.bursts.series[burst]);
    // Of what only the site's memory has, the new and suspect is held back already.
    const isNew = occasions > ESTABLISHED_FROM && burst < this.bursts.count && this.getHistoryFlags(burst).isNew;
    if (occasions !== 1 && !isNew) return occasions;
    const scope = scopeBySeries[this.bursts.series[burst]];
    return Number(seriesByScope[scope] < FAN_FROM * byActor.occasions(scope));
  }

  /** The occasions that a burst's series adds to what is normal on its device. */
  countRepeats(burst: number): number {
    const id = this.bursts.series[burst];
    const repeats = this.countUsualOccasions(burst) - 1;
    if (repeats >= ESTABLISHED_FROM) return repeats;
    // The same scan from a new address every hour is a habit too.
    const isPublic = this.directory.places[this.actors[burst]] === PUBLIC;
    return Number(isPublic && this.counts.byActor.days(this.counts.scopeBySeries[id]) > 1);
  }

  /** On how many other occasions a day the device does something that it does at no other time. */
  computeNoveltyRate(device: number, attackStepsOnly = false): number {
    const oneOffs = attackStepsOnly ? this.counts.oneOffAttackSteps : this.counts.oneOffs;
    return Math.max(0, oneOffs.occasions(device) - 1) / Math.max(1, this.counts.devices.days(device));
  }

  /** On how many other occasions a day somebody on the internet tries something on the device, and never again. */
  computeExposureRate(device: number): number {
    const { outsideAttempts, devices } = this.counts;
    return Math.max(0, outsideAttempts.occasions(device) - 1) / Math.max(1, devices.days(device));
  }

  /** It has long been about, and did not begin after a quiet in which it should have come often, as an outbreak does. */
  isBackgroundThreat(threat: number): boolean {
    const { threats, threatWatchedFrom } = this.counts;
    const occasions = threats.occasions(threat);
    const quietDays = (threats.first(threat) - threatWatchedFrom[threat]) / DAY;
    return (
      occasions * OCCASION > (ENOUGH_DAYS * DAY) / 2 && !beganAfterQuiet(quietDays, occasions, threats.span(threat))
    );
  }

  /** Its series comes once a day, at one time and at no other. */
  keepsSchedule(burst: number): boolean {
    const { series } = this.counts;
    const id = this.bursts.series[burst];
    const repeats = series.occasions(id) - 1;
    return repeats >= ESTABLISHED_FROM && series.scheduled(id) === repeats;
  }

  /** Something recurs on the device, or it has many one-offs. In an export of one incident, neither holds. */
  hasBackground(device: number): boolean {
    return this.counts.hasBackground[device] === 1 || this.computeNoveltyRate(device) > FAN_FROM;
  }

  /** High for a proxy, a name server or a portal, which therefore says little when two alerts share it. */
  countIncoming(device: number): number {
    return this.counts.incoming[device];
  }

  /** On how many days the device raised any alert. */
  countWatchedDays(device: number): number {
    return this.directory.places[device] === NOWHERE ? 0 : this.counts.devices.days(device);
  }

  private countOtherAttempts(burst: number, otherOccasions: number): number {
    const { bursts, counts } = this;
    const pair = counts.pairs.find(bursts.source[burst], bursts.target[burst]);
    // A live source adds to the index of pairs, and so it may know more than these counts do.
    const attempts = pair === NONE ? 0 : (counts.attemptsByPair.at(pair) ?? 0);
    return attempts && attempts - Number(otherOccasions === 0 && isAttempt(this.inputs, burst));
  }

  /**
   * Counted from when the series could first have been seen, so that a sensor that starts late brings nothing new.
   * A device that is silent as a rule, such as a safety controller, has been watched for as long as its neighbours.
   */
  private setQuietDays(burst: number, source: number, history: SeriesHistory): void {
    const { bursts, directory } = this;
    const { series, threats, devices, byActor, scopeBySeries, areaByDevice, areaWatchedFrom, areaSpans } = this.counts;
    if (this.inputs.past?.isAccepted(bursts.threat[burst], bursts.source[burst], bursts.target[burst])) return;
    const id = bursts.series[burst];
    let since = history.peers > ESTABLISHED_FROM ? threats.first(bursts.threat[burst]) : 0;
    let watched = history.watched;
    for (const device of [source, bursts.target[burst]]) {
      if (!directory.isInside(device)) continue;
      const area = areaByDevice.at(device) ?? 0;
      since = Math.max(since, Math.min(areaWatchedFrom[area], devices.first(device)));
      watched = Math.max(watched, areaSpans[area]);
    }
    const countDays = (first: number, span: number): number => Math.min((first - since) / DAY, watched - span);
    history.quietDays = countDays(series.first(id), history.span);
    if (directory.isInside(this.actors[burst]))
      history.actorQuietDays = countDays(byActor.first(scopeBySeries[id]), history.actorSpan);
  }
}
