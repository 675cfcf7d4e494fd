// Shallow trees have few, large nodes, so each counts all features in one pass, and its sibling is found by subtraction.
import { maxBy as bestOf } from '../../table/order';
import type { BinnedMatrix } from './bins';
import {
  SplitScanner,
  type TreeNode,
  type SplitPenalty,
  type RowPartition,
  type TreeSplit,
  type SplitTargets,
} from './splits';

export interface ShallowShape extends SplitPenalty {
  maxDepth: number;
  /** The leaf that gains most is split first, until there are this many. */
  maxLeaves: number;
  /** All nodes of a level share one split. */
  oblivious?: boolean;
}

export const DEFAULT_TREE_SHAPE = { maxDepth: 32, maxLeaves: 1024, ridge: 1, minWeight: 1e-3, minGain: 1e-6 };

interface OpenLeaf {
  node: TreeNode;
  histogram: Float64Array;
}

export class ShallowGrower {
  private readonly scanner: SplitScanner;
  /** Where each feature's bins start in a histogram, and then its length. */
  private readonly firsts = [0];
  private readonly commonest: number[];
  /** Each row's bins, as places in a histogram. A feature's commonest bin is left out, which is most of a sparse table. */
  private readonly starts: Int32Array;
  private readonly places: Int32Array;
  private readonly unused: Float64Array[] = [];

  constructor(
    private readonly data: BinnedMatrix,
    private readonly width: number,
    private readonly shape: ShallowShape,
  ) {
    this.scanner = new SplitScanner(width, shape);
    for (const { length } of data.thresholds) this.firsts.push(this.firsts[this.firsts.length - 1] + length + 1);
    const starts = (this.starts = new Int32Array(data.rows + 2));
    this.commonest = data.columns.map((bins) => {
      const counts = new Uint32Array(256);
      for (let row = 0; row < bins.length; row++) counts[bins[row]]++;
      const commonest = counts.indexOf(Math.max(...counts));
      for (let row = 0; row < bins.length; row++) if (bins[row] !== commonest) starts[row + 2]++;
      return commonest;
    });
    for (let row = 2; row < starts.length; row++) starts[row] += starts[row - 1];
    const places = (this.places = new Int32Array(starts[data.rows + 1]));
    data.columns.forEach((bins, feature) => {
      const first = this.firsts[feature];
      const commonest = this.commonest[feature];
      for (let row = 0; row < bins.length; row++) {
        if (bins[row] !== commonest) places[starts[row + 1]++] = (first + bins[row]) * (width + 1);
      }
    });
  }

  grow(rows: RowPartition, features: number[]): TreeNode {
    const node = rows.createRoot();
    const root = { node, histogram: this.buildHistogram(rows, node) };
    const left = this.shape.oblivious ? this.growByLevel(root, rows, features) : this.growByLeaf(root, rows, features);
    for (const { histogram } of left) this.unused.push(histogram);
    return node;
  }

  private growByLeaf(root: OpenLeaf, rows: RowPartition, features: number[]): OpenLeaf[] {
    const withSplit = (open: OpenLeaf) => ({ ...open, split: this.findBestSplit(open, features) });
    const open = new Set([withSplit(root)]);
    for (let leaves = 2; leaves <= this.shape.maxLeaves; leaves++) {
      const next = bestOf(open, ({ split }) => split.gain);
      if (!next || next.split.feature < 0) break;
      open.delete(next);
      for (const child of this.divide(next, next.split, rows, leaves === this.shape.maxLeaves))
        open.add(withSplit(child));
    }
    return [...open];
  }

  private growByLevel(root: OpenLeaf, rows: RowPartition, features: number[]): OpenLeaf[] {
    const { firsts, shape } = this;
    let level = [root];
    for (let depth = 1; depth <= shape.maxDepth; depth++) {
      const steps = new Float64Array(firsts[firsts.length - 1]);
      for (const open of level) this.findBestSplit(open, features, steps);
      const best = this.scanner.createEmptySplit();
      for (const feature of features) {
        for (let bin = 0, gain = 0; firsts[feature] + bin + 1 < firsts[feature + 1]; bin++) {
          gain += steps[firsts[feature] + bin];
          if (gain > best.gain) Object.assign(best, { feature, bin, gain });
        }
      }
      if (best.feature < 0) break;
      level = level.flatMap((open) => this.divide(open, best, rows, depth === shape.maxDepth));
    }
    return level;
  }

  private findBestSplit({ node, histogram }: OpenLeaf, features: number[], steps?: Float64Array): TreeSplit {
    const { firsts, scanner } = this;
    const best = scanner.createEmptySplit();
    if (node.totals[this.width] < 2 * this.shape.minWeight) return best;
    for (const feature of features) {
      const high = firsts[feature + 1] - firsts[feature] - 1;
      scanner.scan(histogram, firsts[feature], 0, high, feature, node.totals, best, steps);
    }
    return best;
  }

  /** Gives the nodes that may be split further. */
  private divide({ node, histogram }: OpenLeaf, split: TreeSplit, rows: RowPartition, isLast: boolean): OpenLeaf[] {
    const sides = rows.divide(node, split, this.data.columns[split.feature]);
    if (!sides) return [{ node, histogram }];
    if (isLast || node.depth + 1 >= this.shape.maxDepth) return (this.unused.push(histogram), []);
    const { left, right } = sides;
    const [smaller, larger] = left.to - left.from < right.to - right.from ? [left, right] : [right, left];
    const counted = this.buildHistogram(rows, smaller);
    subtract(histogram, counted);
    return [
      { node: smaller, histogram: counted },
      { node: larger, histogram },
    ];
  }

  private buildHistogram({ list, targets }: RowPartition, { from, to, totals }: TreeNode): Float64Array {
    const { width, firsts } = this;
    const histogram = this.unused.pop()?.fill(0) ?? new Float64Array(firsts[firsts.length - 1] * (width + 1));
    addRows(histogram, list.subarray(from, to), targets, this.starts, this.places);
    this.commonest.forEach((bin, feature) => {
      const end = firsts[feature + 1] * (width + 1);
      for (let k = 0; k <= width; k++) {
        let rest = totals[k];
        for (let at = firsts[feature] * (width + 1) + k; at < end; at += width + 1) rest -= histogram[at];
        histogram[(firsts[feature] + bin) * (width + 1) + k] = rest;
      }
    });
    return histogram;
  }
}

function addRows(
  histogram: Float64Array,
  rows: Uint32Array,
  targets: SplitTargets,
  starts: Int32Array,
  places: Int32Array,
): void {
  const { width, slot, g, h } = targets;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] | 0;
    const value = g[row];
    const weight = h[row];
    const offset = slot[row];
    for (let j = starts[row], end = starts[row + 1]; j < end; j++) {
      const at = places[j];
      histogram[(at + offset) | 0] += value;
      histogram[(at + width) | 0] += weight;
    }
  }
}

function subtract(from: Float64Array, part: Float64Array): void {
  for (let at = 0; at < from.length; at++) from[at] -= part[at];
}
