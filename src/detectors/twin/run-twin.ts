// A twin run over new readings: everything that does not depend on what the engineer knows.
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import type { TelemetryTable } from '../inputs/table';
import type { ThreadPool } from '../thread-pool';
import { dropUnsettled, findDrift, type TwinResiduals } from './boundary';
import { measureModelDeviations, findSetpointChanges } from './dynamics';
import { measureExcess, raiseExcess, type BoundaryExcess } from './excess';
import { computeDifferences } from './levels';
import type { SignalTrace } from './logic/robustness';
import { dropWanderingLevels, measureResiduals } from './predictor';
import { createTagReader, findResolution, type TagReadings } from './readings';
import type { Twin } from './schema';
import { buildSeries, type TagSeries } from './series';

export interface TwinRun extends TwinResiduals, BoundaryExcess {
  /** The usual size of each tag's residual in this file. */
  noise: number[];
  trace: SignalTrace;
}

/** An export with fewer decimals than the training data has rounding errors that the twin never saw. */
function measureNoise({ tags, predictor: { weights, spread }, boundary }: Twin, all: TagReadings[]): number[] {
  const rounding = tags.map(({ resolution }, tag) =>
    tags[tag].isDiscrete ? 0 : Math.max(0, Math.min(findResolution(all[tag]), spread[tag]) ** 2 - resolution ** 2) / 12,
  );
  return boundary.noise.map((noise, tag) => {
    const row = weights.values.subarray(tag * weights.width, (tag + 1) * weights.width);
    const passed = row.reduce(
      (sum, weight, i) => sum + ((weight * spread[tag]) / spread[i % tags.length]) ** 2 * rounding[i % tags.length],
      0,
    );
    return Math.sqrt(noise ** 2 + rounding[tag] + passed);
  });
}

export const computeTwinResiduals = async (
  { tags, predictor, dynamics }: Pick<Twin, 'tags' | 'predictor' | 'dynamics'>,
  series: TagSeries,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<TwinResiduals> => ({
  tags,
  series,
  residuals: await measureResiduals(predictor, dropWanderingLevels(series, tags), pool, checkpoint),
  departures: measureModelDeviations(dynamics, series, tags),
  changes: findSetpointChanges(series, tags).map(({ sample }) => sample),
});

export async function runTwin(
  twin: Twin,
  table: TelemetryTable,
  pool: ThreadPool,
  checkpoint: Checkpoint,
): Promise<TwinRun> {
  const { tags, step } = twin;
  const read = createTagReader(table);
  const all = [] as TagReadings[];
  for (const { name } of tags) {
    await checkpoint({ doing: 'Laying the readings on one grid', done: all.length / tags.length });
    const readings = read(name);
    if (!readings?.times.length) throw new InputError(`it has no reading of ${quoteText(name)}`);
    all.push(readings);
  }
  const series = buildSeries(all, tags, step);
  const noise = measureNoise(twin, all);
  const observed = await computeTwinResiduals(twin, series, pool, checkpoint);
  const signal: SignalTrace['signal'] = (reading, tag) => {
    const values = series.columns[tag];
    if (reading === 'change') return computeDifferences(values, series);
    if (reading === 'residual') return observed.residuals[tag].map((residual) => residual / noise[tag]);
    return reading === 'value' ? values : (findDrift(observed, tag) ?? observed.residuals[tag]);
  };
  const others: SignalTrace['others'] = (named) => {
    const largest = new Float32Array(series.length);
    for (const [tag, { role }] of tags.entries())
      if (role !== 'setpoint' && !named.includes(tag))
        raiseExcess(largest, dropUnsettled(observed, twin.boundary.unsettled, tag), noise[tag]);
    return largest;
  };
  return {
    ...observed,
    noise,
    ...measureExcess(observed, twin, noise),
    trace: { length: series.length, step, signal, others },
  };
}
