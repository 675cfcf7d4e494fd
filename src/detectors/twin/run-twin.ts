// A twin run over new readings: everything that does not depend on what the engineer knows.
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import type { TelemetryTable } from '../inputs/table';
import type { ThreadPool } from '../thread-pool';
import { dropUnsettled, findDrift, type ModelComparison } from './boundary';
import { measureModelDeviations, findSetpointChanges } from './dynamics';
import { measureExcess, raiseExcess, type BoundaryExcess } from './excess';
import { computeDifferences, measureJumps } from './levels';
import type { SignalTrace } from './logic/robustness';
import { dropWanderingLevels, measureResiduals } from './predictor';
import { createTagReader, findResolution, type TagReadings } from './readings';
import type { Twin } from './schema';
import { buildSeries, type TagSeries } from './series';

export interface TwinRun extends ModelComparison, BoundaryExcess {
  /** The usual size of each tag's residual in this file. */
  noise: number[];
  trace: SignalTrace;
}

/** An export with fewer decimals than the training data has rounding errors that the twin never saw. */
function measureNoise({ tags, predictor: { weights, spread }, boundary }: Twin, readings: TagReadings[]): number[] {
  // Rounding to a step adds a variance of the step squared over 12.
  const roundingVariance = tags.map(({ resolution, isDiscrete }, tag) =>
    isDiscrete ? 0 : Math.max(0, Math.min(findResolution(readings[tag]), spread[tag]) ** 2 - resolution ** 2) / 12,
  );
  return boundary.noise.map((noise, tag) => {
    const row = weights.values.subarray(tag * weights.width, (tag + 1) * weights.width);
    const fromInputs = row.reduce(
      (sum, weight, i) =>
        sum + ((weight * spread[tag]) / spread[i % tags.length]) ** 2 * roundingVariance[i % tags.length],
      0,
    );
    return Math.sqrt(noise ** 2 + roundingVariance[tag] + fromInputs);
  });
}

export const compareWithModels = async (
  { tags, predictor, dynamics }: Pick<Twin, 'tags' | 'predictor' | 'dynamics'>,
  series: TagSeries,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<ModelComparison> => ({
  tags,
  series,
  residuals: await measureResiduals(predictor, dropWanderingLevels(series, tags), pool, checkpoint),
  deviations: measureModelDeviations(dynamics, series, tags),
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
  const allReadings: TagReadings[] = [];
  for (const { name } of tags) {
    await checkpoint({ doing: 'Laying the readings on one grid', done: allReadings.length / tags.length });
    const readings = read(name);
    if (!readings?.times.length) throw new InputError(`it has no reading of ${quoteText(name)}`);
    allReadings.push(readings);
  }
  const series = buildSeries(allReadings, tags, step);
  const noise = measureNoise(twin, allReadings);
  const comparison = await compareWithModels(twin, series, pool, checkpoint);
  const trace = createSignalTrace(twin, comparison, noise);
  return { ...comparison, ...measureExcess(comparison, twin, noise), noise, trace };
}

/** The signals that rules can read. */
function createSignalTrace({ tags, step, boundary }: Twin, comparison: ModelComparison, noise: number[]): SignalTrace {
  const { series, residuals } = comparison;
  return {
    length: series.length,
    step,
    getSignal(kind, tag) {
      switch (kind) {
        case 'value':
          return series.columns[tag];
        case 'change':
          return computeDifferences(series.columns[tag], series);
        case 'jump':
          return measureJumps(findDrift(comparison, tag) ?? series.columns[tag], series);
        case 'residual':
          return residuals[tag].map((residual) => residual / noise[tag]);
        case 'drift':
          return findDrift(comparison, tag) ?? residuals[tag];
      }
    },
    getLargestOtherResidual(named) {
      const largest = new Float32Array(series.length);
      for (const [tag, { role }] of tags.entries()) {
        if (role !== 'setpoint' && !named.includes(tag))
          raiseExcess(largest, dropUnsettled(comparison, boundary.unsettled, tag), noise[tag]);
      }
      return largest;
    },
  };
}
