// Convolution and pooling across a record's features, recurrent layers over a window of records, and attention.
// Convolution is written as a product, since tfjs cannot train its own on wasm.
import * as tf from '@tensorflow/tfjs';
import type { DenseMatrix } from '../dense/scale';
import { applyLayer, matMulWithGradient, type TrainableLayer } from './layers';
import {
  EMBEDDING_SIZE,
  FILTERS,
  countGates,
  HIDDEN_SIZE,
  KERNEL_SIZE,
  getPooledWidth,
  type Architecture,
} from './recurrent-shape';

/** For the even and the odd positions of each record, the features under the kernel. Pooling keeps the larger of a pair. */
function extractPatches({ width, values }: DenseMatrix, records: ArrayLike<number>): tf.Tensor2D[] {
  const positions = getPooledWidth(width);
  return [0, 1].map((odd) => {
    const patches = new Float32Array(records.length * positions * KERNEL_SIZE);
    for (let i = 0, at = 0; i < records.length; i++) {
      for (let position = 0; position < positions; position++, at += KERNEL_SIZE) {
        const first = 2 * position + odd;
        for (let k = 0; records[i] >= 0 && k < KERNEL_SIZE && first + k < width; k++)
          patches[at + k] = values[records[i] * width + first + k];
      }
    }
    return tf.tensor2d(patches, [records.length * positions, KERNEL_SIZE]);
  });
}

/** A code for each record. A record below 0 is the blank before a window's first. */
export function embedRecords(
  architecture: Architecture,
  [first, second]: TrainableLayer[],
  inputs: DenseMatrix,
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
    return tf.relu(applyLayer(first, tf.tensor2d(values, [records.length, inputs.width])));
  }
  const [even, odd] = extractPatches(inputs, records).map((patches) =>
    tf.reshape(matMulWithGradient(patches, first.weights), [records.length, -1]),
  );
  // A bias repeated along the row is added far more quickly than one that is broadcast over short rows.
  const bias = tf.reshape(tf.mul(tf.ones([even.size / records.length / FILTERS, 1]), first.bias), [-1]);
  return tf.relu(applyLayer(second, tf.relu(tf.add(tf.maximum(even, odd), bias))));
}

function runGru([input, recurrent]: TrainableLayer[], steps: tf.Tensor, length: number): tf.Tensor[] {
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN_SIZE]);
  return tf.split(applyLayer(input, steps), length).map((step) => {
    const [[gates, proposed], [ownGates, recalled]] = [step, applyLayer(recurrent, state)].map((sums) =>
      tf.split(sums, [2 * HIDDEN_SIZE, HIDDEN_SIZE], 1),
    );
    const [update, reset] = tf.split(tf.sigmoid(tf.add(gates, ownGates)), 2, 1);
    const candidate = tf.tanh(tf.add(proposed, tf.mul(reset, recalled)));
    return (state = tf.add(candidate, tf.mul(update, tf.sub(state, candidate))));
  });
}

function runLstm([input, recurrent]: TrainableLayer[], steps: tf.Tensor, length: number): tf.Tensor[] {
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN_SIZE]);
  let memory = state;
  return tf.split(applyLayer(input, steps), length).map((step) => {
    const [gates, proposed] = tf.split(
      tf.add(step, applyLayer(recurrent, state)),
      [(countGates('lstm') - 1) * HIDDEN_SIZE, HIDDEN_SIZE],
      1,
    );
    const [write, keep, read] = tf.split(tf.sigmoid(gates), 3, 1);
    memory = tf.add(tf.mul(keep, memory), tf.mul(write, tf.tanh(proposed)));
    return (state = tf.mul(read, tf.tanh(memory)));
  });
}

/** `codes` has every window's oldest record, then every window's next, and so on. `attention` has a row for each window. */
export function classifyWindows(
  architecture: Architecture,
  layers: TrainableLayer[],
  embeddings: tf.Tensor2D,
  length: number,
): { outputs: tf.Tensor2D; attention?: tf.Tensor } {
  const windows = embeddings.shape[0] / length;
  const head = layers[layers.length - 1];
  if (architecture === 'cnn')
    return {
      outputs: applyLayer(
        head,
        tf.reshape(tf.transpose(tf.reshape(embeddings, [length, windows, EMBEDDING_SIZE]), [1, 0, 2]), [windows, -1]),
      ),
    };
  const [runRecurrentLayer, rest] = architecture === 'lstm' ? [runLstm, layers.slice(1)] : [runGru, layers.slice(2)];
  const states = runRecurrentLayer(rest.slice(2), tf.concat(runRecurrentLayer(rest, embeddings, length)), length);
  if (architecture === 'lstm') return { outputs: applyLayer(head, states[length - 1]) };

  // softmax(vᵀ tanh(W h + b))
  const all = tf.concat(states);
  const attention = tf.softmax(
    tf.transpose(tf.reshape(matMulWithGradient(tf.tanh(applyLayer(rest[4], all)), rest[5].weights), [length, windows])),
  );
  const context = tf.addN(tf.split(tf.mul(all, tf.reshape(tf.transpose(attention), [-1, 1])), length));
  return { outputs: applyLayer(head, tf.concat([context, states[length - 1]], 1)), attention };
}
