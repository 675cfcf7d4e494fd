// Perceptron, SGD, SVM, ridge and Gaussian process: a linear layer, on the features or on a kernel's bumps.
import * as tf from '@tensorflow/tfjs';
import { CholeskyDecomposition, Matrix as Algebra } from 'ml-matrix';
import { thinned, type Dataset, type Run } from '../data';
import { randomFrom, sequence } from '../random';
import { descend, type DescentSettings } from './descent';
import type { Kernel, Layer, Layered } from './model';
import { denseRows, fitScaler, scaled, type Dense } from './scale';
import { bumps, computed, tensorOf } from './tensors';

interface KernelSettings {
  centres: number;
  /** The kernel's γ, in units of 1 / features. */
  narrowness: number;
}

/** Least squares gives outputs near 0 and 1. Scaled by this, their softmax reads as a score. */
const SHARPNESS = 5;

function prepare({ x, y, classes }: Dataset, settings: KernelSettings | undefined, { seed }: Run) {
  const scaler = fitScaler(x);
  const plain = scaled(scaler, x);
  if (!settings) return { scaler, inputs: plain };
  const chosen = thinned(sequence(x.rows), y, classes, settings.centres, randomFrom(seed));
  const kernel: Kernel = { centres: denseRows(plain, chosen), gamma: settings.narrowness / x.columns.length };
  return { scaler, kernel, inputs: computed(() => bumps(tensorOf(plain), kernel)) };
}

export function fitByDescent(
  data: Dataset,
  settings: DescentSettings & { kernel?: KernelSettings },
  run: Run,
): Layered {
  const { inputs, scaler, kernel } = prepare(data, settings.kernel, run);
  if (!kernel) return { type: 'layers', scaler, layers: [descend(inputs, data, settings, run)] };
  // Nyström's map: in these coordinates the penalty is the kernel's own norm, and descent converges quickly.
  const cholesky = new CholeskyDecomposition(priorOf(kernel, 0.01));
  const map = denseFrom(cholesky.solve(cholesky.lowerTriangularMatrix));
  const { weights, bias } = descend(
    computed(() => tf.matMul(tensorOf(inputs), tensorOf(map))),
    data,
    settings,
    run,
  );
  const layer = { weights: computed(() => tf.matMul(tensorOf(map), tensorOf(weights))), bias };
  return { type: 'layers', scaler, kernel, layers: [layer] };
}

/**
 * Ridge regression on the classes' indicators. With a kernel it is the posterior mean of a sparse Gaussian process
 * (the subset of regressors), and `noise` is the variance of the labels' noise.
 */
export function fitLeastSquares(
  data: Dataset,
  settings: { noise: number; kernel?: KernelSettings },
  run: Run,
): Layered {
  const { inputs, scaler, kernel } = prepare(data, settings.kernel, run);
  const { width } = inputs;
  const products = algebraOf(
    computed(() => {
      const labels = tf.tensor1d(Int32Array.from(data.y), 'int32');
      const x = tf.pad(
        tensorOf(inputs),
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
    kernel ? priorOf(kernel, 0) : Algebra.eye(width),
    0,
    0,
  );
  // The products have a float's precision, so the diagonal is raised by their error.
  const system = Algebra.add(gram, gram.transpose()).div(2).add(prior.mul(settings.noise));
  system.add(Algebra.eye(width + 1).mul(1e-6 * gram.trace()));
  const solution = new CholeskyDecomposition(system).solve(
    products.subMatrix(0, width, width + 1, products.columns - 1),
  );
  return { type: 'layers', scaler, kernel, layers: [layerOf(solution.mul(SHARPNESS))] };
}

const algebraOf = ({ rows, width, values }: Dense): Algebra => Algebra.from1DArray(rows, width, values);
const denseFrom = (matrix: Algebra): Dense => ({
  rows: matrix.rows,
  width: matrix.columns,
  values: Float32Array.from(matrix.to1DArray()),
});

const layerOf = (solution: Algebra): Layer => ({
  weights: denseFrom(solution.subMatrix(0, solution.rows - 2, 0, solution.columns - 1)),
  bias: Float32Array.from(solution.getRow(solution.rows - 1)),
});

/** The kernel among its own centres. */
function priorOf(kernel: Kernel, jitter: number): Algebra {
  const among = algebraOf(computed(() => bumps(tensorOf(kernel.centres), kernel)));
  return Algebra.add(among, among.transpose()).div(2).add(Algebra.eye(among.rows).mul(jitter));
}
