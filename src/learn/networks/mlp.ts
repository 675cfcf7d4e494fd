import * as tf from '@tensorflow/tfjs';
import { gather } from '../../table/columns';
import { weightedOrder, type Dataset, type Run } from '../data';
import type { Layer, Layered } from '../dense/model';
import { denseRows, fitScaler, scaled } from '../dense/scale';
import { denseOf, tensorOf } from '../dense/tensors';
import { randomFrom } from '../random';
import { crossEntropy, indicators, stack, through, variablesOf, type Affine } from './parts';

const [BATCH, RATE, FEWEST_STEPS] = [256, 0.005, 150];

export const layerOf = ({ weights, bias }: Affine): Layer => ({
  weights: denseOf(weights),
  bias: denseOf(bias).values,
});

/** A multi-layer perceptron, by Adam on cross-entropy. */
export function fitNetwork(data: Dataset, { hidden, epochs }: { hidden: number[]; epochs: number }, run: Run): Layered {
  const random = randomFrom(run.seed);
  const scaler = fitScaler(data.x);
  const inputs = scaled(scaler, data.x);
  const layers = stack([inputs.width, ...hidden, data.classes], random);
  const [variables, adam] = [variablesOf(layers), tf.train.adam(RATE)];
  try {
    for (let epoch = 0, steps = 0; (epoch < epochs || steps < FEWEST_STEPS) && !(epoch && run.isOver()); epoch++) {
      const order = weightedOrder(data, random);
      for (let from = 0; from < order.length; from += BATCH, steps++) {
        const rows = order.subarray(from, from + BATCH);
        const loss = () =>
          crossEntropy(
            through(layers, tensorOf(denseRows(inputs, rows))),
            indicators(gather(data.y, rows), data.classes),
          );
        adam.minimize(loss, false, variables);
      }
    }
    return { type: 'layers', scaler, layers: layers.map(layerOf) };
  } finally {
    tf.dispose(variables);
    adam.dispose();
  }
}
