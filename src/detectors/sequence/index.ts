// Sharma (2025): fused features, convolution, stacked GRUs and attention.
import { classWeights, countsOf, leadsOf, rowAt, thinned, winners } from '../../learn/data';
import { fitRankScaler } from '../../learn/dense/scale';
import { encode, type Encoding, type RawColumn } from '../../learn/encode';
import { confusionOf } from '../../learn/metrics';
import { ARCHITECTURES } from '../../learn/networks/recurrent-shape';
import { randomFrom } from '../../learn/random';
import { sampledShapley } from '../../learn/shapley';
import type { Checkpoint } from '../../model/task';
import { gather, NONE } from '../../table/columns';
import { oncePer } from '../../table/groups';
import type { Sequence } from '../detector';
import type { Study } from '../inputs/study';
import { timeOrder, type Inputs } from '../inputs/table';
import type { Learner } from '../learner';
import type { Pool } from '../pool';
import { draw, inflationOf, typicalOf } from '../samples';
import type { Network, RawWindows } from './jobs';
import { predecessorsIn, WINDOW, windowsOf } from './windows';

const [MOST_WINDOWS, MOST_VALIDATED, BALANCE, PIECE, ORDERS] = [60_000, 6000, 0.6, 8192, 8];
/** The shares of the budget by which the search and the last epochs must end, and the epochs that a usual budget buys. */
const [SEARCH_ENDS, REFIT_ENDS, EPOCHS, REFIT_EPOCHS] = [0.7, 0.92, 14, 4];

const predecessorsOf = oncePer((inputs: Inputs) => predecessorsIn(inputs, timeOrder(inputs.table)));

async function scoresOf(
  network: Network & { encodings: Encoding[] },
  columns: RawColumn[],
  before: Int32Array,
  ends: Uint32Array,
  pool: Pool,
  checkpoint?: Checkpoint,
): Promise<Float32Array> {
  const { architecture, scaler, layers, encodings } = network;
  const classes = layers[layers.length - 1].bias.length;
  const scores = new Float32Array(ends.length * classes);
  await pool.inPieces(ends.length, PIECE, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / ends.length });
    const { records, rows } = windowsOf(before, ends.subarray(from, to));
    scores.set(
      (await pool.run('runWindows', { architecture, scaler, layers }, encode(encodings, columns, records), rows))
        .scores,
      from * classes,
    );
  });
  return scores;
}

/** Windows are built within the part, so none reaches into another. */
function windowsIn(
  { inputs, columns, classes, y }: Study,
  part: Uint32Array,
  encodings: Encoding[],
  most: number,
  seed: number,
  isTraining: boolean,
): RawWindows {
  const ends = thinned(part, y, classes.length, most, randomFrom(seed));
  const { records, rows } = windowsOf(predecessorsIn(inputs, part), ends);
  const [labels, sizes] = [gather(y, ends), countsOf(gather(y, part), classes.length)];
  return {
    rows,
    x: encode(encodings, columns, records),
    y: labels,
    weights: isTraining ? classWeights(labels, sizes, BALANCE) : inflationOf({ y: labels, sizes }),
  };
}

export const sequence: Learner<Sequence> = {
  splitsWhole: true,

  async train(study, { variant }, session) {
    const { pool, seed } = session;
    const { development, held, labelled, classes } = study;
    const architecture = ARCHITECTURES.find((other) => other === variant) ?? 'cnn-gru';
    const cut = Math.floor(0.85 * development.length);
    const sample = draw(study, development.subarray(0, cut), MOST_WINDOWS, seed, 'median');
    const [{ encodings }, scaler] = [sample, fitRankScaler(sample.x)];
    const windows = (part: Uint32Array, most = MOST_WINDOWS) =>
      windowsIn(study, part, encodings, most, seed, most === MOST_WINDOWS);

    await session.begin('Training the network');
    const lesson = {
      architecture,
      scaler,
      train: windows(development.subarray(0, cut)),
      validation: windows(development.subarray(cut), MOST_VALIDATED),
    };
    const epochs = Math.max(2, Math.round((EPOCHS * session.budget) / 300));
    const { layers, merit, curves, backend, samplesPerSecond } = await session.watched(SEARCH_ENDS, (allowance) =>
      pool.run('teachSequences', { ...lesson, epochs }, allowance),
    );

    await session.begin('Testing it, and going on with the latest records');
    const all = windows(labelled);
    const [scores, refitted] = await Promise.all([
      scoresOf(
        { architecture, scaler, layers, encodings },
        study.columns,
        predecessorsIn(study.inputs, held),
        held,
        pool,
      ),
      pool.run(
        'teachSequences',
        { architecture, scaler, train: all, start: layers, epochs: Math.min(epochs, REFIT_EPOCHS) },
        session.allowance(REFIT_ENDS),
      ),
    ]);
    return {
      features: study.features,
      confusion: confusionOf(gather(study.y, held), winners(scores, classes.length), classes.length),
      learned: {
        kind: 'sequence',
        architecture,
        encodings,
        scaler,
        layers: session.heed(refitted).layers,
        typical: typicalOf(sample),
        findings: { rows: all.y.length, variant: architecture, validation: merit, curves, backend, samplesPerSecond },
      },
    };
  },

  score: async (learned, _, { inputs, columns }, rows, pool, checkpoint) => ({
    scores: await scoresOf(learned, columns, predecessorsOf(inputs), rows, pool, checkpoint),
  }),

  /** The record's own features are changed, and the rest of its window stays as it was. */
  async explain(learned, classes, { inputs, columns }, row, label, pool) {
    const { records, rows } = windowsOf(predecessorsOf(inputs), Uint32Array.of(row));
    const x = encode(learned.encodings, columns, records);
    const shares = await sampledShapley(rowAt(x, 0), learned.typical, ORDERS, async (mixed) => {
      const count = mixed[0].length;
      const joined = {
        ...x,
        rows: x.rows + count,
        columns: mixed.map((values, feature) => Float32Array.from([...x.columns[feature], ...values])),
      };
      const windows = new Int32Array(count * WINDOW).map((_, at) =>
        at % WINDOW < WINDOW - 1 ? rows[at % WINDOW] : x.rows + Math.floor(at / WINDOW),
      );
      const { scores } = await pool.run('runWindows', learned, joined, windows);
      return leadsOf(scores, classes, label);
    });
    const { attention } = await pool.run('runWindows', learned, x, rows);
    const steps = Array.from(rows, (place, step) => ({
      row: place === NONE ? NONE : records[place],
      weight: attention[step],
    }));
    return {
      shares,
      measure: 'Sampled Shapley values',
      attention: learned.architecture === 'cnn-gru' ? steps : undefined,
    };
  },
};
