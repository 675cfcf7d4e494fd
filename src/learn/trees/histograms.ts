// Histograms of all features at once. A bin holds the sums of its rows, and then their weight.
import { maxIndex } from 'd3';
import { gather } from '../../table/columns';
import { MAX_BINS, type BinnedMatrix } from './bins';
import type { SplitTargets } from './partition';

/** A binned matrix that is also stored row by row, as the places in a histogram that each row adds to. */
export interface HistogramRows extends BinnedMatrix {
  /** How many numbers a bin holds. */
  binSize: number;
  /** The number of each feature's first bin, and then the number of bins. */
  firstBins: number[];
  /** Each feature's commonest bin is left out of the rows and found by subtraction, which is most of a sparse table. */
  commonestBins: number[];
  /** Where each row's places start, and then how many there are. */
  starts: Int32Array;
  places: Uint16Array | Int32Array;
}

/** Short numbers where they are enough, so that more rows fit the cache. */
const createPlaces = (count: number, histogramLength: number): HistogramRows['places'] =>
  histogramLength <= 2 ** 16 ? new Uint16Array(count) : new Int32Array(count);

export const getHistogramLength = ({ firstBins, binSize }: Pick<HistogramRows, 'firstBins' | 'binSize'>): number =>
  firstBins[firstBins.length - 1] * binSize;

function findCommonestBin(bins: Uint8Array): number {
  const counts = new Uint32Array(MAX_BINS);
  for (let row = 0; row < bins.length; row++) counts[bins[row]]++;
  return maxIndex(counts);
}

/** `width` is how many sums a bin has. */
export function toHistogramRows(data: BinnedMatrix, width: number): HistogramRows {
  const binSize = width + 1;
  const firstBins = [0];
  data.thresholds.forEach(({ length }, feature) => firstBins.push(firstBins[feature] + length + 1));
  const commonestBins = data.columns.map(findCommonestBin);

  const starts = new Int32Array(data.rows + 1);
  data.columns.forEach((bins, feature) => {
    const commonest = commonestBins[feature];
    for (let row = 0; row < bins.length; row++) if (bins[row] !== commonest) starts[row + 1]++;
  });
  for (let row = 0; row < data.rows; row++) starts[row + 1] += starts[row];

  const places = createPlaces(starts[data.rows], getHistogramLength({ firstBins, binSize }));
  const next = starts.slice();
  data.columns.forEach((bins, feature) => {
    const first = firstBins[feature];
    const commonest = commonestBins[feature];
    for (let row = 0; row < bins.length; row++) {
      if (bins[row] !== commonest) places[next[row]++] = (first + bins[row]) * binSize;
    }
  });
  return { ...data, binSize, firstBins, commonestBins, starts, places };
}

/** A copy of these rows, numbered from 0. Side by side they fit the cache, as rows strewn over a table do not. */
export function selectHistogramRows(all: HistogramRows, rows: Uint32Array): HistogramRows {
  const { starts: oldStarts, places: oldPlaces } = all;
  const starts = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) starts[i + 1] = starts[i] + oldStarts[rows[i] + 1] - oldStarts[rows[i]];
  const places = createPlaces(starts[rows.length], getHistogramLength(all));
  for (let i = 0, at = 0; i < rows.length; i++) {
    for (let old = oldStarts[rows[i]], end = starts[i + 1]; at < end;) places[at++] = oldPlaces[old++];
  }
  return { ...all, rows: rows.length, columns: all.columns.map((bins) => gather(bins, rows)), starts, places };
}

/** Fills an empty histogram with these rows, which add up to `totals`. */
export function fillHistogram(
  histogram: Float64Array,
  data: HistogramRows,
  rows: Uint32Array,
  targets: SplitTargets,
  totals: number[],
): void {
  addRows(histogram, data, rows, targets);
  const { binSize, firstBins, commonestBins } = data;
  for (let feature = 0; feature < commonestBins.length; feature++) {
    const end = firstBins[feature + 1] * binSize;
    for (let k = 0; k < binSize; k++) {
      let rest = totals[k];
      for (let at = firstBins[feature] * binSize + k; at < end; at += binSize) rest -= histogram[at];
      histogram[(firstBins[feature] + commonestBins[feature]) * binSize + k] = rest;
    }
  }
}

/** The innermost loop of boosting. `| 0` spares it the checks for overflow. */
function addRows(
  histogram: Float64Array,
  { starts, places }: HistogramRows,
  rows: Uint32Array,
  { width, slots, values, weights }: SplitTargets,
): void {
  const weightSlot = width | 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] | 0;
    const value = values[row];
    const weight = weights[row];
    const slot = slots[row];
    for (let j = starts[row], end = starts[row + 1]; j < end; j++) {
      const at = places[j];
      histogram[(at + slot) | 0] += value;
      histogram[(at + weightSlot) | 0] += weight;
    }
  }
}

export function subtractHistogram(whole: Float64Array, part: Float64Array): void {
  for (let at = 0; at < whole.length; at++) whole[at] -= part[at];
}
