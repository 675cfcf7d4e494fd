// Scaling and one-hot encoding, for the learners that measure distances or take gradient steps.
import { lowerBound } from '../../table/columns';
import type { FeatureMatrix } from '../data';

export interface Scaler {
  centre: number[];
  spread: number[];
  levels: number[];
  /** If given, a value is its rank among these, in place of its distance from the centre. */
  quantiles?: number[][];
}

/** Rows one after another. */
export interface DenseMatrix {
  rows: number;
  width: number;
  values: Float32Array;
}

const MAX_DEVIATIONS = 5;
const QUANTILES = 24;

/** Byte counts span nine orders of magnitude, and a broken sensor thirty. */
export const signedLog1p = (value: number): number => Math.sign(value) * Math.log1p(Math.abs(value)) || 0;

export function fitScaler({ columns, levels, rows }: FeatureMatrix): Scaler {
  const scaler: Scaler = { centre: [], spread: [], levels };
  for (const column of columns) {
    let sum = 0;
    let squares = 0;
    // Sums about the first value lose fewer digits than sums about 0.
    const origin = signedLog1p(column[0]);
    for (let row = 0; row < rows; row++) {
      const value = signedLog1p(column[row]) - origin;
      sum += value;
      squares += value * value;
    }
    scaler.centre.push(origin + sum / rows);
    scaler.spread.push(Math.sqrt(Math.max(0, squares / rows - (sum / rows) ** 2)) || 1);
  }
  return scaler;
}

const pickQuantiles = (sorted: ArrayLike<number>): number[] =>
  Array.from({ length: QUANTILES + 1 }, (_, i) => sorted[Math.round((i * (sorted.length - 1)) / QUANTILES)]);

/** Puts each feature between 0 and 1 by its rank, so that microseconds and gigabytes are spread alike. */
export function fitRankScaler({ columns, levels }: FeatureMatrix): Scaler {
  const quantiles = columns.map((column) => {
    const sorted = column.toSorted();
    // Rare values get steps of their own too, or an attack's would all look alike.
    const distinctValues = [...new Set(sorted)];
    return [...new Set([...pickQuantiles(sorted), ...pickQuantiles(distinctValues)])].sort((a, b) => a - b);
  });
  return { levels, quantiles, centre: levels.map(() => 0), spread: levels.map(() => 1) };
}

function computeRank(steps: number[], value: number): number {
  const above = lowerBound(steps.length, (at) => steps[at], value);
  if (above === 0 || above === steps.length) return Math.sign(above);
  return (above - (steps[above] - value) / (steps[above] - steps[above - 1])) / (steps.length - 1);
}

/** The feature that each scaled column comes from. */
export const listSourceFeatures = ({ levels }: Pick<Scaler, 'levels'>): number[] =>
  levels.flatMap((count, feature) => new Array<number>(count || 1).fill(feature));

export function applyScaler(scaler: Scaler, x: FeatureMatrix, from = 0, to = x.rows): DenseMatrix {
  const rows = to - from;
  const width = listSourceFeatures(scaler).length;
  const values = new Float32Array(rows * width);
  let first = 0;
  x.columns.forEach((column, feature) => {
    const centre = scaler.centre[feature];
    const spread = scaler.spread[feature];
    const levels = scaler.levels[feature];
    const steps = scaler.quantiles?.[feature];
    for (let row = from, at = first; row < to; row++, at += width) {
      if (levels) values[at + column[row]] = 1;
      else if (steps) values[at] = computeRank(steps, column[row]);
      else
        values[at] = Math.max(-MAX_DEVIATIONS, Math.min(MAX_DEVIATIONS, (signedLog1p(column[row]) - centre) / spread));
    }
    first += levels || 1;
  });
  return { rows, width, values };
}

export function selectDenseRows({ width, values }: DenseMatrix, rows: Uint32Array): DenseMatrix {
  const picked = new Float32Array(rows.length * width);
  for (let i = 0; i < rows.length; i++) {
    for (let k = 0; k < width; k++) picked[i * width + k] = values[rows[i] * width + k];
  }
  return { rows: rows.length, width, values: picked };
}
