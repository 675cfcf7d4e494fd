// Trees as flat arrays: the one form in which every forest and booster is stored, run and explained.
import { softmax, type FeatureMatrix } from '../data';
import type { BinnedMatrix } from './bins';
import { addLeafValues } from './traverse';
import { listTreeNodes, type TreeNode } from './partition';
import type { FlatTree } from './tree';

export interface TreeEnsemble {
  type: 'trees';
  /** `mean`: leaves hold shares of the classes. `softmax`: they add up to log-odds. */
  link: 'mean' | 'softmax';
  base: number[];
  /** How many outputs a leaf has. */
  width: number;
  trees: FlatTree[];
  /** For a column of categories, the number that stands for each. */
  recode?: (number[] | null)[];
}

export function flattenTree(
  root: TreeNode,
  { thresholds }: BinnedMatrix,
  output: number,
  getLeafValues: (leaf: TreeNode) => number[],
): FlatTree {
  const nodes = listTreeNodes(root);
  const feature = new Int32Array(nodes.length);
  const child = new Int32Array(nodes.length);
  const threshold = new Float32Array(nodes.length);
  const values: number[] = [];
  let nextChild = 1;
  nodes.forEach((node, i) => {
    const { split } = node;
    if (split) {
      feature[i] = split.feature;
      threshold[i] = thresholds[split.feature][split.bin];
      child[i] = nextChild;
      nextChild += 2;
    } else {
      child[i] = -1 - values.length;
      for (const value of getLeafValues(node)) values.push(value);
    }
  });
  return {
    output,
    feature,
    threshold,
    child,
    cover: Float32Array.from(nodes, ({ from, to }) => to - from),
    values: Float32Array.from(values),
  };
}

function recodeCategories({ recode }: Pick<TreeEnsemble, 'recode'>, x: FeatureMatrix): FeatureMatrix {
  const columns = x.columns.map((column, feature) => {
    const numbers = recode?.[feature];
    return numbers ? column.map((code) => numbers[code]) : column;
  });
  return { ...x, columns };
}

export const getEnsembleScale = ({ link, trees }: TreeEnsemble): number => (link === 'mean' ? 1 / trees.length : 1);

/** The outputs before the link, row after row. */
export function computeEnsembleMargins(ensemble: TreeEnsemble, x: FeatureMatrix): Float32Array {
  const { base } = ensemble;
  const sums = new Float32Array(x.rows * base.length);
  addLeafValues(sums, ensemble.trees, ensemble.width, recodeCategories(ensemble, x));
  const scale = getEnsembleScale(ensemble);
  for (let at = 0; at < sums.length; at++) sums[at] = base[at % base.length] + scale * sums[at];
  return sums;
}

export function predictTrees(ensemble: TreeEnsemble, x: FeatureMatrix): Float32Array {
  const sums = computeEnsembleMargins(ensemble, x);
  return ensemble.link === 'softmax' ? softmax(sums, ensemble.base.length) : sums;
}
