// Running trees. Thirty-two rows go down together as the bits of one number, so a node costs one AND for all of them.
import { gather } from '../../table/columns';
import { argsort } from '../../table/order';
import type { FeatureMatrix } from '../data';
import { createIndexRange } from '../random';
import { assignBins } from './bins';
import type { FlatTree } from './tree';

const LANES = 32;
const SORTING_TREES = 3;

/** Numbers the distinct cuts of all trees, feature by feature in ascending order. */
function indexCuts(trees: FlatTree[], features: number) {
  const sets = Array.from({ length: features }, () => new Set<number>());
  for (const { child, feature, threshold } of trees) {
    child.forEach((left, node) => left >= 0 && sets[feature[node]].add(threshold[node]));
  }
  const thresholds = sets.map((set) => Float32Array.from(set).sort());
  const firsts = [0];
  const numbers = thresholds.map((values, feature) => {
    firsts.push(firsts[feature] + values.length + 1);
    return new Map(Array.from(values, (value, i) => [value, firsts[feature] + i + 1]));
  });
  const ofNodes = trees.map(({ feature, threshold }) =>
    feature.map((tested, node) => numbers[tested].get(threshold[node]) ?? 0),
  );
  return { thresholds, firsts, ofNodes };
}

/** Sorts rows by their leaves in a few trees. Rows that are alike take the same branches, so fewer nodes are visited. */
function sortRowsByLeaves(rows: Uint32Array, trees: FlatTree[], { columns }: FeatureMatrix): Uint32Array {
  const keys = new Float64Array(rows.length);
  for (const { child, feature, threshold } of trees.slice(0, SORTING_TREES)) {
    for (let i = 0; i < rows.length; i++) {
      let node = 0;
      while (child[node] >= 0) node = child[node] + (columns[feature[node]][rows[i]] > threshold[node] ? 1 : 0);
      keys[i] = keys[i] * child.length + node;
    }
  }
  return gather(rows, argsort(keys));
}

/** Adds the values of the leaves that these rows reach to their outputs. */
export function addLeafValues(
  sums: Float32Array,
  trees: FlatTree[],
  width: number,
  x: FeatureMatrix,
  chosen = createIndexRange(x.rows),
): void {
  if (!chosen.length) return;
  const rows = sortRowsByLeaves(chosen, trees, x);
  const outputs = sums.length / x.rows;
  const { thresholds, firsts, ofNodes } = indexCuts(trees, x.columns.length);
  const used = [...thresholds.keys()].filter((feature) => thresholds[feature].length);
  const places = used.map((feature) => assignBins(gather(x.columns[feature], rows), thresholds[feature]));
  // For each cut, the rows that are above it.
  const above = new Int32Array(firsts[firsts.length - 1]);
  const totals = new Float64Array(outputs * LANES);
  const stack = new Int32Array(2 * LANES);
  for (let from = 0; from < rows.length; from += LANES) {
    const count = Math.min(LANES, rows.length - from);
    above.fill(0);
    used.forEach((feature, i) =>
      markRowsAboveCuts(above, firsts[feature], firsts[feature + 1], places[i], from, count),
    );
    totals.fill(0);
    for (let tree = 0; tree < trees.length; tree++)
      traverseTree(trees[tree], ofNodes[tree], above, width, totals, stack);
    for (let i = 0; i < count; i++) {
      for (let k = 0, at = rows[from + i] * outputs; k < outputs; k++) sums[at + k] += totals[k * LANES + i];
    }
  }
}

function markRowsAboveCuts(
  above: Int32Array,
  first: number,
  end: number,
  places: Uint8Array,
  from: number,
  count: number,
): void {
  for (let i = 0; i < count; i++) above[first + places[from + i]] |= 1 << i;
  for (let cut = end - 1, higher = 0; cut > first; cut--) above[cut] = higher |= above[cut];
}

function traverseTree(
  tree: FlatTree,
  cuts: Int32Array,
  above: Int32Array,
  width: number,
  totals: Float64Array,
  stack: Int32Array,
): void {
  const { child, values, output } = tree;
  for (let node = 0, here = -1, waiting = 0; ;) {
    const left = child[node];
    if (left >= 0) {
      const right = here & above[cuts[node]];
      node = right === here ? left + 1 : left;
      if (right === 0 || right === here) continue;
      stack[waiting++] = left + 1;
      stack[waiting++] = right;
      here ^= right;
      continue;
    }
    for (let k = 0; k < width; k++) {
      const value = values[~left + k];
      if (value === 0) continue;
      const last = ((output + k) << 5) + 31;
      for (let bits = here; bits !== 0; bits &= (bits - 1) | 0)
        totals[(last - Math.clz32(bits & (-bits | 0))) | 0] += value;
    }
    if (waiting === 0) return;
    here = stack[--waiting];
    node = stack[--waiting];
  }
}
