// Running trees. Thirty-two rows go down together as the bits of one number, so a node costs one AND for all of them.
import { gather, lowerBound } from '../../table/columns';
import { argsort } from '../../table/order';
import type { FeatureMatrix } from '../data';
import { assignBins, type BinnedMatrix } from './bins';
import { MAX_TREE_DEPTH, type FlatTree } from './tree';

const BLOCK_ROWS = 32;
const WHOLE_BLOCK = -1;
/** Each output has a total for each row of a block, and then one for what all of them get. */
const TOTALS_PER_OUTPUT = BLOCK_ROWS + 1;
const SORTING_TREES = 3;

/** Binned rows, with those that are alike side by side. They take the same branches, so fewer nodes are visited. */
export interface SortedRows extends BinnedMatrix {
  /** Where each stood before. */
  order: Uint32Array;
  /** For each feature and block, whether all its rows are in one bin. In a sparse table most are. */
  isBlockUniform: Uint8Array[];
}

/** Adds the values of the leaves that each row reaches to its outputs. */
export function addLeafValues(sums: Float32Array, trees: FlatTree[], width: number, x: FeatureMatrix): void {
  const order = sortRowsByLeaves(trees, x);
  const thresholds = listThresholds(trees, x.columns.length);
  const columns = thresholds.map((cuts, feature) =>
    cuts.length ? assignBins(gather(x.columns[feature], order), cuts) : new Uint8Array(),
  );
  traverseTrees(sums, trees, width, {
    rows: x.rows,
    order,
    thresholds,
    columns,
    isBlockUniform: columns.map(findUniformBlocks),
  });
}

/** For rows that many trees will run on, one after another. `data` is `x` in bins. */
export function sortBinnedRows(data: BinnedMatrix, trees: FlatTree[], x: FeatureMatrix): SortedRows {
  const order = sortRowsByLeaves(trees, x);
  const columns = data.columns.map((bins) => gather(bins, order));
  return {
    rows: data.rows,
    order,
    thresholds: data.thresholds,
    columns,
    isBlockUniform: columns.map(findUniformBlocks),
  };
}

function findUniformBlocks(bins: Uint8Array): Uint8Array {
  const isUniform = new Uint8Array(Math.ceil(bins.length / BLOCK_ROWS));
  for (let block = 0; block < isUniform.length; block++) {
    const from = block * BLOCK_ROWS;
    const to = Math.min(bins.length, from + BLOCK_ROWS);
    let row = from + 1;
    while (row < to && bins[row] === bins[from]) row++;
    isUniform[block] = Number(row === to);
  }
  return isUniform;
}

function sortRowsByLeaves(trees: FlatTree[], { rows, columns }: FeatureMatrix): Uint32Array {
  const keys = new Float64Array(rows);
  for (const { child, feature, threshold } of trees.slice(0, SORTING_TREES)) {
    for (let row = 0; row < rows; row++) {
      let node = 0;
      while (child[node] >= 0) node = child[node] + (columns[feature[node]][row] > threshold[node] ? 1 : 0);
      keys[row] = keys[row] * child.length + node;
    }
  }
  return argsort(keys);
}

/** For each feature, the distinct thresholds at which the trees cut it, in ascending order. */
function listThresholds(trees: FlatTree[], features: number): Float32Array[] {
  const sets = Array.from({ length: features }, () => new Set<number>());
  for (const { child, feature, threshold } of trees) {
    for (let node = 0; node < child.length; node++) if (child[node] >= 0) sets[feature[node]].add(threshold[node]);
  }
  return sets.map((set) => Float32Array.from(set).sort());
}

/** A feature that the trees cut. Its cuts have the numbers after `first` and before `end`. */
interface CutFeature {
  first: number;
  end: number;
  bins: Uint8Array;
  isBlockUniform: Uint8Array;
  /** For each bin, the highest cut that it is above, or `first` if there is none. */
  cutByBin: Int32Array;
}

function numberCuts(trees: FlatTree[], data: SortedRows): { features: CutFeature[]; cutByNode: Int32Array[] } {
  const features: CutFeature[] = [];
  const cutByThreshold = listThresholds(trees, data.columns.length).map((cuts, feature) => {
    if (!cuts.length) return undefined;
    const first = features.at(-1)?.end ?? 0;
    const binTops = [...data.thresholds[feature], Infinity];
    const cutByBin = Int32Array.from(binTops, (top) => first + lowerBound(cuts.length, (i) => cuts[i], top));
    features.push({
      first,
      end: first + cuts.length + 1,
      bins: data.columns[feature],
      isBlockUniform: data.isBlockUniform[feature],
      cutByBin,
    });
    return new Map(Array.from(cuts, (threshold, i) => [threshold, first + i + 1]));
  });
  const cutByNode = trees.map(({ feature, threshold }) =>
    feature.map((tested, node) => cutByThreshold[tested]?.get(threshold[node]) ?? 0),
  );
  return { features, cutByNode };
}

/** As `addLeafValues`, for rows that are already binned. The trees must cut only between their bins. */
export function traverseTrees(sums: Float32Array, trees: FlatTree[], width: number, data: SortedRows): void {
  const { rows, order } = data;
  if (!rows) return;
  const outputs = sums.length / rows;
  const { features, cutByNode } = numberCuts(trees, data);
  const rowsAboveCut = new Int32Array(features.at(-1)?.end ?? 0);
  const totals = new Float64Array(outputs * TOTALS_PER_OUTPUT);
  const stack = new Int32Array(2 * MAX_TREE_DEPTH);
  for (let from = 0; from < rows; from += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rows - from);
    rowsAboveCut.fill(0);
    for (const feature of features) markRowsAboveCuts(rowsAboveCut, feature, from, count);
    totals.fill(0);
    for (let i = 0; i < trees.length; i++) traverseTree(trees[i], cutByNode[i], rowsAboveCut, width, totals, stack);
    for (let k = 0; k < outputs; k++) {
      const first = k * TOTALS_PER_OUTPUT;
      const shared = totals[first + BLOCK_ROWS];
      for (let i = 0; i < count; i++) sums[order[from + i] * outputs + k] += shared + totals[first + i];
    }
  }
}

function markRowsAboveCuts(
  rowsAboveCut: Int32Array,
  { first, end, bins, isBlockUniform, cutByBin }: CutFeature,
  from: number,
  count: number,
): void {
  if (isBlockUniform[from / BLOCK_ROWS]) rowsAboveCut[cutByBin[bins[from]]] = WHOLE_BLOCK;
  else for (let i = 0; i < count; i++) rowsAboveCut[cutByBin[bins[from + i]]] |= 1 << i;
  // A row that is above one cut is above all the lower ones.
  let aboveHigher = 0;
  for (let cut = end - 1; cut > first; cut--) {
    aboveHigher |= rowsAboveCut[cut];
    rowsAboveCut[cut] = aboveHigher;
  }
}

/** Takes one block down one tree. Where its rows part, those that go right wait on the stack with their node. */
function traverseTree(
  { child, values, output }: FlatTree,
  cutByNode: Int32Array,
  rowsAboveCut: Int32Array,
  width: number,
  totals: Float64Array,
  stack: Int32Array,
): void {
  let node = 0;
  let rowBits = WHOLE_BLOCK;
  let stackSize = 0;
  for (;;) {
    const left = child[node];
    if (left >= 0) {
      const goingRight = rowBits & rowsAboveCut[cutByNode[node]];
      node = goingRight === rowBits ? left + 1 : left;
      if (goingRight === 0 || goingRight === rowBits) continue;
      stack[stackSize++] = left + 1;
      stack[stackSize++] = goingRight;
      rowBits ^= goingRight;
      continue;
    }
    for (let k = 0; k < width; k++) {
      const value = values[~left + k];
      if (value !== 0) addToRows(totals, (output + k) * TOTALS_PER_OUTPUT, rowBits, value);
    }
    if (stackSize === 0) return;
    rowBits = stack[--stackSize];
    node = stack[--stackSize];
  }
}

function addToRows(totals: Float64Array, first: number, rowBits: number, value: number): void {
  if (rowBits === WHOLE_BLOCK) {
    totals[first + BLOCK_ROWS] += value;
    return;
  }
  // `bits & -bits` is the lowest bit that is set, and `bits & (bits - 1)` clears it.
  const last = first + BLOCK_ROWS - 1;
  for (let bits = rowBits; bits !== 0; bits &= (bits - 1) | 0)
    totals[(last - Math.clz32(bits & (-bits | 0))) | 0] += value;
}
