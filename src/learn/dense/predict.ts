import * as tf from '@tensorflow/tfjs';
import type { FeatureMatrix } from '../data';
import type { LayeredModel, NeighboursModel } from './model';
import { applyScaler, type DenseMatrix } from './scale';
import { applyDenseLayers, applyRbfKernel, computeDense, computeSquaredDistances, toTensor } from './tensors';

const CHUNK_ROWS = 1024;

export function predictDense(model: LayeredModel | NeighboursModel, x: FeatureMatrix, classes: number): Float32Array {
  const scores = new Float32Array(x.rows * classes);
  for (let from = 0; from < x.rows; from += CHUNK_ROWS) {
    const inputs = applyScaler(model.scaler, x, from, Math.min(x.rows, from + CHUNK_ROWS));
    scores.set(
      model.type === 'layers' ? predictWithLayers(model, inputs) : predictWithNeighbours(model, inputs),
      from * classes,
    );
  }
  return scores;
}

const predictWithLayers = ({ kernel, layers }: LayeredModel, inputs: DenseMatrix): Float32Array =>
  computeDense(() => {
    const x = kernel ? applyRbfKernel(toTensor(inputs), kernel) : toTensor(inputs);
    return tf.softmax(applyDenseLayers(layers, x));
  }).values;

/** The k nearest points vote, each by its class's weight and the inverse of its distance. */
function predictWithNeighbours({ points, labels, weights, k }: NeighboursModel, inputs: DenseMatrix): Float32Array {
  const { values: distances } = computeDense(() => computeSquaredDistances(toTensor(inputs), toTensor(points)));
  const votes = new Float32Array(inputs.rows * weights.length);
  for (let row = 0; row < inputs.rows; row++) {
    const nearest = findSmallestIndexes(distances.subarray(row * points.rows, (row + 1) * points.rows), k);
    const voteWeights = nearest.map(
      (point) => weights[labels[point]] / (0.1 + Math.sqrt(distances[row * points.rows + point])),
    );
    const total = voteWeights.reduce((sum, voteWeight) => sum + voteWeight);
    nearest.forEach((point, i) => (votes[row * weights.length + labels[point]] += voteWeights[i] / total));
  }
  return votes;
}

/** The smallest first. It inserts into a short sorted list, which most values never enter. */
function findSmallestIndexes(values: Float32Array, count: number): number[] {
  const kept: number[] = [];
  for (let i = 0, cutoff = Infinity; i < values.length; i++) {
    if (values[i] >= cutoff) continue;
    let at = Math.min(kept.length, count - 1);
    for (; at > 0 && values[kept[at - 1]] > values[i]; at--) kept[at] = kept[at - 1];
    kept[at] = i;
    if (kept.length === count) cutoff = values[kept[count - 1]];
  }
  return kept;
}
