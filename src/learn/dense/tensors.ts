// The matrix products of the dense learners, on tfjs.
import * as tf from '@tensorflow/tfjs';
import type { DenseLayer, RbfKernel } from './model';
import type { DenseMatrix } from './scale';

export const toTensor = ({ values, rows, width }: DenseMatrix): tf.Tensor2D => tf.tensor2d(values, [rows, width]);

export const toDenseMatrix = (tensor: tf.Tensor): DenseMatrix => ({
  rows: tensor.shape[0],
  width: tensor.size / tensor.shape[0],
  values: tensor.dataSync<'float32'>().slice(),
});

/** Runs tensor code, and keeps only its result. */
export function computeDense(work: () => tf.Tensor): DenseMatrix {
  const tensor = tf.tidy(work);
  const dense = toDenseMatrix(tensor);
  tensor.dispose();
  return dense;
}

export function computeSquaredDistances(a: tf.Tensor2D, b: tf.Tensor2D): tf.Tensor2D {
  const computeSquaredNorms = (points: tf.Tensor2D) => tf.sum(tf.square(points), 1, true);
  const products = tf.matMul(tf.mul(a, -2), tf.transpose(b));
  // Rounding can take the distance of two equal points below 0.
  return tf.relu(tf.add(tf.add(products, computeSquaredNorms(a)), tf.transpose(computeSquaredNorms(b))));
}

export const applyRbfKernel = (x: tf.Tensor2D, { centres, gamma }: RbfKernel): tf.Tensor2D =>
  tf.exp(tf.mul(computeSquaredDistances(x, toTensor(centres)), -gamma));

/** With rectifiers between the layers. */
export const applyDenseLayers = (layers: DenseLayer[], x: tf.Tensor2D): tf.Tensor2D =>
  layers.reduce<tf.Tensor2D>(
    (values, { weights, bias }, i) => tf.add(tf.matMul(i ? tf.relu(values) : values, toTensor(weights)), bias),
    x,
  );
