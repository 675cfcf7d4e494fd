import { sum } from 'd3';
import type { FeatureMatrix } from '../data';

/** The number of a bin is one byte. */
export const MAX_BINS = 256;
/** The bins are chosen from at most this many values. */
const MAX_SAMPLED_VALUES = 20_000;

/** Each value as the number of its bin. A value above `thresholds[b]` is in a bin after `b`. */
export interface BinnedMatrix {
  rows: number;
  columns: Uint8Array[];
  thresholds: Float32Array[];
}

/** Few rows need few bins, and the time to search them does not shrink with the rows. */
export const chooseBinCount = (rows: number): number => Math.max(32, Math.min(MAX_BINS, rows >> 6));

export function binMatrix(x: FeatureMatrix, maxBins = MAX_BINS): BinnedMatrix {
  const thresholds = x.columns.map((column) => chooseThresholds(column, maxBins));
  return { rows: x.rows, thresholds, columns: x.columns.map((column, i) => assignBins(column, thresholds[i])) };
}

function chooseThresholds(column: Float32Array, maxBins: number): Float32Array {
  const { values, counts } = countDistinctValues(column);
  // A very common value has a bin of its own, and the others share the remaining bins evenly.
  const evenBinSize = sum(counts) / maxBins;
  const isCommon = counts.map((count) => count > evenBinSize);
  const otherBins = Math.max(1, maxBins - 2 * isCommon.filter(Boolean).length);
  const binSize = sum(counts, (count, i) => (isCommon[i] ? 0 : count)) / otherBins;
  const thresholds: number[] = [];
  let filled = 0;
  for (let i = 0; i + 1 < values.length && thresholds.length + 1 < maxBins; i++) {
    filled += counts[i];
    if (values.length > maxBins && filled < binSize && !isCommon[i] && !isCommon[i + 1]) continue;
    const middle = Math.fround(values[i] / 2 + values[i + 1] / 2);
    thresholds.push(middle < values[i + 1] ? middle : values[i]);
    filled = 0;
  }
  return Float32Array.from(thresholds);
}

/** In ascending order, with their counts. Zeros are only counted, so that a sparse column is sampled in full. */
function countDistinctValues(column: Float32Array): { values: number[]; counts: number[] } {
  let nonZeros = 0;
  for (let row = 0; row < column.length; row++) if (column[row] !== 0) nonZeros++;
  const step = Math.ceil(nonZeros / MAX_SAMPLED_VALUES) || 1;
  const sample = new Float32Array(Math.ceil(nonZeros / step) + Number(nonZeros < column.length));
  for (let row = 0, skip = 0, taken = 0; row < column.length; row++) {
    if (column[row] === 0 || skip-- > 0) continue;
    sample[taken++] = column[row];
    skip = step - 1;
  }
  const values: number[] = [];
  const counts: number[] = [];
  for (const value of sample.sort()) {
    if (value === values.at(-1)) {
      counts[counts.length - 1]++;
    } else {
      values.push(value);
      counts.push(value === 0 ? Math.ceil((column.length - nonZeros) / step) : 1);
    }
  }
  return { values, counts };
}

/** For each value, how many of up to 255 ascending thresholds are below it. */
export function assignBins(column: Float32Array, thresholds: Float32Array): Uint8Array {
  const bins = new Uint8Array(column.length);
  const padded = new Float32Array(MAX_BINS).fill(Infinity);
  padded.set(thresholds);
  const binOfZero = padded.findIndex((threshold) => threshold >= 0);
  const firstStep = 1 << (31 - Math.clz32(thresholds.length || 1));
  // A binary search, which runs of one value and zeros skip.
  for (let row = 0, last = 0, bin = binOfZero; row < column.length; row++) {
    const value = column[row];
    if (value !== last) {
      last = value;
      bin = value === 0 ? binOfZero : 0;
      if (value !== 0) for (let step = firstStep; step > 0; step >>= 1) if (value > padded[bin + step - 1]) bin += step;
    }
    bins[row] = bin;
  }
  return bins;
}
