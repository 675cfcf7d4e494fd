// The decision tree and the random forest (Breiman, 2001).
import { ascendingOrder } from '../../table/order';
import type { Dataset, Run } from '../data';
import { randomFrom } from '../random';
import { binned, type Binned } from './bins';
import { growDeep } from './deep';
import { flattened, type Ensemble } from './ensemble';
import { nodesOf, Rows, type Node } from './splits';

export interface ForestSettings {
  /** A single tree sees every row and every feature. */
  trees: number;
  maxDepth: number;
  /** The least weight in a leaf, where an average row weighs 1. */
  minLeaf: number;
  /** Grows only part `index` of `count`, so that several workers can share a forest. */
  part?: [index: number, count: number];
}

function* treesOf(data: Binned, { y, classes, weights }: Dataset, settings: ForestSettings, run: Run): Generator<Node> {
  const { trees, maxDepth, minLeaf, part: [part, parts] = [0, 1] } = settings;
  const features = data.columns.length;
  const tries = trees > 1 ? Math.floor(Math.sqrt(features)) : features;
  const shape = { maxDepth, tries, ridge: 0, minWeight: Math.max(1e-6, minLeaf - 1e-6), minGain: 1e-9 };
  const [drawn, list, spare] = [new Uint8Array(y.length), new Uint32Array(y.length), new Uint32Array(y.length + 1)];
  const [g, order] = [new Float32Array(y.length), ascendingOrder(Float32Array.from(y))];
  for (let tree = Math.floor((trees * part) / parts); tree < Math.floor((trees * (part + 1)) / parts); tree++) {
    const random = randomFrom(run.seed, tree);
    drawn.fill(trees > 1 ? 0 : 1);
    if (trees > 1) for (let i = 0; i < y.length; i++) drawn[(random() * y.length) | 0]++;
    let count = 0;
    for (let i = 0; i < y.length; i++) {
      const row = order[i];
      g[row] = drawn[row] * weights[y[row]];
      list[count] = row;
      count += -drawn[row] >>> 31;
    }
    yield growDeep(data, new Rows(list.subarray(0, count), { width: classes, slot: y, g, h: g }, spare), shape, random);
    if (run.isOver()) return;
  }
}

export function fitForest(dataset: Dataset, settings: ForestSettings, run: Run): Ensemble {
  const { classes } = dataset;
  const data = binned(dataset.x);
  const sharesOf = ({ totals }: Node): number[] => totals.slice(0, classes).map((sum) => sum / totals[classes]);
  const trees = Array.from(treesOf(data, dataset, settings, run), (root) => flattened(root, data, 0, sharesOf));
  return { type: 'trees', link: 'mean', base: new Array<number>(classes).fill(0), width: classes, trees };
}

/** For each class and feature, the fall in that class's term of the Gini impurity. A class's values add up to 1. */
export function forestImportance(dataset: Dataset, settings: ForestSettings, run: Run): number[][] {
  const { classes, x } = dataset;
  const falls = Array.from({ length: classes }, () => x.columns.map(() => 0));
  const term = ({ totals }: Node, label: number): number => totals[label] ** 2 / totals[classes];
  for (const root of treesOf(binned(x), dataset, settings, run)) {
    for (const node of nodesOf(root)) {
      if (!node.split) continue;
      const { feature, left, right } = node.split;
      falls.forEach((row, label) => (row[feature] += term(left, label) + term(right, label) - term(node, label)));
    }
  }
  return falls.map((row) => {
    const total = row.reduce((sum, fall) => sum + fall);
    return row.map((fall) => (total > 0 ? Math.max(0, fall / total) : 0));
  });
}
