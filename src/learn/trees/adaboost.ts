import type { Dataset, FitContext } from '../data';
import { createIndexRange } from '../random';
import { binMatrix, chooseBinCount } from './bins';
import { flattenTree, type TreeEnsemble } from './ensemble';
import { toHistogramRows } from './histograms';
import { DEFAULT_TREE_SHAPE, ShallowGrower } from './shallow';
import { listTreeLeaves, RowPartition, type TreeNode } from './partition';

/** A tree with no errors would get an infinite weight. */
const MIN_ERROR = 1e-9;

/** AdaBoost for any number of classes: SAMME (Zhu, Zou, Rosset and Hastie, 2009). */
export function fitAdaBoost(
  { x, y, classes, weights }: Dataset,
  { rounds, rate, maxDepth }: { rounds: number; rate: number; maxDepth: number },
  { isOver }: FitContext,
): TreeEnsemble {
  const data = binMatrix(x, chooseBinCount(x.rows));
  const grower = new ShallowGrower(toHistogramRows(data, classes), { ...DEFAULT_TREE_SHAPE, ridge: 0, maxDepth });
  const rowWeights = Float32Array.from(y, (label) => weights[label]);
  const targets = { width: classes, slots: y, values: rowWeights, weights: rowWeights };
  const features = [...x.columns.keys()];
  const scratch = new Uint32Array(x.rows + 1);
  const findMajorityClass = ({ totals }: TreeNode): number => totals.indexOf(Math.max(...totals.slice(0, classes)));
  const trees: TreeEnsemble['trees'] = [];
  for (let round = 0; round < rounds; round++) {
    if (round > 0 && isOver()) break;
    const rows = new RowPartition(createIndexRange(x.rows), targets, scratch);
    const root = grower.grow(rows, features);
    const leaves = listTreeLeaves(root);
    const total = root.totals[classes];
    const error = Math.max(
      MIN_ERROR,
      1 - leaves.reduce((sum, leaf) => sum + leaf.totals[findMajorityClass(leaf)], 0) / total,
    );
    const treeWeight = rate * Math.log(((1 - error) / error) * (classes - 1));
    if (treeWeight <= 0 && round > 0) break;
    const computeLeafVotes = (leaf: TreeNode): number[] =>
      weights.map((_, label) => (label === findMajorityClass(leaf) ? treeWeight : 0));
    trees.push(flattenTree(root, data, 0, computeLeafVotes));
    if (error <= MIN_ERROR) break;
    const missFactor = Math.exp(treeWeight);
    const meanWeight = (total * (1 + error * Math.expm1(treeWeight))) / x.rows;
    for (const leaf of leaves) {
      const vote = findMajorityClass(leaf);
      for (const row of rows.getRows(leaf)) rowWeights[row] *= (y[row] === vote ? 1 : missFactor) / meanWeight;
    }
  }
  return { type: 'trees', link: 'softmax', base: weights.map(() => 0), width: classes, trees };
}
