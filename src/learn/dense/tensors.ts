// The matrix products of the dense learners, on tfjs.
import * as tf from '@tensorflow/tfjs';
import type { Kernel } from './model';
import type { Dense } from './scale';

export const tensorOf = ({ values, rows, width }: Dense): tf.Tensor2D => tf.tensor2d(values, [rows, width]);

export const denseOf = (tensor: tf.Tensor): Dense => ({
  rows: tensor.shape[0],
  width: tensor.size / tensor.shape[0],
  values: tensor.dataSync<'float32'>().slice(),
});

/** Runs tensor code, and keeps only its result. */
export function computed(work: () => tf.Tensor): Dense {
  const tensor = tf.tidy(work);
  const dense = denseOf(tensor);
  tensor.dispose();
  return dense;
}

export function squaredDistances(a: tf.Tensor2D, b: tf.Tensor2D): tf.Tensor2D {
  const [ofA, ofB] = [a, b].map((points) => tf.sum(tf.square(points), 1, true));
  return tf.relu(tf.add(tf.add(tf.matMul(tf.mul(a, -2), tf.transpose(b)), ofA), tf.transpose(ofB)));
}

export const bumps = (x: tf.Tensor2D, { centres, gamma }: Kernel): tf.Tensor2D =>
  tf.exp(tf.mul(squaredDistances(x, tensorOf(centres)), -gamma));
