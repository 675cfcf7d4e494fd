// Convolution and pooling across a record's features, recurrent layers over a window of records, and attention.
// Convolution is written as a product, since tfjs cannot train its own on wasm.
import * as tf from '@tensorflow/tfjs';
import type { Dense } from '../dense/scale';
import { apply, times, type Affine } from './parts';
import { CODE, FILTERS, gatesOf, HIDDEN, KERNEL, pooledWidth, type Architecture } from './recurrent-shape';

/** For the even and the odd positions of each record, the features under the kernel. Pooling keeps the larger of a pair. */
function patchesOf({ width, values }: Dense, records: ArrayLike<number>): tf.Tensor2D[] {
  const positions = pooledWidth(width);
  return [0, 1].map((odd) => {
    const patches = new Float32Array(records.length * positions * KERNEL);
    for (let i = 0, at = 0; i < records.length; i++) {
      for (let position = 0; position < positions; position++, at += KERNEL) {
        const first = 2 * position + odd;
        for (let k = 0; records[i] >= 0 && k < KERNEL && first + k < width; k++)
          patches[at + k] = values[records[i] * width + first + k];
      }
    }
    return tf.tensor2d(patches, [records.length * positions, KERNEL]);
  });
}

/** A code for each record. A record below 0 is the blank before a window's first. */
export function encoded(
  architecture: Architecture,
  [first, second]: Affine[],
  inputs: Dense,
  records: ArrayLike<number>,
): tf.Tensor2D {
  if (architecture === 'lstm') {
    const values = new Float32Array(records.length * inputs.width);
    for (let i = 0; i < records.length; i++)
      if (records[i] >= 0)
        values.set(
          inputs.values.subarray(records[i] * inputs.width, (records[i] + 1) * inputs.width),
          i * inputs.width,
        );
    return tf.relu(apply(first, tf.tensor2d(values, [records.length, inputs.width])));
  }
  const [even, odd] = patchesOf(inputs, records).map((patches) =>
    tf.reshape(times(patches, first.weights), [records.length, -1]),
  );
  // A bias repeated along the row is added far more quickly than one that is broadcast over short rows.
  const bias = tf.reshape(tf.mul(tf.ones([even.size / records.length / FILTERS, 1]), first.bias), [-1]);
  return tf.relu(apply(second, tf.relu(tf.add(tf.maximum(even, odd), bias))));
}

function gruStates([input, recurrent]: Affine[], steps: tf.Tensor, length: number): tf.Tensor[] {
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN]);
  return tf.split(apply(input, steps), length).map((step) => {
    const [[gates, proposed], [ownGates, recalled]] = [step, apply(recurrent, state)].map((sums) =>
      tf.split(sums, [2 * HIDDEN, HIDDEN], 1),
    );
    const [update, reset] = tf.split(tf.sigmoid(tf.add(gates, ownGates)), 2, 1);
    const candidate = tf.tanh(tf.add(proposed, tf.mul(reset, recalled)));
    return (state = tf.add(candidate, tf.mul(update, tf.sub(state, candidate))));
  });
}

function lstmStates([input, recurrent]: Affine[], steps: tf.Tensor, length: number): tf.Tensor[] {
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN]);
  let memory = state;
  return tf.split(apply(input, steps), length).map((step) => {
    const [gates, proposed] = tf.split(
      tf.add(step, apply(recurrent, state)),
      [(gatesOf('lstm') - 1) * HIDDEN, HIDDEN],
      1,
    );
    const [write, keep, read] = tf.split(tf.sigmoid(gates), 3, 1);
    memory = tf.add(tf.mul(keep, memory), tf.mul(write, tf.tanh(proposed)));
    return (state = tf.mul(read, tf.tanh(memory)));
  });
}

/** `codes` has every window's oldest record, then every window's next, and so on. `attention` has a row for each window. */
export function judged(
  architecture: Architecture,
  layers: Affine[],
  codes: tf.Tensor2D,
  length: number,
): { outputs: tf.Tensor2D; attention?: tf.Tensor } {
  const [windows, head] = [codes.shape[0] / length, layers[layers.length - 1]];
  if (architecture === 'cnn')
    return {
      outputs: apply(
        head,
        tf.reshape(tf.transpose(tf.reshape(codes, [length, windows, CODE]), [1, 0, 2]), [windows, -1]),
      ),
    };
  const [statesOf, rest] = architecture === 'lstm' ? [lstmStates, layers.slice(1)] : [gruStates, layers.slice(2)];
  const states = statesOf(rest.slice(2), tf.concat(statesOf(rest, codes, length)), length);
  if (architecture === 'lstm') return { outputs: apply(head, states[length - 1]) };

  // softmax(vᵀ tanh(W h + b))
  const all = tf.concat(states);
  const attention = tf.softmax(
    tf.transpose(tf.reshape(times(tf.tanh(apply(rest[4], all)), rest[5].weights), [length, windows])),
  );
  const context = tf.addN(tf.split(tf.mul(all, tf.reshape(tf.transpose(attention), [-1, 1])), length));
  return { outputs: apply(head, tf.concat([context, states[length - 1]], 1)), attention };
}
