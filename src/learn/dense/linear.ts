// Perceptron, SGD, SVM, ridge and Gaussian process: a linear layer, on the features or on a Gaussian kernel of them.
import * as tf from '@tensorflow/tfjs';
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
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
  const scaled = applyScaler(scaler, x);
  if (!settings) return { scaler, inputs: scaled };
  const chosen = undersample(createIndexRange(x.rows), y, classes, settings.centres, createRandom(seed));
  const kernel: RbfKernel = { centres: selectDenseRows(scaled, chosen), gamma: settings.narrowness / x.columns.length };
  return { scaler, kernel, inputs: computeDense(() => applyRbfKernel(toTensor(scaled), kernel)) };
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
  const map = fromMlMatrix(cholesky.solve(cholesky.lowerTriangularMatrix));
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
  const products = toMlMatrix(
    computeDense(() => {
      const labels = tf.tensor1d(Int32Array.from(data.y), 'int32');
      // The column of ones is for the bias.
      const x = tf.concat([toTensor(inputs), tf.ones([inputs.rows, 1])], 1);
      const weighted = tf.mul(tf.transpose(x), tf.gather(data.weights, labels));
      return tf.matMul(weighted, tf.concat([x, tf.cast(tf.oneHot(labels, data.classes), 'float32')], 1));
    }),
  );
  const gram = products.subMatrix(0, width, 0, width);
  const prior = Matrix.zeros(width + 1, width + 1).setSubMatrix(
    kernel ? computeKernelPrior(kernel, 0) : Matrix.eye(width),
    0,
    0,
  );
  // The products have a float's precision, so the diagonal is raised by their error.
  const system = Matrix.add(gram, gram.transpose()).div(2).add(prior.mul(settings.noise));
  system.add(Matrix.eye(width + 1).mul(1e-6 * gram.trace()));
  const solution = new CholeskyDecomposition(system).solve(
    products.subMatrix(0, width, width + 1, products.columns - 1),
  );
  return { type: 'layers', scaler, kernel, layers: [toLayer(solution.mul(SOFTMAX_SCALE))] };
}

const toMlMatrix = ({ rows, width, values }: DenseMatrix): Matrix => Matrix.from1DArray(rows, width, values);
const fromMlMatrix = (matrix: Matrix): DenseMatrix => ({
  rows: matrix.rows,
  width: matrix.columns,
  values: Float32Array.from(matrix.to1DArray()),
});

const toLayer = (solution: Matrix): DenseLayer => ({
  weights: fromMlMatrix(solution.subMatrix(0, solution.rows - 2, 0, solution.columns - 1)),
  bias: Float32Array.from(solution.getRow(solution.rows - 1)),
});

/** The kernel among its own centres. */
function computeKernelPrior(kernel: RbfKernel, jitter: number): Matrix {
  const kernelMatrix = toMlMatrix(computeDense(() => applyRbfKernel(toTensor(kernel.centres), kernel)));
  return Matrix.add(kernelMatrix, kernelMatrix.transpose()).div(2).add(Matrix.eye(kernelMatrix.rows).mul(jitter));
}
