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

/** An embedding of each record. A record below 0 is the blank before a window's first. */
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
  const splitGates = (sums: tf.Tensor) => tf.split(sums, [2 * HIDDEN_SIZE, HIDDEN_SIZE], 1);
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN_SIZE]);
  return tf.split(applyLayer(input, steps), length).map((step) => {
    const [gates, inputCandidate] = splitGates(step);
    const [stateGates, stateCandidate] = splitGates(applyLayer(recurrent, state));
    const [update, reset] = tf.split(tf.sigmoid(tf.add(gates, stateGates)), 2, 1);
    const candidate = tf.tanh(tf.add(inputCandidate, tf.mul(reset, stateCandidate)));
    state = tf.add(candidate, tf.mul(update, tf.sub(state, candidate)));
    return state;
  });
}

function runLstm([input, recurrent]: TrainableLayer[], steps: tf.Tensor, length: number): tf.Tensor[] {
  let state: tf.Tensor = tf.zeros([steps.shape[0] / length, HIDDEN_SIZE]);
  let memory = state;
  return tf.split(applyLayer(input, steps), length).map((step) => {
    const [gates, inputCandidate] = tf.split(
      tf.add(step, applyLayer(recurrent, state)),
      [(countGates('lstm') - 1) * HIDDEN_SIZE, HIDDEN_SIZE],
      1,
    );
    const [write, keep, read] = tf.split(tf.sigmoid(gates), 3, 1);
    memory = tf.add(tf.mul(keep, memory), tf.mul(write, tf.tanh(inputCandidate)));
    state = tf.mul(read, tf.tanh(memory));
    return state;
  });
}

/** Each level takes two layers, and the second reads the states of the first. */
const runTwoLevels = (
  runLevel: typeof runGru,
  layers: TrainableLayer[],
  steps: tf.Tensor,
  length: number,
): tf.Tensor[] => runLevel(layers.slice(2), tf.concat(runLevel(layers, steps, length)), length);

/** `embeddings` has every window's oldest record, then every window's next, and so on. `attention` has a row for each window. */
export function classifyWindows(
  architecture: Architecture,
  layers: TrainableLayer[],
  embeddings: tf.Tensor2D,
  length: number,
): { outputs: tf.Tensor2D; attention?: tf.Tensor } {
  const windows = embeddings.shape[0] / length;
  const head = layers[layers.length - 1];
  if (architecture === 'cnn') {
    const byWindow = tf.transpose(tf.reshape(embeddings, [length, windows, EMBEDDING_SIZE]), [1, 0, 2]);
    return { outputs: applyLayer(head, tf.reshape(byWindow, [windows, -1])) };
  }
  if (architecture === 'lstm') {
    const states = runTwoLevels(runLstm, layers.slice(1), embeddings, length);
    return { outputs: applyLayer(head, states[length - 1]) };
  }

  const states = runTwoLevels(runGru, layers.slice(2), embeddings, length);
  const [projection, scoring] = layers.slice(-3);
  const allStates = tf.concat(states);
  // softmax(vᵀ tanh(W h + b))
  const relevance = matMulWithGradient(tf.tanh(applyLayer(projection, allStates)), scoring.weights);
  const attention = tf.softmax(tf.transpose(tf.reshape(relevance, [length, windows])));
  const context = tf.addN(tf.split(tf.mul(allStates, tf.reshape(tf.transpose(attention), [-1, 1])), length));
  return { outputs: applyLayer(head, tf.concat([context, states[length - 1]], 1)), attention };
}
