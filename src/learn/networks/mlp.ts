import { gather } from '../../table/columns';
import { drawWeightedOrder, type Dataset, type FitContext } from '../data';
import type { LayeredModel } from '../dense/model';
import { selectDenseRows, fitScaler, applyScaler } from '../dense/scale';
import { toTensor } from '../dense/tensors';
import { createRandom } from '../random';
import { Trainer } from './trainer';
import { computeCrossEntropy, encodeOneHot, createLayerStack, forwardPass } from './layers';

const BATCH = 256;
const RATE = 0.005;
const MIN_STEPS = 150;

/** A multi-layer perceptron, by Adam on cross-entropy. */
export function fitNetwork(
  data: Dataset,
  { hidden, epochs }: { hidden: number[]; epochs: number },
  run: FitContext,
): LayeredModel {
  const random = createRandom(run.seed);
  const scaler = fitScaler(data.x);
  const inputs = applyScaler(scaler, data.x);
  const layers = createLayerStack([inputs.width, ...hidden, data.classes], random);
  const trainer = new Trainer(layers, RATE);
  try {
    for (let epoch = 0, steps = 0; epoch < epochs || steps < MIN_STEPS; epoch++) {
      if (epoch > 0 && run.isOver()) break;
      const order = drawWeightedOrder(data, random);
      for (let from = 0; from < order.length; from += BATCH, steps++) {
        const rows = order.subarray(from, from + BATCH);
        const computeLoss = () =>
          computeCrossEntropy(
            forwardPass(layers, toTensor(selectDenseRows(inputs, rows))),
            encodeOneHot(gather(data.y, rows), data.classes),
          );
        trainer.step(computeLoss);
      }
    }
    return { type: 'layers', scaler, layers: trainer.copyLayers() };
  } finally {
    trainer.dispose();
  }
}
