// Deep trees have many small nodes, so each node counts only the features that it tries, one at a time.
import { lowerBound } from '../../table/columns';
import type { Random } from '../random';
import { MAX_BINS, type BinnedMatrix } from './bins';
import type { RowPartition, TreeNode, TreeSplit } from './partition';
import { SplitScanner, type SplitPenalty } from './splits';

interface DeepShape extends SplitPenalty {
  maxDepth: number;
  /** How many features each node tries, not counting those that are constant in it. */
  tries: number;
}

/**
 * A node chooses its split from about this many rows of each class, and then divides all of them. Large nodes are mostly
 * one class, and counting all of it again at every level would be most of the time that a forest takes.
 */
const MAX_ROWS_PER_CLASS = 400;

/** The rows must be listed class by class. Dividing them keeps that order. */
export function growDeepTree(data: BinnedMatrix, rows: RowPartition, shape: DeepShape, random: Random): TreeNode {
  const { width } = rows.targets;
  const scanner = new SplitScanner(width, shape);
  const histogram = new Float64Array(MAX_BINS * (width + 1));
  // The features that are constant in a node stand first here, and stay so for the nodes below it.
  const features = Int32Array.from(data.columns.keys());
  const sample = new NodeSample(rows);

  /** Says whether the feature varies in the sample. */
  function tryFeature(feature: number, best: TreeSplit): boolean {
    const range = fillFeatureHistogram(histogram, data.columns[feature], sample, width);
    const low = range >> 8;
    const high = range & 255;
    if (low < high) scanner.scan(histogram, 0, low, high, feature, sample.totals, best);
    histogram.fill(0, low * (width + 1), (high + 1) * (width + 1));
    return low < high;
  }

  function grow(node: TreeNode, inheritedConstants: number): void {
    const weight = node.totals[width];
    const isPure = node.totals.some((sum, k) => k < width && sum > weight * (1 - 1e-9));
    if (isPure || node.depth >= shape.maxDepth || weight < 2 * shape.minWeight) return;
    const isWhole = sample.drawFrom(node);
    const best = scanner.createEmptySplit();
    let constants = inheritedConstants;
    // A partial shuffle draws the features. One that proves constant moves to the front, and is no try.
    for (let next = constants; next < features.length && (next - constants < shape.tries || best.feature < 0); next++) {
      const drawn = next + Math.floor(random() * (features.length - next));
      const feature = features[drawn];
      features[drawn] = features[next];
      const place = tryFeature(feature, best) ? next : constants++;
      features[next] = features[place];
      features[place] = feature;
    }
    const split = best.feature >= 0 && rows.divide(node, best, data.columns[best.feature]);
    if (split) for (const side of [split.left, split.right]) grow(side, isWhole ? constants : inheritedConstants);
  }

  const root = rows.createRoot();
  grow(root, 0);
  return root;
}

/** The rows from which a node chooses its split, side by side for the features that it tries. */
class NodeSample {
  length = 0;
  readonly totals: number[];
  readonly rows: Int32Array;
  readonly slots: Uint8Array;
  readonly weights: Float32Array;

  constructor(private readonly all: RowPartition) {
    const capacity = Math.min(all.list.length, MAX_ROWS_PER_CLASS * all.targets.width);
    this.rows = new Int32Array(capacity);
    this.slots = new Uint8Array(capacity);
    this.weights = new Float32Array(capacity);
    this.totals = new Array<number>(all.targets.width + 1).fill(0);
  }

  /** Takes every n-th row of each class, at n times its weight. Says whether that was all of them. */
  drawFrom({ from, to }: TreeNode): boolean {
    const { rows, slots, weights, totals } = this;
    const { list, targets } = this.all;
    const { width, slots: labels, values } = targets;
    totals.fill(0);
    let length = 0;
    for (let start = from, end; start < to; start = end) {
      const label = labels[list[start]];
      end = from + lowerBound(to - from, (i) => labels[list[from + i]], label + 1);
      const stride = Math.ceil((end - start) / MAX_ROWS_PER_CLASS);
      for (let i = start + (stride >> 1); i < end; i += stride, length++) {
        rows[length] = list[i];
        slots[length] = label;
        weights[length] = values[list[i]] * stride;
        totals[label] += weights[length];
      }
      totals[width] += totals[label];
    }
    this.length = length;
    return length === to - from;
  }
}

/** Fills the histogram, and gives its lowest and highest bin as the two bytes of one number. */
function fillFeatureHistogram(histogram: Float64Array, bins: Uint8Array, sample: NodeSample, width: number): number {
  const { rows, slots, weights, length } = sample;
  const stride = width + 1;
  let low = 255;
  let high = 0;
  for (let i = 0; i < length; i++) {
    const bin = bins[rows[i]];
    if (bin < low) low = bin;
    if (bin > high) high = bin;
    histogram[bin * stride + slots[i]] += weights[i];
  }
  // These trees classify, so a bin's weight is the total of its sums.
  for (let at = low * stride; at <= high * stride; at += stride) {
    let weight = 0;
    for (let k = 0; k < width; k++) weight += histogram[at + k];
    histogram[at + width] = weight;
  }
  return (low << 8) | high;
}
