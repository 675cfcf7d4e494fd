// What every network here is made of.
import * as tf from '@tensorflow/tfjs';
import type { DenseLayer } from '../dense/model';
import { toDenseMatrix, toTensor } from '../dense/tensors';
import type { Random } from '../random';

/** `x · w`. Its gradient transposes first, since wasm multiplies transposed inputs several times more slowly. */
export const matMulWithGradient = tf.customGrad((...inputs) => {
  const [x, w, save] = inputs as [tf.Tensor, tf.Tensor, tf.GradSaveFunc];
  save([x, w]);
  return {
    value: tf.matMul(x, w),
    gradFunc: (dy, [input, weights]) => [tf.matMul(dy, tf.transpose(weights)), tf.matMul(tf.transpose(input), dy)],
  };
}) as (x: tf.Tensor, w: tf.Tensor) => tf.Tensor2D;

export interface TrainableLayer {
  weights: tf.Variable;
  bias: tf.Variable;
}

/** Glorot's uniform start, from our own generator so that a seed gives the same network on every back end. */
export function createTrainableLayer(inputs: number, outputs: number, random: Random): TrainableLayer {
  const limit = Math.sqrt(6 / (inputs + outputs));
  const start = new Float32Array(inputs * outputs).map(() => limit * (2 * random() - 1));
  return tf.tidy(() => ({
    weights: tf.variable(tf.tensor2d(start, [inputs, outputs])),
    bias: tf.variable(tf.zeros([outputs])),
  }));
}

export const toDenseLayer = ({ weights, bias }: TrainableLayer): DenseLayer => ({
  weights: toDenseMatrix(weights),
  bias: toDenseMatrix(bias).values,
});

export const toTrainableLayer = ({ weights, bias }: DenseLayer): TrainableLayer =>
  tf.tidy(() => ({ weights: tf.variable(toTensor(weights)), bias: tf.variable(tf.tensor1d(bias)) }));

export const applyLayer = ({ weights, bias }: TrainableLayer, x: tf.Tensor): tf.Tensor2D =>
  tf.add(matMulWithGradient(x, weights), bias);

/** Layers of these sizes, from the input's to the output's. */
export const createLayerStack = (sizes: number[], random: Random): TrainableLayer[] =>
  sizes.slice(1).map((size, i) => createTrainableLayer(sizes[i], size, random));

/** With rectifiers between the layers. */
export const forwardPass = (layers: TrainableLayer[], x: tf.Tensor2D): tf.Tensor2D =>
  layers.reduce((values, layer, i) => applyLayer(layer, i ? tf.relu(values) : values), x);

export const listLayerVariables = (layers: TrainableLayer[]): tf.Variable[] =>
  layers.flatMap(({ weights, bias }) => [weights, bias]);

export function encodeOneHot(labels: ArrayLike<number>, classes: number): tf.Tensor2D {
  const values = new Float32Array(labels.length * classes);
  for (let row = 0; row < labels.length; row++) values[row * classes + labels[row]] = 1;
  return tf.tensor2d(values, [labels.length, classes]);
}

/** The mean over the rows, of outputs before their softmax against the wanted shares. */
export const computeCrossEntropy = (outputs: tf.Tensor, wanted: tf.Tensor): tf.Scalar =>
  tf.div(tf.sum(tf.mul(tf.logSoftmax(outputs), wanted)), -outputs.shape[0]);
