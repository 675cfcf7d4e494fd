// Shallow trees have few, large nodes, so each counts all features in one pass, and its sibling is found by subtraction.
import { maxBy } from '../../table/order';
import { fillHistogram, getHistogramLength, subtractHistogram, type HistogramRows } from './histograms';
import type { RowPartition, TreeNode, TreeSplit } from './partition';
import { SplitScanner, type SplitPenalty } from './splits';

export interface ShallowShape extends SplitPenalty {
  maxDepth: number;
  /** The leaf that gains most is split first, until there are this many. */
  maxLeaves: number;
  /** All nodes of a level share one split. */
  oblivious?: boolean;
}

export const DEFAULT_TREE_SHAPE = { maxDepth: 32, maxLeaves: 1024, ridge: 1, minWeight: 1e-3, minGain: 1e-6 };

/** A leaf that may still be split. */
interface OpenLeaf {
  node: TreeNode;
  histogram: Float64Array;
}

export class ShallowGrower {
  private readonly scanner: SplitScanner;
  private readonly freeHistograms: Float64Array[] = [];

  constructor(
    private readonly data: HistogramRows,
    private readonly shape: ShallowShape,
  ) {
    this.scanner = new SplitScanner(data.binSize - 1, shape);
  }

  grow(rows: RowPartition, features: number[]): TreeNode {
    const node = rows.createRoot();
    const root = { node, histogram: this.buildHistogram(rows, node) };
    const unsplit = this.shape.oblivious
      ? this.growByLevel(root, rows, features)
      : this.growByLeaf(root, rows, features);
    for (const { histogram } of unsplit) this.freeHistograms.push(histogram);
    return node;
  }

  private growByLeaf(root: OpenLeaf, rows: RowPartition, features: number[]): OpenLeaf[] {
    const { maxLeaves } = this.shape;
    const bestSplits = new Map([[root, this.findBestSplit(root, features)]]);
    for (let leaves = 2; leaves <= maxLeaves; leaves++) {
      const best = maxBy(bestSplits, ([, { gain }]) => gain);
      if (!best || best[1].feature < 0) break;
      const [leaf, split] = best;
      bestSplits.delete(leaf);
      for (const child of this.divide(leaf, split, rows, leaves === maxLeaves))
        bestSplits.set(child, this.findBestSplit(child, features));
    }
    return [...bestSplits.keys()];
  }

  private growByLevel(root: OpenLeaf, rows: RowPartition, features: number[]): OpenLeaf[] {
    const { maxDepth } = this.shape;
    let level = [root];
    for (let depth = 1; depth <= maxDepth; depth++) {
      const split = this.findBestSharedSplit(level, features);
      if (split.feature < 0) break;
      level = level.flatMap((leaf) => this.divide(leaf, split, rows, depth === maxDepth));
    }
    return level;
  }

  private findBestSplit({ node, histogram }: OpenLeaf, features: number[], gainChanges?: Float64Array): TreeSplit {
    const { firstBins, binSize } = this.data;
    const best = this.scanner.createEmptySplit();
    if (node.totals[binSize - 1] < 2 * this.shape.minWeight) return best;
    for (const feature of features) {
      const lastBin = firstBins[feature + 1] - firstBins[feature] - 1;
      this.scanner.scan(histogram, firstBins[feature], 0, lastBin, feature, node.totals, best, gainChanges);
    }
    return best;
  }

  /** The split that gains most over all of these leaves together. */
  private findBestSharedSplit(leaves: OpenLeaf[], features: number[]): TreeSplit {
    const { firstBins } = this.data;
    const gainChanges = new Float64Array(firstBins[firstBins.length - 1]);
    for (const leaf of leaves) this.findBestSplit(leaf, features, gainChanges);
    let best = this.scanner.createEmptySplit();
    for (const feature of features) {
      let gain = 0;
      for (let bin = 0; firstBins[feature] + bin + 1 < firstBins[feature + 1]; bin++) {
        gain += gainChanges[firstBins[feature] + bin];
        if (gain > best.gain) best = { feature, bin, gain };
      }
    }
    return best;
  }

  /** Gives the leaves that may be split further. */
  private divide({ node, histogram }: OpenLeaf, split: TreeSplit, rows: RowPartition, isLast: boolean): OpenLeaf[] {
    const sides = rows.divide(node, split, this.data.columns[split.feature]);
    if (!sides) return [{ node, histogram }];
    if (isLast || node.depth + 1 >= this.shape.maxDepth) {
      this.freeHistograms.push(histogram);
      return [];
    }
    const { left, right } = sides;
    const smaller = left.to - left.from < right.to - right.from ? left : right;
    const larger = smaller === left ? right : left;
    const counted = this.buildHistogram(rows, smaller);
    subtractHistogram(histogram, counted);
    return [
      { node: smaller, histogram: counted },
      { node: larger, histogram },
    ];
  }

  private buildHistogram(rows: RowPartition, node: TreeNode): Float64Array {
    const histogram = this.freeHistograms.pop()?.fill(0) ?? new Float64Array(getHistogramLength(this.data));
    fillHistogram(histogram, this.data, rows.getRows(node), rows.targets, node.totals);
    return histogram;
  }
}
