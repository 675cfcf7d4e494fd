import type { Dataset, Run } from '../data';
import { sequence } from '../random';
import { binned, binsFor } from './bins';
import { flattened, type Ensemble } from './ensemble';
import { DEFAULT_SHAPE, ShallowGrower } from './shallow';
import { leavesOf, Rows, type Node } from './splits';

/** AdaBoost for any number of classes: SAMME (Zhu, Zou, Rosset and Hastie, 2009). */
export function fitAdaBoost(
  { x, y, classes, weights }: Dataset,
  { rounds, rate, maxDepth }: { rounds: number; rate: number; maxDepth: number },
  { isOver }: Run,
): Ensemble {
  const data = binned(x, binsFor(x.rows));
  const grower = new ShallowGrower(data, classes, { ...DEFAULT_SHAPE, ridge: 0, maxDepth });
  const g = Float32Array.from(y, (label) => weights[label]);
  const features = [...x.columns.keys()];
  const spare = new Uint32Array(x.rows + 1);
  const voteOf = ({ totals }: Node): number => totals.indexOf(Math.max(...totals.slice(0, classes)));
  const trees: Ensemble['trees'] = [];
  for (let round = 0; round < rounds && !(round && isOver()); round++) {
    const rows = new Rows(sequence(x.rows), { width: classes, slot: y, g, h: g }, spare);
    const root = grower.grow(rows, features);
    const leaves = leavesOf(root);
    const total = root.totals[classes];
    const error = Math.max(1e-9, 1 - leaves.reduce((sum, leaf) => sum + leaf.totals[voteOf(leaf)], 0) / total);
    const say = rate * Math.log(((1 - error) / error) * (classes - 1));
    if (say <= 0 && round) break;
    const votesOf = (leaf: Node): number[] => weights.map((_, label) => (label === voteOf(leaf) ? say : 0));
    trees.push(flattened(root, data, 0, votesOf));
    if (error <= 1e-9) break;
    const [boost, norm] = [Math.exp(say), (total * (1 + error * Math.expm1(say))) / x.rows];
    for (const leaf of leaves) {
      const vote = voteOf(leaf);
      for (const row of rows.list.subarray(leaf.from, leaf.to)) g[row] *= (y[row] === vote ? 1 : boost) / norm;
    }
  }
  return { type: 'trees', link: 'softmax', base: weights.map(() => 0), width: classes, trees };
}
