// Exact Shapley values for trees in polynomial time: Algorithm 2 of Lundberg, Erion and Lee, arXiv:1802.03888.
import { getEnsembleScale, type TreeEnsemble } from './ensemble';
import type { FlatTree } from './tree';

/** No tree of ours is deeper, and a file that holds a deeper one is refused. */
export const MAX_TREE_DEPTH = 64;
const PATH_BUFFER_SIZE = ((MAX_TREE_DEPTH + 2) * (MAX_TREE_DEPTH + 3)) / 2;

// The distinct features on the way to a node, for each depth of the walk one after another. `zero` and `one` are the
// shares that flow this way without and with a feature, and `mass` is the weight of the subsets of each size.
const feature = new Int32Array(PATH_BUFFER_SIZE);
const zero = new Float64Array(PATH_BUFFER_SIZE);
const one = new Float64Array(PATH_BUFFER_SIZE);
const mass = new Float64Array(PATH_BUFFER_SIZE);

function extend(at: number, length: number): void {
  const without = zero[at + length];
  const withIt = one[at + length];
  mass[at + length] = length ? 0 : 1;
  for (let i = length - 1; i >= 0; i--) {
    mass[at + i + 1] += (withIt * mass[at + i] * (i + 1)) / (length + 1);
    mass[at + i] *= (without * (length - i)) / (length + 1);
  }
}

/** The total weight of the subsets once one feature is taken off a path. `apply` also changes the weights. */
function unwind(at: number, last: number, index: number, apply: boolean): number {
  const without = zero[at + index];
  const withIt = one[at + index];
  let carried = mass[at + last];
  let total = 0;
  for (let i = last - 1; i >= 0; i--) {
    const weight = withIt ? (carried * (last + 1)) / (i + 1) : (mass[at + i] * (last + 1)) / (without * (last - i));
    carried = mass[at + i] - (weight * without * (last - i)) / (last + 1);
    total += weight;
    if (apply) mass[at + i] = weight;
  }
  return total;
}

function explainTree(tree: FlatTree, row: Float32Array, valueAt: (place: number) => number, into: Float64Array): void {
  const { child, cover, threshold } = tree;
  function visit(node: number, from: number, length: number, by: number, without: number, withIt: number): void {
    const at = from + length + 1;
    for (let i = 0; i < length; i++) {
      feature[at + i] = feature[from + i];
      zero[at + i] = zero[from + i];
      one[at + i] = one[from + i];
      mass[at + i] = mass[from + i];
    }
    feature[at + length] = by;
    zero[at + length] = without;
    one[at + length] = withIt;
    extend(at, length);
    if (child[node] < 0) {
      const value = valueAt(~child[node]);
      for (let i = 1; value && i <= length; i++) {
        into[feature[at + i]] += unwind(at, length, i, false) * (one[at + i] - zero[at + i]) * value;
      }
      return;
    }
    const tested = tree.feature[node];
    let share = 1;
    let follows = 1;
    let earlier = 1;
    while (earlier <= length && feature[at + earlier] !== tested) earlier++;
    if (earlier <= length) {
      [share, follows] = [zero[at + earlier], one[at + earlier]];
      unwind(at, length, earlier, true);
      for (const values of [feature, zero, one]) values.copyWithin(at + earlier, at + earlier + 1, at + length + 1);
      length--;
    }
    const side = +(row[tested] > threshold[node]);
    const taken = child[node] + side;
    const other = child[node] + 1 - side;
    visit(taken, at, length + 1, tested, (share * cover[taken]) / cover[node], follows);
    visit(other, at, length + 1, tested, (share * cover[other]) / cover[node], 0);
  }
  visit(0, 0, 0, -1, 1, 1);
}

/** What each feature adds to the margin of class `label` over that of class `other`. */
export function computeTreeShapley(
  ensemble: TreeEnsemble,
  values: Float32Array,
  label: number,
  other: number,
): number[] {
  const { recode, width, trees } = ensemble;
  const row = values.map((value, i) => recode?.[i]?.[value] ?? value);
  const shares = new Float64Array(row.length);
  for (const tree of trees) {
    const [pro, contra] = [label, other].map((output) => output - tree.output);
    const at = (place: number, k: number): number => (k >= 0 && k < width ? tree.values[place + k] : 0);
    if ((pro >= 0 && pro < width) || (contra >= 0 && contra < width))
      explainTree(tree, row, (place) => at(place, pro) - at(place, contra), shares);
  }
  return Array.from(shares, (share) => share * getEnsembleScale(ensemble));
}
