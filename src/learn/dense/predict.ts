import * as tf from '@tensorflow/tfjs';
import type { Matrix } from '../data';
import type { Layered, Neighbours } from './model';
import { scaled, type Dense } from './scale';
import { bumps, computed, squaredDistances, tensorOf } from './tensors';

const BLOCK = 1024;

export function predictDense(model: Layered | Neighbours, x: Matrix, classes: number): Float32Array {
  const scores = new Float32Array(x.rows * classes);
  for (let from = 0; from < x.rows; from += BLOCK) {
    const inputs = scaled(model.scaler, x, from, Math.min(x.rows, from + BLOCK));
    scores.set(model.type === 'layers' ? throughLayers(model, inputs) : votesOf(model, inputs), from * classes);
  }
  return scores;
}

const throughLayers = ({ kernel, layers }: Layered, inputs: Dense): Float32Array =>
  computed(() =>
    tf.softmax(
      layers.reduce<tf.Tensor2D>(
        (values, { weights, bias }, i) => tf.add(tf.matMul(i ? tf.relu(values) : values, tensorOf(weights)), bias),
        kernel ? bumps(tensorOf(inputs), kernel) : tensorOf(inputs),
      ),
    ),
  ).values;

/** The k nearest points vote, each by its class's weight and the inverse of its distance. */
function votesOf({ points, labels, weights, k }: Neighbours, inputs: Dense): Float32Array {
  const { values: distances } = computed(() => squaredDistances(tensorOf(inputs), tensorOf(points)));
  const votes = new Float32Array(inputs.rows * weights.length);
  for (let row = 0; row < inputs.rows; row++) {
    const nearest = smallest(distances.subarray(row * points.rows, (row + 1) * points.rows), k);
    const says = nearest.map(
      (point) => weights[labels[point]] / (0.1 + Math.sqrt(distances[row * points.rows + point])),
    );
    const total = says.reduce((sum, say) => sum + say);
    nearest.forEach((point, i) => (votes[row * weights.length + labels[point]] += says[i] / total));
  }
  return votes;
}

function smallest(values: Float32Array, count: number): number[] {
  const kept: number[] = [];
  for (let i = 0, bar = Infinity; i < values.length; i++) {
    if (values[i] >= bar) continue;
    let at = Math.min(kept.length, count - 1);
    for (; at > 0 && values[kept[at - 1]] > values[i]; at--) kept[at] = kept[at - 1];
    kept[at] = i;
    if (kept.length === count) bar = values[kept[count - 1]];
  }
  return kept;
}
