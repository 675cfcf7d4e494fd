// The linear core: averaged stochastic gradient descent, with a loss to choose.
import { softmax, drawWeightedOrder, type Dataset, type FitContext } from '../data';
import { createRandom } from '../random';
import type { DenseLayer } from './model';
import type { DenseMatrix } from './scale';

/** Each turns a row's outputs into how much each of them should rise. */
const LOSSES = {
  logistic(outputs: Float32Array, label: number): void {
    softmax(outputs, outputs.length);
    for (let k = 0; k < outputs.length; k++) outputs[k] = Number(k === label) - outputs[k];
  },
  perceptron: (outputs: Float32Array, label: number): void => applyMarginLoss(outputs, label, 0),
  hinge: (outputs: Float32Array, label: number): void => applyMarginLoss(outputs, label, 1),
};

/** Acts only if the right class does not lead its nearest rival by the margin. */
function applyMarginLoss(outputs: Float32Array, label: number, margin: number): void {
  let rival = label ? 0 : 1;
  for (let k = 0; k < outputs.length; k++) if (k !== label && outputs[k] > outputs[rival]) rival = k;
  const update = Number(outputs[label] - outputs[rival] <= margin);
  outputs.fill(0);
  outputs[label] = update;
  outputs[rival] = -update;
}

export interface DescentSettings {
  loss: keyof typeof LOSSES;
  epochs: number;
  ridge?: number;
  /** Sets small weights to exactly 0. Such a model is not averaged, which would undo that. */
  lasso?: number;
}

const BATCH = 64;

export function runGradientDescent(
  { values, width }: DenseMatrix,
  data: Omit<Dataset, 'x'>,
  { loss, epochs, ridge = 0, lasso = 0 }: DescentSettings,
  { seed, isOver }: FitContext,
): DenseLayer {
  const { y, classes } = data;
  const random = createRandom(seed);
  // The bias is the last row.
  const weights = new Float32Array((width + 1) * classes);
  const average = new Float32Array(weights.length);
  const outputs = new Float32Array(classes);
  const firstRate = 1 / (1 + values.reduce((sum, value) => sum + value * value, 0) / y.length);
  let averagedCount = 0;

  function learnFrom(row: number, rate: number): void {
    for (let k = 0; k < classes; k++) outputs[k] = weights[width * classes + k];
    for (let i = 0, at = row * width; i < width; i++, at++) {
      const value = values[at];
      if (value !== 0) for (let k = 0, w = i * classes; k < classes; k++) outputs[k] += value * weights[w++];
    }
    LOSSES[loss](outputs, y[row]);
    for (let k = 0; k < classes; k++) {
      if (Math.abs(outputs[k]) < 1e-3) continue;
      const step = rate * outputs[k];
      for (let i = 0, at = row * width; i < width; i++) weights[i * classes + k] += step * values[at++];
      weights[width * classes + k] += step;
    }
  }

  function applyPenalties(rate: number): void {
    const decay = Math.max(0, 1 - rate * ridge * BATCH);
    const lassoStep = rate * lasso * BATCH;
    for (let at = 0; at < width * classes; at++) {
      const weight = weights[at] * decay;
      weights[at] = Math.abs(weight) > lassoStep ? weight - Math.sign(weight) * lassoStep : 0;
    }
  }

  for (let epoch = 0; epoch < epochs; epoch++) {
    if (averagedCount > 0 && isOver()) break;
    const rate = (4 * firstRate) / (1 + epoch);
    const order = drawWeightedOrder(data, random);
    // The average starts afresh half-way, to forget the first, large steps.
    if (epoch === epochs >> 1) averagedCount = 0;
    order.forEach((row, i) => {
      learnFrom(row, rate);
      const endsBatch = (order.length - 1 - i) % BATCH === 0;
      if (!endsBatch) return;
      applyPenalties(rate);
      averagedCount++;
      for (let at = 0; at < weights.length; at++) average[at] += (weights[at] - average[at]) / averagedCount;
    });
  }
  const result = lasso ? weights : average;
  return {
    weights: { rows: width, width: classes, values: result.slice(0, width * classes) },
    bias: result.slice(width * classes),
  };
}
