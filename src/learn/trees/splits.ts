// The split criterion that every tree shares.

/**
 * Row `r` adds `g[r]` to sum number `slot[r]`, and `h[r]` to the weight. A split gains Σ sum² / (weight + λ) on its two
 * sides, less the same for the whole. With a slot for each class that is the fall in Gini impurity; with one slot and
 * even weights, in the residual sum of squares; and with gradients and curvatures, Newton's gain.
 */
export interface SplitTargets {
  width: number;
  slot: Uint8Array;
  g: Float32Array;
  h: Float32Array;
}

export interface SplitPenalty {
  /** λ. */
  ridge: number;
  /** The least weight on either side. */
  minWeight: number;
  minGain: number;
}

/** The rows from `from` to `to` of the grower's list. `totals` has the sums, then the weight. */
export interface TreeNode {
  from: number;
  to: number;
  depth: number;
  totals: number[];
  split?: TreeSplit & { left: TreeNode; right: TreeNode };
}

/** Bins up to `bin` go left. */
export interface TreeSplit {
  feature: number;
  bin: number;
  gain: number;
}

/** What subtracting histograms may leave in an empty bin. */
const EPSILON = 1e-9;

function scoreNode(totals: number[], ridge: number): number {
  let squares = 0;
  for (let k = 0; k + 1 < totals.length; k++) squares += totals[k] * totals[k];
  return squares / (totals[totals.length - 1] + ridge);
}

export class SplitScanner {
  private readonly left: Float64Array;

  constructor(
    private readonly width: number,
    private readonly penalty: SplitPenalty,
  ) {
    this.left = new Float64Array(width);
  }

  createEmptySplit(): TreeSplit {
    return { feature: -1, bin: 0, gain: this.penalty.minGain };
  }

  /**
   * Improves `best` by the cuts between bins `low` and `high` of a feature whose bin 0 is number `first` of a histogram.
   * `steps`, if given, receives at each bin by how much the gain of cutting there differs from that of the bin before.
   */
  scan(
    histogram: Float64Array,
    first: number,
    low: number,
    high: number,
    feature: number,
    totals: number[],
    best: TreeSplit,
    steps?: Float64Array,
  ): void {
    const { width, left } = this;
    const { ridge, minWeight } = this.penalty;
    const total = totals[width];
    const whole = scoreNode(totals, ridge);
    for (let k = 0; k < width; k++) left[k] = 0;
    let weight = 0;
    let previous = low;
    let lastGain = 0;
    for (let bin = low, at = (first + low) * (width + 1); bin <= high; bin++, at += width + 1) {
      if (histogram[at + width] < EPSILON) continue;
      const isAllowed = weight >= minWeight && total - weight >= minWeight;
      let onLeft = 0;
      let onRight = 0;
      for (let k = 0; k < width; k++) {
        const sum = left[k];
        onLeft += sum * sum;
        onRight += (totals[k] - sum) * (totals[k] - sum);
        left[k] = sum + histogram[at + k];
      }
      const gain = isAllowed ? onLeft / (weight + ridge) + onRight / (total - weight + ridge) - whole : 0;
      if (gain > best.gain) {
        best.gain = gain;
        best.feature = feature;
        // Half-way across the empty bins between the two sides.
        best.bin = (previous + bin - 1) >> 1;
      }
      if (steps) steps[first + previous] += gain - lastGain;
      weight += histogram[at + width];
      previous = bin;
      lastGain = gain;
    }
    if (steps) steps[first + previous] -= lastGain;
  }
}

/** The list of rows that a tree is grown on. Each node owns a stretch of it. */
export class RowPartition {
  constructor(
    readonly list: Uint32Array,
    readonly targets: SplitTargets,
    /** Room for as many rows again, which the trees of one fit share. */
    private readonly spare: Uint32Array,
  ) {}

  createRoot(): TreeNode {
    return { from: 0, to: this.list.length, depth: 0, totals: this.sumTotals(0, this.list.length) };
  }

  /** Applies a split, unless it would leave a side without rows. Rows keep their order, which suits the cache. */
  divide(node: TreeNode, split: TreeSplit, bins: Uint8Array): TreeNode['split'] {
    const { list, spare } = this;
    const { from, to } = node;
    const { bin } = split;
    let middle = from;
    let moved = 0;
    for (let i = from; i < to; i++) {
      const row = list[i];
      const goesRight = (bin - bins[row]) >>> 31;
      list[middle] = spare[moved] = row;
      middle += 1 - goesRight;
      moved += goesRight;
    }
    if (moved > 64) list.set(spare.subarray(0, moved), middle);
    else for (let i = 0; i < moved; i++) list[middle + i] = spare[i];
    if (!moved || middle === from) return undefined;

    const leftIsSmaller = middle - from < moved;
    const smaller = leftIsSmaller ? this.sumTotals(from, middle) : this.sumTotals(middle, to);
    const larger = node.totals.map((total, k) => total - smaller[k]);
    const depth = node.depth + 1;
    const left = { from, to: middle, depth, totals: leftIsSmaller ? smaller : larger };
    const right = { from: middle, to, depth, totals: leftIsSmaller ? larger : smaller };
    return (node.split = { feature: split.feature, bin, gain: split.gain, left, right });
  }

  private sumTotals(from: number, to: number): number[] {
    const { list } = this;
    const { width, slot, g, h } = this.targets;
    const totals = new Array<number>(width + 1).fill(0);
    let weight = 0;
    for (let i = from; i < to; i++) {
      const row = list[i];
      totals[slot[row]] += g[row];
      weight += h[row];
    }
    totals[width] = weight;
    return totals;
  }
}

export function listTreeNodes(root: TreeNode): TreeNode[] {
  const nodes = [root];
  for (const { split } of nodes) if (split) nodes.push(split.left, split.right);
  return nodes;
}

export const listTreeLeaves = (root: TreeNode): TreeNode[] => listTreeNodes(root).filter(({ split }) => !split);
