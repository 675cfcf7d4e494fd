// Counts new bursts into a copy of the baseline, so that each is weighed as the whole analysis would weigh it.
// A device's one-offs and its background are left to the whole analysis. They could only make a burst less unusual.
import { Baseline } from '../../../analysis/baseline/baseline';
import type { BaselineInputs } from '../../../analysis/baseline/baseline-inputs';
import { isAttempt, type BaselineCounts } from '../../../analysis/baseline/counts';
import { PresenceCounter } from '../../../analysis/baseline/presence';
import { PUBLIC } from '../../../analysis/devices/directory';
import { NONE, resizeColumn, type Column } from '../../../table/columns';
import type { BurstChanges } from './growing-bursts';

/** The indexes of scopes and pairs are shared, since adding to them changes no number that they gave out. */
function copyCounts({ scopes, pairs, ...counts }: BaselineCounts, room: number): BaselineCounts {
  const copies = Object.entries<PresenceCounter | Column>(counts).map(([name, value]) => [
    name,
    value instanceof PresenceCounter ? value.copy(room) : resizeColumn(value, value.length + room),
  ]);
  return { ...(Object.fromEntries(copies) as typeof counts), scopes, pairs };
}

export class GrowingBaseline {
  private readonly counts: BaselineCounts;
  private seriesCount: number;

  constructor({ counts, firstBursts }: Baseline, room: number) {
    // A burst may bring two devices.
    this.counts = copyCounts(counts, 2 * room + 1);
    this.seriesCount = firstBursts.length;
  }

  add(inputs: BaselineInputs, { touched, renumber }: BurstChanges): Baseline {
    const { counts } = this;
    const { bursts } = inputs;
    // A copy, since earlier snapshots keep their own numbers.
    const firstBursts = new Uint32Array(bursts.seriesCount);
    for (let id = 0; id < this.seriesCount; id++) firstBursts[id] = renumber(counts.firstBursts[id]);
    counts.firstBursts = firstBursts;
    for (const { burst, alertsBefore } of touched) {
      const id = bursts.series[burst];
      if (id === this.seriesCount) this.addSeries(inputs, burst);
      if (burst < firstBursts[id]) firstBursts[id] = burst;
      if (!alertsBefore) this.addBurst(inputs, burst);
      counts.logSizes[bursts.threat[burst]] += Math.log(bursts.alerts[burst] / (alertsBefore || 1));
    }
    return new Baseline(inputs, { ...counts });
  }

  private addSeries(inputs: BaselineInputs, burst: number): void {
    const { bursts, directory, actors } = inputs;
    const { counts } = this;
    const threat = bursts.threat[burst];
    const isInside = Number(directory.isInside(actors[burst]));
    const isPublic = directory.places[actors[burst]] === PUBLIC;
    const { size } = counts.scopes;
    const scope = counts.scopes.add(threat, isPublic ? NONE : actors[burst]);
    if (scope === size) counts.insideActors[threat] += isInside;
    counts.seriesByScope[scope]++;
    if (isAttempt(inputs, burst)) counts.attemptsByPair[counts.pairs.add(bursts.source[burst], bursts.target[burst])]++;
    if (bursts.source[burst] !== NONE) counts.incoming[bursts.target[burst]]++;
    counts.firstBursts[this.seriesCount] = burst;
    counts.scopeBySeries[this.seriesCount++] = scope;
  }

  private addBurst({ bursts }: BaselineInputs, burst: number): void {
    const { series, threats, devices, byActor, scopeBySeries, burstCounts } = this.counts;
    const count = (counter: PresenceCounter, scope: number): void =>
      counter.addBurst(scope, bursts.start[burst], bursts.end[burst]);
    count(series, bursts.series[burst]);
    count(byActor, scopeBySeries[bursts.series[burst]]);
    count(threats, bursts.threat[burst]);
    count(devices, bursts.target[burst]);
    if (bursts.source[burst] !== NONE) count(devices, bursts.source[burst]);
    burstCounts[bursts.threat[burst]]++;
  }
}
