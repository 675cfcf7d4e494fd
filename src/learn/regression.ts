// Least squares for many targets at once, and boosted trees on what it leaves.
import { CholeskyDecomposition, Matrix as Algebra } from 'ml-matrix';
import type { Matrix, Run } from './data';
import { sequence } from './random';
import { binned } from './trees/bins';
import { flattened } from './trees/ensemble';
import { DEFAULT_SHAPE, ShallowGrower } from './trees/shallow';
import { Rows } from './trees/splits';
import type { Tree } from './trees/tree';

function meanProduct(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let row = 0; row < a.length; row++) sum += a[row] * b[row];
  return sum / a.length;
}

/** For each target, the ridge weights of the columns. */
export function ridgeWeights(
  columns: Float32Array[],
  targets: Float32Array[] | 'inverse',
  penalty: number,
): number[][] {
  const gram = Algebra.eye(columns.length).mul(penalty);
  columns.forEach((a, i) => {
    for (let j = 0; j <= i; j++) gram.set(i, j, gram.get(i, j) + meanProduct(a, columns[j])).set(j, i, gram.get(i, j));
  });
  const products =
    targets === 'inverse'
      ? Algebra.eye(columns.length)
      : new Algebra(columns.map((a) => targets.map((b) => meanProduct(a, b))));
  return new CholeskyDecomposition(gram).solve(products).transpose().to2DArray();
}

/** For each column, the ridge weights of all the others. They are one row of the same inverse each. */
export const weightsOfOthers = (columns: Float32Array[], penalty: number): number[][] =>
  ridgeWeights(columns, 'inverse', penalty).map((row, own) =>
    row.map((value, i) => (i === own ? 0 : -value / row[own])),
  );

const SHAPE = { ...DEFAULT_SHAPE, maxLeaves: 10, minWeight: 10, ridge: 0, minGain: 1e-12 };
const [ROUNDS, RATE, BINS] = [24, 0.35, 64];

/** Trees for each target, as its output. A target may not use the column of its own number. */
export function boostTargets(x: Matrix, targets: { output: number; values: Float32Array }[], { isOver }: Run): Tree[] {
  const data = binned(x, BINS);
  const grower = new ShallowGrower(data, 1, SHAPE);
  const [slot, h, spare] = [new Uint8Array(x.rows), new Float32Array(x.rows).fill(1), new Uint32Array(x.rows + 1)];
  return targets.flatMap(({ output, values }) => {
    const [left, trees] = [values.slice(), [] as Tree[]];
    const features = [...x.columns.keys()].filter((feature) => feature !== output);
    for (let round = 0; round < ROUNDS && !isOver(); round++) {
      const rows = new Rows(sequence(x.rows), { width: 1, slot, g: left, h }, spare);
      trees.push(
        flattened(grower.grow(rows, features), data, output, ({ from, to, totals: [sum, count] }) => {
          for (const row of rows.list.subarray(from, to)) left[row] -= (RATE * sum) / count;
          return [(RATE * sum) / count];
        }),
      );
    }
    return trees;
  });
}
