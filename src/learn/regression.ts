// Least squares for many targets at once, and boosted trees on what it leaves.
import { CholeskyDecomposition, Matrix as Algebra } from 'ml-matrix';
import type { FeatureMatrix, FitContext } from './data';
import { createIndexRange } from './random';
import { binMatrix } from './trees/bins';
import { flattenTree } from './trees/ensemble';
import { DEFAULT_TREE_SHAPE, ShallowGrower } from './trees/shallow';
import { RowPartition } from './trees/splits';
import type { FlatTree } from './trees/tree';

function computeMeanProduct(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let row = 0; row < a.length; row++) sum += a[row] * b[row];
  return sum / a.length;
}

/** For each target, the ridge weights of the columns. */
export function fitRidge(columns: Float32Array[], targets: Float32Array[] | 'inverse', penalty: number): number[][] {
  const gram = Algebra.eye(columns.length).mul(penalty);
  columns.forEach((a, i) => {
    for (let j = 0; j <= i; j++)
      gram.set(i, j, gram.get(i, j) + computeMeanProduct(a, columns[j])).set(j, i, gram.get(i, j));
  });
  const products =
    targets === 'inverse'
      ? Algebra.eye(columns.length)
      : new Algebra(columns.map((a) => targets.map((b) => computeMeanProduct(a, b))));
  return new CholeskyDecomposition(gram).solve(products).transpose().to2DArray();
}

/** For each column, the ridge weights of all the others. They are one row of the same inverse each. */
export const regressEachOnOthers = (columns: Float32Array[], penalty: number): number[][] =>
  fitRidge(columns, 'inverse', penalty).map((row, own) => row.map((value, i) => (i === own ? 0 : -value / row[own])));

const SHAPE = { ...DEFAULT_TREE_SHAPE, maxLeaves: 10, minWeight: 10, ridge: 0, minGain: 1e-12 };
const ROUNDS = 24;
const RATE = 0.35;
const BINS = 64;

/** Trees for each target, as its output. A target may not use the column of its own number. */
export function boostTargets(
  x: FeatureMatrix,
  targets: { output: number; values: Float32Array }[],
  { isOver }: FitContext,
): FlatTree[] {
  const data = binMatrix(x, BINS);
  const grower = new ShallowGrower(data, 1, SHAPE);
  const slot = new Uint8Array(x.rows);
  const h = new Float32Array(x.rows).fill(1);
  const spare = new Uint32Array(x.rows + 1);
  return targets.flatMap(({ output, values }) => {
    const left = values.slice();
    const trees = [] as FlatTree[];
    const features = [...x.columns.keys()].filter((feature) => feature !== output);
    for (let round = 0; round < ROUNDS && !isOver(); round++) {
      const rows = new RowPartition(createIndexRange(x.rows), { width: 1, slot, g: left, h }, spare);
      trees.push(
        flattenTree(grower.grow(rows, features), data, output, ({ from, to, totals: [sum, count] }) => {
          for (const row of rows.list.subarray(from, to)) left[row] -= (RATE * sum) / count;
          return [(RATE * sum) / count];
        }),
      );
    }
    return trees;
  });
}
