// Exact Shapley values for trees in polynomial time: Algorithm 2 of Lundberg, Erion and Lee, arXiv:1802.03888.
import { getEnsembleScale, type TreeEnsemble } from './ensemble';
import { MAX_TREE_DEPTH, type FlatTree } from './tree';

const PATH_BUFFER_SIZE = ((MAX_TREE_DEPTH + 2) * (MAX_TREE_DEPTH + 3)) / 2;

// The distinct features on the way to a node, for each depth of the walk one after another. The paper's z and o are the
// shares of the data that flow this way without and with a feature, and its w is the weight of the subsets of each size.
const pathFeatures = new Int32Array(PATH_BUFFER_SIZE);
const sharesWithout = new Float64Array(PATH_BUFFER_SIZE);
const sharesWith = new Float64Array(PATH_BUFFER_SIZE);
const subsetWeights = new Float64Array(PATH_BUFFER_SIZE);

/** Brings the weights of the path at `at` up to date with the feature that was put after its first `length`. */
function extendPath(at: number, length: number): void {
  const shareWithout = sharesWithout[at + length];
  const shareWith = sharesWith[at + length];
  subsetWeights[at + length] = length ? 0 : 1;
  for (let i = length - 1; i >= 0; i--) {
    subsetWeights[at + i + 1] += (shareWith * subsetWeights[at + i] * (i + 1)) / (length + 1);
    subsetWeights[at + i] *= (shareWithout * (length - i)) / (length + 1);
  }
}

/** The total weight of the subsets once one feature is taken off a path. `shouldUpdate` also changes the weights. */
function unwindPath(at: number, last: number, index: number, shouldUpdate: boolean): number {
  const shareWithout = sharesWithout[at + index];
  const shareWith = sharesWith[at + index];
  let carried = subsetWeights[at + last];
  let total = 0;
  for (let i = last - 1; i >= 0; i--) {
    const weight = shareWith
      ? (carried * (last + 1)) / (i + 1)
      : (subsetWeights[at + i] * (last + 1)) / (shareWithout * (last - i));
    carried = subsetWeights[at + i] - (weight * shareWithout * (last - i)) / (last + 1);
    total += weight;
    if (shouldUpdate) subsetWeights[at + i] = weight;
  }
  return total;
}

function explainTree(
  tree: FlatTree,
  row: Float32Array,
  getLeafValue: (place: number) => number,
  shares: Float64Array,
): void {
  const { child, cover, threshold } = tree;
  function visit(
    node: number,
    from: number,
    length: number,
    splitFeature: number,
    shareWithout: number,
    shareWith: number,
  ): void {
    const at = from + length + 1;
    for (let i = 0; i < length; i++) {
      pathFeatures[at + i] = pathFeatures[from + i];
      sharesWithout[at + i] = sharesWithout[from + i];
      sharesWith[at + i] = sharesWith[from + i];
      subsetWeights[at + i] = subsetWeights[from + i];
    }
    pathFeatures[at + length] = splitFeature;
    sharesWithout[at + length] = shareWithout;
    sharesWith[at + length] = shareWith;
    extendPath(at, length);
    if (child[node] < 0) {
      const value = getLeafValue(~child[node]);
      for (let i = 1; value && i <= length; i++) {
        shares[pathFeatures[at + i]] +=
          unwindPath(at, length, i, false) * (sharesWith[at + i] - sharesWithout[at + i]) * value;
      }
      return;
    }
    const tested = tree.feature[node];
    let share = 1;
    let follows = 1;
    let earlier = 1;
    while (earlier <= length && pathFeatures[at + earlier] !== tested) earlier++;
    if (earlier <= length) {
      // The path has met this feature before, so the two splits count as one.
      share = sharesWithout[at + earlier];
      follows = sharesWith[at + earlier];
      unwindPath(at, length, earlier, true);
      for (const values of [pathFeatures, sharesWithout, sharesWith])
        values.copyWithin(at + earlier, at + earlier + 1, at + length + 1);
      length--;
    }
    const side = Number(row[tested] > threshold[node]);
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
    const hasOutput = (output: number): boolean => output >= tree.output && output < tree.output + width;
    if (!hasOutput(label) && !hasOutput(other)) continue;
    const getValue = (leaf: number, output: number): number =>
      hasOutput(output) ? tree.values[leaf + output - tree.output] : 0;
    explainTree(tree, row, (leaf) => getValue(leaf, label) - getValue(leaf, other), shares);
  }
  return Array.from(shares, (share) => share * getEnsembleScale(ensemble));
}
