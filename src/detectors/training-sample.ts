// From a training set's rows to data that a learner can take.
import { median, mode } from 'd3';
import {
  computeClassWeights,
  countByClass,
  selectMatrixRows,
  undersample,
  type Dataset,
  type FeatureMatrix,
} from '../learn/data';
import { encodeFeatures, fitEncoding, type FeatureEncoding, type Imputation } from '../learn/encode';
import { createRandom } from '../learn/random';
import { gather, findIndexes } from '../table/columns';
import type { TrainingSet } from './inputs/training-set';

/** Some rows, with how many of each class they stand for. */
export interface TrainingSample {
  x: FeatureMatrix;
  y: Uint8Array;
  sizes: number[];
}

interface DrawnSample extends TrainingSample {
  rows: Uint32Array;
  encodings: FeatureEncoding[];
}

/** Up to `size` of the rows. Given an imputation, it fits encodings on them. Given encodings, it uses those. */
export function drawSample(
  trainingSet: TrainingSet,
  candidates: Uint32Array,
  size: number,
  seed: number,
  encodeBy: Imputation | FeatureEncoding[],
): DrawnSample {
  const { columns, classes, y } = trainingSet;
  const rows = undersample(candidates, y, classes.length, size, createRandom(seed, candidates.length));
  const encodings =
    typeof encodeBy === 'string' ? columns.map((column) => fitEncoding(column, rows, y, encodeBy)) : encodeBy;
  const sizes = countByClass(gather(y, candidates), classes.length);
  return { rows, encodings, x: encodeFeatures(encodings, columns, rows), y: gather(y, rows), sizes };
}

export const keepFeatures = (trainingSet: TrainingSet, features: number[]): TrainingSet => ({
  ...trainingSet,
  features: features.map((feature) => trainingSet.features[feature]),
  columns: features.map((feature) => trainingSet.columns[feature]),
});

export const toDataset = ({ x, y, sizes }: TrainingSample, balance: number): Dataset => ({
  x,
  y,
  classes: sizes.length,
  weights: computeClassWeights(y, sizes, balance),
});

/** How many rows each row of a class stands for. */
export const computeSamplingWeights = ({ y, sizes }: Omit<TrainingSample, 'x'>): number[] =>
  countByClass(y, sizes.length).map((count, label) => count && sizes[label] / count);

/** A normal record that is ordinary in every feature. */
export function computeTypicalRecord({ x, y }: TrainingSample): number[] {
  const normal = findIndexes(y.length, (row) => y[row] === 0).subarray(0, 5000);
  return selectMatrixRows(x, normal).columns.map(
    (column, feature) => column.length && Math.fround(x.levels[feature] ? mode(column) : (median(column) ?? 0)),
  );
}

/** Without what only the thread that drew it needs. */
export const toPlainSample = ({ x, y, sizes }: TrainingSample): TrainingSample => ({ x, y, sizes });
