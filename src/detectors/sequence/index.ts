// Sharma (2025): fused features, convolution, stacked GRUs and attention.
import {
  computeClassWeights,
  countByClass,
  computeClassMargins,
  getMatrixRow,
  undersample,
  pickBestClasses,
} from '../../learn/data';
import { fitRankScaler } from '../../learn/dense/scale';
import { encodeFeatures, type FeatureEncoding, type RawColumn } from '../../learn/encode';
import { buildConfusionMatrix } from '../../learn/metrics';
import { ARCHITECTURES } from '../../learn/networks/recurrent-shape';
import { createRandom } from '../../learn/random';
import { estimateShapley } from '../../learn/shapley';
import type { Checkpoint } from '../../model/task';
import { DETECTOR_KINDS } from '../../model/training';
import { gather, NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { SequenceModel } from '../detector';
import type { TrainingSet } from '../inputs/training-set';
import { sortRowsByTime, type DetectorInputs } from '../inputs/table';
import type { Learner } from '../learner';
import type { ThreadPool } from '../thread-pool';
import { drawSample, computeSamplingWeights, computeTypicalRecord } from '../training-sample';
import type { SequenceNetwork, RawWindows } from './jobs';
import { findPredecessorRows, SEQUENCE_LENGTH, buildSequenceWindows } from './windows';

const MAX_TRAINING_WINDOWS = 60_000;
const MAX_VALIDATION_WINDOWS = 6000;
/** Of the records that are not held back. The rest are for validation. */
const TRAINING_SHARE = 0.85;
const BALANCE = 0.6;
const CHUNK_ROWS = 8192;
const SHAPLEY_PERMUTATIONS = 8;
/** The shares of the budget by which the search and the last epochs must end, and the epochs that a usual budget buys. */
const SEARCH_DEADLINE_SHARE = 0.7;
const REFIT_DEADLINE_SHARE = 0.92;
const EPOCHS = 14;
const REFIT_EPOCHS = 4;

const getPredecessors = memoize((inputs: DetectorInputs) => findPredecessorRows(inputs, sortRowsByTime(inputs.table)));

async function scoreWindows(
  network: SequenceNetwork & { encodings: FeatureEncoding[] },
  columns: RawColumn[],
  predecessors: Int32Array,
  ends: Uint32Array,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
): Promise<Float32Array> {
  const { architecture, scaler, layers, encodings } = network;
  const classes = layers[layers.length - 1].bias.length;
  const scores = new Float32Array(ends.length * classes);
  await pool.forEachChunk(ends.length, CHUNK_ROWS, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / ends.length });
    const { records, rows } = buildSequenceWindows(predecessors, ends.subarray(from, to));
    const x = encodeFeatures(encodings, columns, records);
    const chunk = await pool.run('runWindows', { architecture, scaler, layers }, x, rows);
    scores.set(chunk.scores, from * classes);
  });
  return scores;
}

/** Windows are built within the part, so none reaches into another. */
function buildLabelledWindows(
  { inputs, columns, classes, y }: TrainingSet,
  part: Uint32Array,
  encodings: FeatureEncoding[],
  seed: number,
  purpose: 'training' | 'validation',
): RawWindows {
  const isTraining = purpose === 'training';
  const size = isTraining ? MAX_TRAINING_WINDOWS : MAX_VALIDATION_WINDOWS;
  const ends = undersample(part, y, classes.length, size, createRandom(seed));
  const { records, rows } = buildSequenceWindows(findPredecessorRows(inputs, part), ends);
  const labels = gather(y, ends);
  const sizes = countByClass(gather(y, part), classes.length);
  return {
    rows,
    x: encodeFeatures(encodings, columns, records),
    y: labels,
    weights: isTraining ? computeClassWeights(labels, sizes, BALANCE) : computeSamplingWeights({ y: labels, sizes }),
  };
}

export const sequenceLearner: Learner<SequenceModel> = {
  needsUnbrokenTime: true,

  async train(trainingSet, { variant }, session) {
    const { pool, seed } = session;
    const { development, heldOut, labelled, classes } = trainingSet;
    const architecture = ARCHITECTURES.find((other) => other === variant) ?? 'cnn-gru';
    const trainingRows = development.subarray(0, Math.floor(TRAINING_SHARE * development.length));
    const sample = drawSample(trainingSet, trainingRows, MAX_TRAINING_WINDOWS, seed, 'median');
    const { encodings } = sample;
    const scaler = fitRankScaler(sample.x);

    await session.beginStage('Training the network');
    const plan = {
      architecture,
      scaler,
      train: buildLabelledWindows(trainingSet, trainingRows, encodings, seed, 'training'),
      validation: buildLabelledWindows(
        trainingSet,
        development.subarray(trainingRows.length),
        encodings,
        seed,
        'validation',
      ),
    };
    const epochs = Math.max(2, Math.round((EPOCHS * session.budget) / DETECTOR_KINDS.sequence.budget));
    const { layers, score, curves, backend, samplesPerSecond } = await session.runWithCurves(
      SEARCH_DEADLINE_SHARE,
      (jobBudget) => pool.run('trainSequences', { ...plan, epochs }, jobBudget),
    );

    await session.beginStage('Testing it, and going on with the latest records');
    const allWindows = buildLabelledWindows(trainingSet, labelled, encodings, seed, 'training');
    const [scores, refitted] = await Promise.all([
      scoreWindows(
        { architecture, scaler, layers, encodings },
        trainingSet.columns,
        findPredecessorRows(trainingSet.inputs, heldOut),
        heldOut,
        pool,
      ),
      pool.run(
        'trainSequences',
        { architecture, scaler, train: allWindows, initialLayers: layers, epochs: Math.min(epochs, REFIT_EPOCHS) },
        session.createJobBudget(REFIT_DEADLINE_SHARE),
      ),
    ]);
    return {
      features: trainingSet.features,
      confusion: buildConfusionMatrix(
        gather(trainingSet.y, heldOut),
        pickBestClasses(scores, classes.length),
        classes.length,
      ),
      learned: {
        kind: 'sequence',
        architecture,
        encodings,
        scaler,
        layers: session.recordCutOff(refitted).layers,
        typical: computeTypicalRecord(sample),
        findings: {
          rows: allWindows.y.length,
          variant: architecture,
          validation: score,
          curves,
          backend,
          samplesPerSecond,
        },
      },
    };
  },

  formatName: ({ findings }) => `${DETECTOR_KINDS.sequence.name} (${findings.variant})`,

  score: async (learned, _, { inputs, columns }, rows, pool, checkpoint) => ({
    scores: await scoreWindows(learned, columns, getPredecessors(inputs), rows, pool, checkpoint),
  }),

  /** The record's own features are changed, and the rest of its window stays as it was. */
  async explain(learned, classes, { inputs, columns }, row, label, pool) {
    const { records, rows } = buildSequenceWindows(getPredecessors(inputs), Uint32Array.of(row));
    const x = encodeFeatures(learned.encodings, columns, records);
    const shares = await estimateShapley(getMatrixRow(x, 0), learned.typical, SHAPLEY_PERMUTATIONS, async (mixed) => {
      const count = mixed[0].length;
      const joined = {
        ...x,
        rows: x.rows + count,
        columns: mixed.map((values, feature) => Float32Array.from([...x.columns[feature], ...values])),
      };
      const windows = new Int32Array(count * SEQUENCE_LENGTH).map((_, at) =>
        at % SEQUENCE_LENGTH < SEQUENCE_LENGTH - 1
          ? rows[at % SEQUENCE_LENGTH]
          : x.rows + Math.floor(at / SEQUENCE_LENGTH),
      );
      const { scores } = await pool.run('runWindows', learned, joined, windows);
      return computeClassMargins(scores, classes, label);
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
