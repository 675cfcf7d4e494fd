import { gather } from '../../table/columns';
import { weightedOrder, type Dataset, type Run } from '../data';
import type { Layered } from '../dense/model';
import { denseRows, fitScaler, scaled } from '../dense/scale';
import { tensorOf } from '../dense/tensors';
import { randomFrom } from '../random';
import { Coach } from './coach';
import { crossEntropy, indicators, layerOf, stack, through } from './parts';

const [BATCH, RATE, FEWEST_STEPS] = [256, 0.005, 150];

/** A multi-layer perceptron, by Adam on cross-entropy. */
export function fitNetwork(data: Dataset, { hidden, epochs }: { hidden: number[]; epochs: number }, run: Run): Layered {
  const random = randomFrom(run.seed);
  const scaler = fitScaler(data.x);
  const inputs = scaled(scaler, data.x);
  const layers = stack([inputs.width, ...hidden, data.classes], random);
  const coach = new Coach(layers, RATE);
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
        coach.step(loss);
      }
    }
    return { type: 'layers', scaler, layers: layers.map(layerOf) };
  } finally {
    coach.dispose();
  }
}
