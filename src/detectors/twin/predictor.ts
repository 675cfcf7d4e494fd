// The controller twin's next-sample predictor: each tag from all the others, and from the last few samples.
import { deviation, mean, range } from 'd3';
import type { FeatureMatrix } from '../../learn/data';
import { regressEachOnOthers } from '../../learn/regression';
import type { Checkpoint } from '../../model/task';
import type { ThreadPool } from '../thread-pool';
import type { TrainingSession } from '../training-session';
import { measureErrors } from './jobs';
import { computeDifferences } from './levels';
import type { TwinTag, Twin } from './schema';
import type { SampleSplit, TagSeries } from './series';

type Predictor = Twin['predictor'];

const PENALTY = 1e-5;
/** Trees are kept for a tag only if they leave less than this share of the error on samples that they have not seen. */
const MAX_ERROR_RATIO = 0.85;
const DEADLINE_SHARE = 0.8;
const CHUNK_SAMPLES = 8192;

/** What the predictor sees: of a tag that wanders, only its changes. */
export const dropWanderingLevels = (series: TagSeries, tags: TwinTag[]): TagSeries => ({
  ...series,
  columns: series.columns.map((values, tag) => (tags[tag].wanders ? computeDifferences(values, series) : values)),
});

/** The scaled tags now, then one sample ago, and so on. */
function buildLaggedMatrix(
  { lags, centre, spread }: Pick<Predictor, 'lags' | 'centre' | 'spread'>,
  { columns }: TagSeries,
  samples: Uint32Array,
): FeatureMatrix {
  const scaled = range(lags + 1).flatMap((lag) =>
    columns.map((values, tag) => {
      const column = new Float32Array(samples.length);
      for (let i = 0; i < samples.length; i++)
        column[i] = (values[Math.max(0, samples[i] - lag)] - centre[tag]) / spread[tag];
      return column;
    }),
  );
  return { rows: samples.length, columns: scaled, levels: scaled.map(() => 0) };
}

export async function fitPredictor(
  series: TagSeries,
  tags: TwinTag[],
  lags: number,
  { fitting, heldOut }: SampleSplit,
  session: TrainingSession,
): Promise<Predictor> {
  const scaling = {
    lags,
    centre: series.columns.map((values) => mean(values) ?? 0),
    spread: series.columns.map((values) => deviation(values) || 1),
  };
  const x = buildLaggedMatrix(scaling, series, fitting);
  const testX = buildLaggedMatrix(scaling, series, heldOut);
  const rows = regressEachOnOthers(x.columns, PENALTY).slice(0, tags.length);
  const linear: Predictor = {
    ...scaling,
    weights: { rows: tags.length, width: x.columns.length, values: Float32Array.from(rows.flat()) },
    trees: [],
  };

  const targets = measureErrors(linear, x).flatMap((errors, output) =>
    tags[output].role === 'setpoint' || !errors.some(Boolean)
      ? []
      : { output, values: errors.map((error) => error / scaling.spread[output]) },
  );
  const { size } = session.pool;
  const parts = await Promise.all(
    range(size).map((part) =>
      session.pool.run(
        'growCorrections',
        x,
        targets.filter((_, i) => i % size === part),
        session.createJobBudget(DEADLINE_SHARE),
      ),
    ),
  );
  const trees = parts.flatMap((part) => session.recordCutOff(part).trees).sort((a, b) => a.output - b.output);
  const measureSquaredErrors = (model: Predictor): number[] =>
    measureErrors(model, testX).map((errors) => mean(errors, (error) => error ** 2) ?? 0);
  const before = measureSquaredErrors(linear);
  const after = measureSquaredErrors({ ...linear, trees });
  return { ...linear, trees: trees.filter(({ output }) => after[output] < MAX_ERROR_RATIO * before[output]) };
}

/** For a whole series, in pieces on all threads. A sample with too little past has no error. */
export async function measureResiduals(
  predictor: Predictor,
  series: TagSeries,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<Float32Array[]> {
  const residuals = series.columns.map(() => new Float32Array(series.length));
  await pool.forEachChunk(series.length, CHUNK_SAMPLES, async (from, to) => {
    await checkpoint?.({ doing: 'Running the twin', done: from / series.length });
    const samples = Uint32Array.from(range(from, to));
    const errors = await pool.run('measureErrors', predictor, buildLaggedMatrix(predictor, series, samples));
    errors.forEach((values, tag) => residuals[tag].set(values, from));
  });
  series.age.forEach((age, i) => {
    if (age < predictor.lags) for (const values of residuals) values[i] = 0;
  });
  return residuals;
}
