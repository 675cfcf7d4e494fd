// The controller twin's short sight: each tag from all the others, and from the last few samples.
import { deviation, mean, range } from 'd3';
import type { Matrix } from '../../learn/data';
import { boostTargets, weightsOfOthers } from '../../learn/regression';
import { addLeaves } from '../../learn/trees/descend';
import type { Checkpoint } from '../../model/task';
import { runFor, type Allowance } from '../budget';
import type { Pool } from '../pool';
import type { Session } from '../session';
import type { Tag, Twin } from './schema';
import type { Series } from './series';

type Predictor = Twin['predictor'];

const PENALTY = 1e-5;
/** Trees are kept for a tag only if they leave less than this share of the error on samples that they have not seen. */
const WORTHWHILE = 0.85;
const CHUNK = 8192;

/** The scaled tags now, then one sample ago, and so on. */
function lagged(
  { lags, centre, spread }: Pick<Predictor, 'lags' | 'centre' | 'spread'>,
  { columns }: Series,
  samples: Uint32Array,
): Matrix {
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

/** Measured less predicted, for each tag, in its own units. */
export function errorsOf({ weights, trees, spread }: Predictor, x: Matrix): Float32Array[] {
  const corrections = new Float32Array(x.rows * weights.rows);
  if (trees.length) addLeaves(corrections, trees, 1, x);
  return spread.map((scale, tag) => {
    const errors = x.columns[tag].slice();
    subtract(errors, x.columns, weights.values.subarray(tag * weights.width));
    for (let row = 0; row < x.rows; row++) errors[row] = scale * (errors[row] - corrections[row * weights.rows + tag]);
    return errors;
  });
}

/** Four columns in each pass, which is twice as quick as one. */
function subtract(from: Float32Array, columns: Float32Array[], weights: Float32Array): void {
  for (let first = 0; first < columns.length; first += 4) {
    const [a, b = a, c = a, d = a] = columns.slice(first, first + 4);
    const [p, q = 0, r = 0, s = 0] = weights.subarray(first, Math.min(first + 4, columns.length));
    for (let row = 0; row < from.length; row++) from[row] -= p * a[row] + q * b[row] + r * c[row] + s * d[row];
  }
}

export function growCorrections(x: Matrix, targets: Parameters<typeof boostTargets>[1], allowance: Allowance) {
  const run = runFor(allowance);
  return { trees: boostTargets(x, targets, run), wasCut: run.wasCut };
}

export async function fitPredictor(
  series: Series,
  tags: Tag[],
  lags: number,
  [fitting, held]: Uint32Array[],
  session: Session,
): Promise<Predictor> {
  const scaling = {
    lags,
    centre: series.columns.map((values) => mean(values) ?? 0),
    spread: series.columns.map((values) => deviation(values) || 1),
  };
  const [x, unseen] = [lagged(scaling, series, fitting), lagged(scaling, series, held)];
  const rows = weightsOfOthers(x.columns, PENALTY).slice(0, tags.length);
  const linear: Predictor = {
    ...scaling,
    weights: { rows: tags.length, width: x.columns.length, values: Float32Array.from(rows.flat()) },
    trees: [],
  };

  const targets = errorsOf(linear, x).flatMap((errors, output) =>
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
        session.allowance(0.8),
      ),
    ),
  );
  const trees = parts.flatMap((part) => session.heed(part).trees).sort((a, b) => a.output - b.output);
  const [before, after] = [linear, { ...linear, trees }].map((model) =>
    errorsOf(model, unseen).map((errors) => mean(errors, (error) => error ** 2) ?? 0),
  );
  return { ...linear, trees: trees.filter(({ output }) => after[output] < WORTHWHILE * before[output]) };
}

/** For a whole series, in pieces on all threads. A sample with too little past has no error. */
export async function residualsOf(
  predictor: Predictor,
  series: Series,
  pool: Pool,
  checkpoint?: Checkpoint,
): Promise<Float32Array[]> {
  const residuals = series.columns.map(() => new Float32Array(series.length));
  await pool.inPieces(series.length, CHUNK, async (from, to) => {
    await checkpoint?.({ doing: 'Running the twin', done: from / series.length });
    const samples = Uint32Array.from(range(from, to));
    const errors = await pool.run('errorsOf', predictor, lagged(predictor, series, samples));
    errors.forEach((values, tag) => residuals[tag].set(values, from));
  });
  series.age.forEach((age, i) => age < predictor.lags && residuals.forEach((values) => (values[i] = 0)));
  return residuals;
}
