// Trees as flat arrays: the one form in which every forest and booster is stored, run and explained.
import { softmax, type Matrix } from '../data';
import type { Binned } from './bins';
import { addLeaves } from './descend';
import { nodesOf, type Node } from './splits';
import type { Tree } from './tree';

export interface Ensemble {
  type: 'trees';
  /** `mean`: leaves hold shares of the classes. `softmax`: they add up to log-odds. */
  link: 'mean' | 'softmax';
  base: number[];
  /** How many outputs a leaf has. */
  width: number;
  trees: Tree[];
  /** For a column of categories, the number that stands for each. */
  recode?: (number[] | null)[];
}

export function flattened(
  root: Node,
  { thresholds }: Binned,
  output: number,
  valuesOf: (leaf: Node) => number[],
  coverOf = ({ from, to }: Node): number => to - from,
): Tree {
  const nodes = nodesOf(root);
  const [feature, child] = [new Int32Array(nodes.length), new Int32Array(nodes.length)];
  const threshold = new Float32Array(nodes.length);
  const values: number[] = [];
  let next = 1;
  nodes.forEach((node, i) => {
    const { split } = node;
    if (split) {
      feature[i] = split.feature;
      threshold[i] = thresholds[split.feature][split.bin];
      child[i] = next;
      next += 2;
    } else {
      child[i] = -1 - values.length;
      for (const value of valuesOf(node)) values.push(value);
    }
  });
  return {
    output,
    feature,
    threshold,
    child,
    cover: Float32Array.from(nodes, coverOf),
    values: Float32Array.from(values),
  };
}

function recoded({ recode }: Pick<Ensemble, 'recode'>, x: Matrix): Matrix {
  const columns = x.columns.map((column, feature) => {
    const numbers = recode?.[feature];
    return numbers ? column.map((code) => numbers[code]) : column;
  });
  return { ...x, columns };
}

export const scaleOf = ({ link, trees }: Ensemble): number => (link === 'mean' ? 1 / trees.length : 1);

/** The outputs before the link, row after row. */
export function margins(ensemble: Ensemble, x: Matrix): Float32Array {
  const { base } = ensemble;
  const sums = new Float32Array(x.rows * base.length);
  addLeaves(sums, ensemble.trees, ensemble.width, recoded(ensemble, x));
  const scale = scaleOf(ensemble);
  for (let at = 0; at < sums.length; at++) sums[at] = base[at % base.length] + scale * sums[at];
  return sums;
}

export function predictTrees(ensemble: Ensemble, x: Matrix): Float32Array {
  const sums = margins(ensemble, x);
  return ensemble.link === 'softmax' ? softmax(sums, ensemble.base.length) : sums;
}
