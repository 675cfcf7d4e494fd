// Perceptron, SGD, SVM, ridge and Gaussian process: a linear layer, on the features or on a kernel's bumps.
import * as tf from '@tensorflow/tfjs';
import { CholeskyDecomposition, Matrix as Algebra } from 'ml-matrix';
import { undersample, type Dataset, type FitContext } from '../data';
import { createRandom, createIndexRange } from '../random';
import { runGradientDescent, type DescentSettings } from './descent';
import type { RbfKernel, DenseLayer, LayeredModel } from './model';
import { selectDenseRows, fitScaler, applyScaler, type DenseMatrix } from './scale';
import { applyRbfKernel, computeDense, toTensor } from './tensors';

interface KernelSettings {
  centres: number;
  /** The kernel's γ, in units of 1 / features. */
  narrowness: number;
}

/** Least squares gives outputs near 0 and 1. Scaled by this, their softmax reads as a score. */
const SOFTMAX_SCALE = 5;

function prepareInputs({ x, y, classes }: Dataset, settings: KernelSettings | undefined, { seed }: FitContext) {
  const scaler = fitScaler(x);
  const plain = applyScaler(scaler, x);
  if (!settings) return { scaler, inputs: plain };
  const chosen = undersample(createIndexRange(x.rows), y, classes, settings.centres, createRandom(seed));
  const kernel: RbfKernel = { centres: selectDenseRows(plain, chosen), gamma: settings.narrowness / x.columns.length };
  return { scaler, kernel, inputs: computeDense(() => applyRbfKernel(toTensor(plain), kernel)) };
}

export function fitByDescent(
  data: Dataset,
  settings: DescentSettings & { kernel?: KernelSettings },
  run: FitContext,
): LayeredModel {
  const { inputs, scaler, kernel } = prepareInputs(data, settings.kernel, run);
  if (!kernel) return { type: 'layers', scaler, layers: [runGradientDescent(inputs, data, settings, run)] };
  // Nyström's map: in these coordinates the penalty is the kernel's own norm, and descent converges quickly.
  const cholesky = new CholeskyDecomposition(computeKernelPrior(kernel, 0.01));
  const map = fromAlgebra(cholesky.solve(cholesky.lowerTriangularMatrix));
  const { weights, bias } = runGradientDescent(
    computeDense(() => tf.matMul(toTensor(inputs), toTensor(map))),
    data,
    settings,
    run,
  );
  const layer = { weights: computeDense(() => tf.matMul(toTensor(map), toTensor(weights))), bias };
  return { type: 'layers', scaler, kernel, layers: [layer] };
}

/**
 * Ridge regression on the classes' indicators. With a kernel it is the posterior mean of a sparse Gaussian process
 * (the subset of regressors), and `noise` is the variance of the labels' noise.
 */
export function fitLeastSquares(
  data: Dataset,
  settings: { noise: number; kernel?: KernelSettings },
  run: FitContext,
): LayeredModel {
  const { inputs, scaler, kernel } = prepareInputs(data, settings.kernel, run);
  const { width } = inputs;
  const products = toAlgebra(
    computeDense(() => {
      const labels = tf.tensor1d(Int32Array.from(data.y), 'int32');
      const x = tf.pad(
        toTensor(inputs),
        [
          [0, 0],
          [0, 1],
        ],
        1,
      );
      const weighted = tf.mul(tf.transpose(x), tf.gather(data.weights, labels));
      return tf.matMul(weighted, tf.concat([x, tf.cast(tf.oneHot(labels, data.classes), 'float32')], 1));
    }),
  );
  const gram = products.subMatrix(0, width, 0, width);
  const prior = Algebra.zeros(width + 1, width + 1).setSubMatrix(
    kernel ? computeKernelPrior(kernel, 0) : Algebra.eye(width),
    0,
    0,
  );
  // The products have a float's precision, so the diagonal is raised by their error.
  const system = Algebra.add(gram, gram.transpose()).div(2).add(prior.mul(settings.noise));
  system.add(Algebra.eye(width + 1).mul(1e-6 * gram.trace()));
  const solution = new CholeskyDecomposition(system).solve(
    products.subMatrix(0, width, width + 1, products.columns - 1),
  );
  return { type: 'layers', scaler, kernel, layers: [toLayer(solution.mul(SOFTMAX_SCALE))] };
}

const toAlgebra = ({ rows, width, values }: DenseMatrix): Algebra => Algebra.from1DArray(rows, width, values);
const fromAlgebra = (matrix: Algebra): DenseMatrix => ({
  rows: matrix.rows,
  width: matrix.columns,
  values: Float32Array.from(matrix.to1DArray()),
});

const toLayer = (solution: Algebra): DenseLayer => ({
  weights: fromAlgebra(solution.subMatrix(0, solution.rows - 2, 0, solution.columns - 1)),
  bias: Float32Array.from(solution.getRow(solution.rows - 1)),
});

/** The kernel among its own centres. */
function computeKernelPrior(kernel: RbfKernel, jitter: number): Algebra {
  const among = toAlgebra(computeDense(() => applyRbfKernel(toTensor(kernel.centres), kernel)));
  return Algebra.add(among, among.transpose()).div(2).add(Algebra.eye(among.rows).mul(jitter));
}
