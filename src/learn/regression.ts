// Least squares for many targets at once, and boosted trees on what it leaves.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import type { FeatureMatrix, FitContext } from './data';
import { createIndexRange } from './random';
import { binMatrix } from './trees/bins';
import { flattenTree } from './trees/ensemble';
import { toHistogramRows } from './trees/histograms';
import { DEFAULT_TREE_SHAPE, ShallowGrower } from './trees/shallow';
import { RowPartition, type TreeNode } from './trees/partition';
import type { FlatTree } from './trees/tree';

function computeMeanProduct(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let row = 0; row < a.length; row++) sum += a[row] * b[row];
  return sum / a.length;
}

/** The mean products of the columns with each other, with the penalty on the diagonal, ready to solve with. */
function decomposeGram(columns: Float32Array[], penalty: number): CholeskyDecomposition {
  const gram = Matrix.eye(columns.length).mul(penalty);
  columns.forEach((column, i) => {
    for (let j = 0; j <= i; j++) {
      const value = gram.get(i, j) + computeMeanProduct(column, columns[j]);
      gram.set(i, j, value).set(j, i, value);
    }
  });
  return new CholeskyDecomposition(gram);
}

/** For each target, the ridge weights of the columns. */
export function fitRidge(columns: Float32Array[], targets: Float32Array[], penalty: number): number[][] {
  const products = new Matrix(columns.map((column) => targets.map((target) => computeMeanProduct(column, target))));
  return decomposeGram(columns, penalty).solve(products).transpose().to2DArray();
}

/** For standardised columns, this is the inverse of their correlation matrix. */
export const invertGram = (columns: Float32Array[], penalty: number): number[][] =>
  decomposeGram(columns, penalty).solve(Matrix.eye(columns.length)).transpose().to2DArray();

/** For each column, the ridge weights of all the others. They are one row of the same inverse each. */
export const regressEachOnOthers = (columns: Float32Array[], penalty: number): number[][] =>
  invertGram(columns, penalty).map((row, own) => row.map((value, i) => (i === own ? 0 : -value / row[own])));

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
  const grower = new ShallowGrower(toHistogramRows(data, 1), SHAPE);
  const slots = new Uint8Array(x.rows);
  const weights = new Float32Array(x.rows).fill(1);
  const scratch = new Uint32Array(x.rows + 1);
  return targets.flatMap(({ output, values }) => {
    const residuals = values.slice();
    const trees: FlatTree[] = [];
    const features = [...x.columns.keys()].filter((feature) => feature !== output);
    for (let round = 0; round < ROUNDS && !isOver(); round++) {
      const rows = new RowPartition(createIndexRange(x.rows), { width: 1, slots, values: residuals, weights }, scratch);
      const applyLeaf = (leaf: TreeNode): number[] => {
        const [sum, count] = leaf.totals;
        const step = (RATE * sum) / count;
        for (const row of rows.getRows(leaf)) residuals[row] -= step;
        return [step];
      };
      trees.push(flattenTree(grower.grow(rows, features), data, output, applyLeaf));
    }
    return trees;
  });
}
