import { sum } from 'd3';
import { gather } from '../table/columns';
import { RowGroups } from '../table/groups';
import { shuffle, sampleInOrder, type Random } from './random';

/** Features with no gaps, a column each. */
export interface FeatureMatrix {
  rows: number;
  columns: Float32Array[];
  /** For a column of category codes, how many there are. 0 for a column of numbers. */
  levels: number[];
}

export interface Dataset {
  x: FeatureMatrix;
  y: Uint8Array;
  classes: number;
  /** What a row of each class weighs. */
  weights: number[];
}

/** What every learner is given beside its data. */
export interface FitContext {
  seed: number;
  /** A learner that improves step by step keeps what it has once this says so. */
  isOver: () => boolean;
}

export const selectMatrixRows = (x: FeatureMatrix, rows: Uint32Array): FeatureMatrix => ({
  rows: rows.length,
  columns: x.columns.map((column) => gather(column, rows)),
  levels: x.levels,
});

export const selectMatrixColumns = (x: FeatureMatrix, features: number[]): FeatureMatrix => ({
  rows: x.rows,
  columns: features.map((feature) => x.columns[feature]),
  levels: features.map((feature) => x.levels[feature]),
});

export const getMatrixRow = (x: FeatureMatrix, row: number): Float32Array =>
  Float32Array.from(x.columns, (column) => column[row]);

export function countByClass(y: Uint8Array, classes: number): number[] {
  const counts = new Array<number>(classes).fill(0);
  for (let row = 0; row < y.length; row++) counts[y[row]]++;
  return counts;
}

/** The given rows, class by class. */
export function groupRowsByClass(rows: Uint32Array, y: Uint8Array, classes: number): Uint32Array[] {
  const groups = new RowGroups(new Uint32Array(gather(y, rows)), classes);
  return Array.from({ length: classes }, (_, label) => gather(rows, groups.getRows(label)));
}

/** At most `size` of the rows, in order. Only the largest classes are thinned, so that a rare one keeps all that it has. */
export function undersample(
  rows: Uint32Array,
  y: Uint8Array,
  classes: number,
  size: number,
  random: Random,
): Uint32Array {
  if (rows.length <= size) return rows;
  const isKept = new Uint8Array(y.length);
  let remaining = size;
  groupRowsByClass(rows, y, classes)
    .sort((a, b) => a.length - b.length)
    .forEach((members, i) => {
      const chosen = sampleInOrder(members, Math.floor(remaining / (classes - i)), random);
      for (const row of chosen) isKept[row] = 1;
      remaining -= chosen.length;
    });
  return rows.filter((row) => isKept[row]);
}

/**
 * Weights with a mean of 1 for a sample of classes that have these sizes in the whole.
 * A `balance` of 0 restores the classes' true shares, and 1 makes all of them count alike.
 */
export function computeClassWeights(sample: Uint8Array, sizes: number[], balance: number): number[] {
  const counts = countByClass(sample, sizes.length);
  const shares = sizes.map((size, label) => (counts[label] ? size ** (1 - balance) : 0));
  const total = sum(shares);
  return shares.map((share, label) => (share ? (share * sample.length) / (total * counts[label]) : 0));
}

/** One epoch's rows. A heavy row would throw a gradient step far out, so it comes more often in place of counting more. */
export function drawWeightedOrder({ y, weights }: Pick<Dataset, 'y' | 'weights'>, random: Random): Uint32Array {
  const order: number[] = [];
  y.forEach((label, row) => {
    for (let times = weights[label] + random(); times >= 1; times--) order.push(row);
  });
  return shuffle(Uint32Array.from(order), random);
}

const NEGLIGIBLE_LOG_ODDS = 16;

/** In place, for each row of `width` values. */
export function softmax(values: Float32Array, width: number): Float32Array {
  for (let at = 0; at < values.length; at += width) {
    let top = -Infinity;
    let total = 0;
    for (let k = at; k < at + width; k++) if (values[k] > top) top = values[k];
    for (let k = at; k < at + width; k++) {
      // The exponential is most of the cost, and is not needed for the leader or for the many that are far behind.
      const lag = top - values[k];
      let share = lag === 0 ? 1 : 0;
      if (lag > 0 && lag <= NEGLIGIBLE_LOG_ODDS) share = Math.exp(-lag);
      values[k] = share;
      total += share;
    }
    for (let k = at; k < at + width; k++) values[k] /= total;
  }
  return values;
}

/** For each row, how far a class's score is ahead of the first class's. */
export const computeClassMargins = (scores: Float32Array, classes: number, label: number): Float32Array =>
  new Float32Array(scores.length / classes).map((_, row) => scores[row * classes + label] - scores[row * classes]);

/** The best class of each row. */
export function pickBestClasses(scores: Float32Array, classes: number): Uint8Array {
  const labels = new Uint8Array(scores.length / classes);
  for (let row = 0, at = 0; row < labels.length; row++, at += classes) {
    for (let k = 1; k < classes; k++) if (scores[at + k] > scores[at + labels[row]]) labels[row] = k;
  }
  return labels;
}
