// A tree while it grows: its nodes, and the rows that each of them owns.

/** Row `r` adds `values[r]` to sum number `slots[r]` of its node, and `weights[r]` to the node's weight. */
export interface SplitTargets {
  /** How many sums a node has. */
  width: number;
  slots: Uint8Array;
  values: Float32Array;
  weights: Float32Array;
}

/** Bins up to `bin` go left. */
export interface TreeSplit {
  feature: number;
  bin: number;
  gain: number;
}

/** It owns the rows from `from` to `to` of the partition's list. `totals` has the sums, then the weight. */
export interface TreeNode {
  from: number;
  to: number;
  depth: number;
  totals: number[];
  split?: TreeSplit & { left: TreeNode; right: TreeNode };
}

/** Below this many rows, a loop copies more quickly than `set`. */
const MIN_BULK_COPY = 64;

/** The list of rows that a tree is grown on. Each node owns a stretch of it. */
export class RowPartition {
  private readonly sums: Float64Array;

  constructor(
    readonly list: Uint32Array,
    readonly targets: SplitTargets,
    /** Room for as many rows again and one more, which the trees of one fit share. */
    private readonly scratch: Uint32Array,
  ) {
    this.sums = new Float64Array(targets.width);
  }

  createRoot(): TreeNode {
    return { from: 0, to: this.list.length, depth: 0, totals: this.sumTotals(0, this.list.length) };
  }

  getRows({ from, to }: TreeNode): Uint32Array {
    return this.list.subarray(from, to);
  }

  /** Applies a split, unless it would leave a side without rows. */
  divide(node: TreeNode, { feature, bin, gain }: TreeSplit, bins: Uint8Array): TreeNode['split'] {
    const { from, to } = node;
    const middle = this.moveRowsAbove(bin, bins, from, to);
    if (middle === from || middle === to) return undefined;

    const isLeftSmaller = middle - from < to - middle;
    const smaller = isLeftSmaller ? this.sumTotals(from, middle) : this.sumTotals(middle, to);
    const larger = node.totals.map((total, k) => total - smaller[k]);
    const depth = node.depth + 1;
    const left = { from, to: middle, depth, totals: isLeftSmaller ? smaller : larger };
    const right = { from: middle, to, depth, totals: isLeftSmaller ? larger : smaller };
    node.split = { feature, bin, gain, left, right };
    return node.split;
  }

  /** Moves them to the end of the stretch, and gives where they start. Rows keep their order, which suits the cache. */
  private moveRowsAbove(bin: number, bins: Uint8Array, from: number, to: number): number {
    const { list, scratch } = this;
    let middle = from;
    let moved = 0;
    // Each row is written to both sides, and only one side advances: a branch here would be mispredicted often.
    for (let i = from; i < to; i++) {
      const row = list[i];
      const goesRight = (bin - bins[row]) >>> 31;
      list[middle] = row;
      scratch[moved] = row;
      middle = (middle + 1 - goesRight) | 0;
      moved = (moved + goesRight) | 0;
    }
    if (moved > MIN_BULK_COPY) list.set(scratch.subarray(0, moved), middle);
    else for (let i = 0; i < moved; i++) list[middle + i] = scratch[i];
    return middle;
  }

  private sumTotals(from: number, to: number): number[] {
    const { list, sums } = this;
    const { slots, values, weights } = this.targets;
    let weight = 0;
    for (let i = from; i < to; i++) {
      const row = list[i];
      sums[slots[row]] += values[row];
      weight += weights[row];
    }
    const totals: number[] = [];
    for (let k = 0; k < sums.length; k++) {
      totals.push(sums[k]);
      sums[k] = 0;
    }
    totals.push(weight);
    return totals;
  }
}

/** Level by level, so that two siblings are side by side. */
export function listTreeNodes(root: TreeNode): TreeNode[] {
  const nodes = [root];
  for (const { split } of nodes) if (split) nodes.push(split.left, split.right);
  return nodes;
}

export const listTreeLeaves = (root: TreeNode): TreeNode[] => listTreeNodes(root).filter(({ split }) => !split);
