// The decision tree and the random forest (Breiman, 2001).
import { argsort } from '../../table/order';
import type { Dataset, FitContext } from '../data';
import { createRandom } from '../random';
import { binMatrix, type BinnedMatrix } from './bins';
import { growDeepTree } from './deep';
import { flattenTree, type TreeEnsemble } from './ensemble';
import { listTreeNodes, RowPartition, type TreeNode } from './partition';

export interface ForestSettings {
  /** A single tree sees every row and every feature. */
  trees: number;
  maxDepth: number;
  /** The least weight in a leaf, where an average row weighs 1. */
  minLeaf: number;
  /** Grows only part `index` of `count`, so that several workers can share a forest. */
  part?: [index: number, count: number];
}

function* growTrees(
  data: BinnedMatrix,
  { y, classes, weights }: Dataset,
  settings: ForestSettings,
  run: FitContext,
): Generator<TreeNode> {
  const { trees, maxDepth, minLeaf, part: [part, parts] = [0, 1] } = settings;
  const features = data.columns.length;
  const tries = trees > 1 ? Math.floor(Math.sqrt(features)) : features;
  const shape = { maxDepth, tries, ridge: 0, minWeight: Math.max(1e-6, minLeaf - 1e-6), minGain: 1e-9 };
  const timesDrawn = new Uint8Array(y.length);
  const list = new Uint32Array(y.length);
  const scratch = new Uint32Array(y.length + 1);
  const rowWeights = new Float32Array(y.length);
  const rowsByClass = argsort(Float32Array.from(y));
  for (let tree = Math.floor((trees * part) / parts); tree < Math.floor((trees * (part + 1)) / parts); tree++) {
    const random = createRandom(run.seed, tree);
    timesDrawn.fill(trees > 1 ? 0 : 1);
    if (trees > 1) for (let i = 0; i < y.length; i++) timesDrawn[(random() * y.length) | 0]++;
    let count = 0;
    for (let i = 0; i < y.length; i++) {
      const row = rowsByClass[i];
      rowWeights[row] = timesDrawn[row] * weights[y[row]];
      list[count] = row;
      // Adds 1 if the row was drawn, without a branch.
      count += -timesDrawn[row] >>> 31;
    }
    yield growDeepTree(
      data,
      new RowPartition(
        list.subarray(0, count),
        { width: classes, slots: y, values: rowWeights, weights: rowWeights },
        scratch,
      ),
      shape,
      random,
    );
    if (run.isOver()) return;
  }
}

export function fitForest(dataset: Dataset, settings: ForestSettings, run: FitContext): TreeEnsemble {
  const { classes } = dataset;
  const data = binMatrix(dataset.x);
  const computeClassShares = ({ totals }: TreeNode): number[] =>
    totals.slice(0, classes).map((sum) => sum / totals[classes]);
  const trees = Array.from(growTrees(data, dataset, settings, run), (root) =>
    flattenTree(root, data, 0, computeClassShares),
  );
  return { type: 'trees', link: 'mean', base: new Array<number>(classes).fill(0), width: classes, trees };
}

/** For each class and feature, the fall in that class's term of the Gini impurity. A class's values add up to 1. */
export function computeForestImportance(dataset: Dataset, settings: ForestSettings, run: FitContext): number[][] {
  const { classes, x } = dataset;
  const gains = Array.from({ length: classes }, () => x.columns.map(() => 0));
  const computePurity = ({ totals }: TreeNode, label: number): number => totals[label] ** 2 / totals[classes];
  for (const root of growTrees(binMatrix(x), dataset, settings, run)) {
    for (const node of listTreeNodes(root)) {
      if (!node.split) continue;
      const { feature, left, right } = node.split;
      gains.forEach(
        (row, label) =>
          (row[feature] += computePurity(left, label) + computePurity(right, label) - computePurity(node, label)),
      );
    }
  }
  return gains.map((row) => {
    const total = row.reduce((sum, gain) => sum + gain);
    return row.map((gain) => (total > 0 ? Math.max(0, gain / total) : 0));
  });
}
