// A twin run over new readings: everything that does not depend on what the engineer knows.
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoted } from '../../model/words';
import type { Table } from '../inputs/table';
import type { Pool } from '../pool';
import { dropUnsettled, findDrift, type Observed } from './boundary';
import { measureDepartures, setpointChanges } from './dynamics';
import { measureExcess, raise, type Excess } from './excess';
import { difference } from './levels';
import type { Trace } from './logic/monitor';
import { dropWanderingLevels, measureResiduals } from './predictor';
import { createTagReader, findResolution, type Readings } from './readings';
import type { Twin } from './schema';
import { buildSeries, type Series } from './series';

export interface Watch extends Observed, Excess {
  /** The usual size of each tag's residual in this file. */
  noise: number[];
  trace: Trace;
}

/** An export with fewer decimals than the training data has rounding errors that the twin never saw. */
function measureNoise({ tags, predictor: { weights, spread }, boundary }: Twin, all: Readings[]): number[] {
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

export const observe = async (
  { tags, predictor, dynamics }: Pick<Twin, 'tags' | 'predictor' | 'dynamics'>,
  series: Series,
  pool: Pool,
  checkpoint?: Checkpoint,
): Promise<Observed> => ({
  tags,
  series,
  residuals: await measureResiduals(predictor, dropWanderingLevels(series, tags), pool, checkpoint),
  departures: measureDepartures(dynamics, series, tags),
  changes: setpointChanges(series, tags).map(({ sample }) => sample),
});

export async function watch(twin: Twin, table: Table, pool: Pool, checkpoint: Checkpoint): Promise<Watch> {
  const { tags, step } = twin;
  const [read, all] = [createTagReader(table), [] as Readings[]];
  for (const { name } of tags) {
    await checkpoint({ doing: 'Laying the readings on one grid', done: all.length / tags.length });
    const readings = read(name);
    if (!readings?.times.length) throw new InputError(`it has no reading of ${quoted(name)}`);
    all.push(readings);
  }
  const [series, noise] = [buildSeries(all, tags, step), measureNoise(twin, all)];
  const observed = await observe(twin, series, pool, checkpoint);
  const signal: Trace['signal'] = (reading, tag) => {
    const values = series.columns[tag];
    if (reading === 'change') return difference(values, series);
    if (reading === 'residual') return observed.residuals[tag].map((residual) => residual / noise[tag]);
    return reading === 'value' ? values : (findDrift(observed, tag) ?? observed.residuals[tag]);
  };
  const others: Trace['others'] = (named) => {
    const largest = new Float32Array(series.length);
    for (const [tag, { role }] of tags.entries())
      if (role !== 'setpoint' && !named.includes(tag))
        raise(largest, dropUnsettled(observed, twin.boundary.unsettled, tag), noise[tag]);
    return largest;
  };
  return {
    ...observed,
    noise,
    ...measureExcess(observed, twin, noise),
    trace: { length: series.length, step, signal, others },
  };
}
