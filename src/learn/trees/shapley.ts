// Exact Shapley values for trees in polynomial time: Algorithm 2 of Lundberg, Erion and Lee, arXiv:1802.03888.
import { scaleOf, type Ensemble } from './ensemble';
import type { Tree } from './tree';

/** No tree of ours is deeper, and a file that holds a deeper one is refused. */
export const DEEPEST = 64;
const ROOM = ((DEEPEST + 2) * (DEEPEST + 3)) / 2;

// The distinct features on the way to a node, for each depth of the walk one after another. `zero` and `one` are the
// shares that flow this way without and with a feature, and `mass` is the weight of the subsets of each size.
const feature = new Int32Array(ROOM);
const [zero, one, mass] = [new Float64Array(ROOM), new Float64Array(ROOM), new Float64Array(ROOM)];

function extend(at: number, length: number): void {
  const [without, withIt] = [zero[at + length], one[at + length]];
  mass[at + length] = length ? 0 : 1;
  for (let i = length - 1; i >= 0; i--) {
    mass[at + i + 1] += (withIt * mass[at + i] * (i + 1)) / (length + 1);
    mass[at + i] *= (without * (length - i)) / (length + 1);
  }
}

/** The total weight of the subsets once one feature is taken off a path. `apply` also changes the weights. */
function unwind(at: number, last: number, index: number, apply: boolean): number {
  const [without, withIt] = [zero[at + index], one[at + index]];
  let [carried, total] = [mass[at + last], 0];
  for (let i = last - 1; i >= 0; i--) {
    const weight = withIt ? (carried * (last + 1)) / (i + 1) : (mass[at + i] * (last + 1)) / (without * (last - i));
    carried = mass[at + i] - (weight * without * (last - i)) / (last + 1);
    total += weight;
    if (apply) mass[at + i] = weight;
  }
  return total;
}

function explainTree(tree: Tree, row: Float32Array, valueAt: (place: number) => number, into: Float64Array): void {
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
    let [share, follows, earlier] = [1, 1, 1];
    while (earlier <= length && feature[at + earlier] !== tested) earlier++;
    if (earlier <= length) {
      [share, follows] = [zero[at + earlier], one[at + earlier]];
      unwind(at, length, earlier, true);
      for (const values of [feature, zero, one]) values.copyWithin(at + earlier, at + earlier + 1, at + length + 1);
      length--;
    }
    const side = +(row[tested] > threshold[node]);
    const [taken, other] = [child[node] + side, child[node] + 1 - side];
    visit(taken, at, length + 1, tested, (share * cover[taken]) / cover[node], follows);
    visit(other, at, length + 1, tested, (share * cover[other]) / cover[node], 0);
  }
  visit(0, 0, 0, -1, 1, 1);
}

/** What each feature adds to the margin of class `label` over that of class `other`. */
export function treeShapley(ensemble: Ensemble, values: Float32Array, label: number, other: number): number[] {
  const { recode, width, trees } = ensemble;
  const row = values.map((value, i) => recode?.[i]?.[value] ?? value);
  const shares = new Float64Array(row.length);
  for (const tree of trees) {
    const [pro, contra] = [label, other].map((output) => output - tree.output);
    const at = (place: number, k: number): number => (k >= 0 && k < width ? tree.values[place + k] : 0);
    if ((pro >= 0 && pro < width) || (contra >= 0 && contra < width))
      explainTree(tree, row, (place) => at(place, pro) - at(place, contra), shares);
  }
  return Array.from(shares, (share) => share * scaleOf(ensemble));
}
