// Training and running the recurrent networks.
import * as tf from '@tensorflow/tfjs';
import { drawWeightedOrder, pickBestClasses, type FitContext } from '../data';
import type { DenseLayer } from '../dense/model';
import type { DenseMatrix } from '../dense/scale';
import { buildConfusionMatrix, computeClassifierMetrics } from '../metrics';
import { createRandom } from '../random';
import { Trainer } from './trainer';
import {
  createTrainableLayer,
  computeCrossEntropy,
  encodeOneHot,
  toTrainableLayer,
  listLayerVariables,
  type TrainableLayer,
} from './layers';
import { embedRecords, classifyWindows } from './recurrent';
import { listLayerShapes, type Architecture } from './recurrent-shape';

/** Each window is `length` rows of `inputs`, oldest first, with -1 for a blank. It is about its last row. */
interface Windows {
  inputs: DenseMatrix;
  length: number;
  rows: Int32Array;
}

export interface LabelledWindows extends Windows {
  y: Uint8Array;
  /** For each class: in training what a window weighs, and in validation how many it stands for. */
  weights: number[];
}

interface Epoch {
  loss: number;
  validationLoss: number;
  macroF1: number;
}

export const SEQUENCE_BATCH_SIZE = 128;
/** Each epoch takes smaller steps than the last, so that the last ones settle. */
const RATE_DECAY = 0.85;
const RATE = 0.004;
const PATIENCE = 5;
const MAX_EPOCH_WINDOWS = 16_384;
const MIN_EPOCH_WINDOWS = 2048;
const RUN_BATCH = 1024;

/** The rows of some windows, step by step. */
const listRowsByStep = ({ rows, length }: Windows, windows: ArrayLike<number>): Int32Array =>
  new Int32Array(length * windows.length).map(
    (_, at) => rows[windows[at % windows.length] * length + Math.floor(at / windows.length)],
  );

export const computeSequenceLoss = (
  architecture: Architecture,
  layers: TrainableLayer[],
  data: LabelledWindows,
  windows: Uint32Array,
): tf.Scalar =>
  computeCrossEntropy(
    classifyWindows(
      architecture,
      layers,
      embedRecords(architecture, layers, data.inputs, listRowsByStep(data, windows)),
      data.length,
    ).outputs,
    encodeOneHot(
      windows.map((window) => data.y[window]),
      data.weights.length,
    ),
  );

/** Windows overlap, so each record is encoded once for all that hold it. */
function runLayers(
  architecture: Architecture,
  layers: TrainableLayer[],
  data: Windows,
): { scores: Float32Array; attention: Float32Array } {
  const count = data.rows.length / data.length;
  const classes = layers[layers.length - 1].bias.size;
  const scores = new Float32Array(count * classes);
  const attention = new Float32Array(data.rows.length);
  for (let from = 0; from < count; from += RUN_BATCH) {
    tf.tidy(() => {
      const steps = listRowsByStep(
        data,
        new Uint32Array(Math.min(RUN_BATCH, count - from)).map((_, i) => from + i),
      );
      const places = new Map([...new Set(steps)].map((row, place) => [row, place]));
      const embeddings = tf.gather(
        embedRecords(architecture, layers, data.inputs, [...places.keys()]),
        steps.map((row) => places.get(row) ?? 0),
      );
      const result = classifyWindows(architecture, layers, embeddings, data.length);
      scores.set(tf.softmax(result.outputs).dataSync(), from * classes);
      attention.set(result.attention?.dataSync() ?? [], from * data.length);
    });
  }
  return { scores, attention };
}

export function runSequences(
  architecture: Architecture,
  stored: DenseLayer[],
  data: Windows,
): ReturnType<typeof runLayers> {
  const layers = stored.map(toTrainableLayer);
  try {
    return runLayers(architecture, layers, data);
  } finally {
    tf.dispose(listLayerVariables(layers));
  }
}

export interface SequenceTrainingPlan {
  architecture: Architecture;
  train: LabelledWindows;
  /** With it, the epoch with the best macro-F1 is kept, and training stops once several have brought nothing. */
  validation?: LabelledWindows;
  epochs: number;
  /** Goes on from these, in smaller steps. */
  start?: DenseLayer[];
}

export function fitSequences(
  { architecture, train, validation, epochs, start }: SequenceTrainingPlan,
  run: FitContext,
  onEpoch: (epoch: Epoch) => void = () => undefined,
) {
  const random = createRandom(run.seed, train.y.length);
  const classes = train.weights.length;
  const layers =
    start?.map(toTrainableLayer) ??
    listLayerShapes(architecture, train.inputs.width, train.length, classes).map(([inputs, outputs]) =>
      createTrainableLayer(inputs, outputs, random),
    );
  const trainer = new Trainer(layers, start ? RATE / 4 : RATE);
  let samples = 0;
  let ms = 0;
  try {
    for (let epoch = 0, stale = 0; epoch < epochs && stale < PATIENCE && !(epoch && run.isOver()); epoch++) {
      const order = [...drawWeightedOrder(train, random).subarray(0, MAX_EPOCH_WINDOWS)];
      while (order.length < MIN_EPOCH_WINDOWS) order.push(...drawWeightedOrder(train, random));
      const losses = [] as number[];
      const began = performance.now();
      for (
        let from = 0;
        from + SEQUENCE_BATCH_SIZE <= order.length && !(from && run.isOver());
        from += SEQUENCE_BATCH_SIZE
      )
        losses.push(
          trainer.step(() =>
            computeSequenceLoss(
              architecture,
              layers,
              train,
              Uint32Array.from(order.slice(from, from + SEQUENCE_BATCH_SIZE)),
            ),
          ),
        );
      [samples, ms] = [samples + SEQUENCE_BATCH_SIZE * losses.length, ms + performance.now() - began];
      trainer.adam.scaleLearningRate(RATE_DECAY);
      if (!validation) {
        trainer.keepIfBest(epoch);
        continue;
      }
      const { scores } = runLayers(architecture, layers, validation);
      const { macroF1 } = computeClassifierMetrics(
        buildConfusionMatrix(validation.y, pickBestClasses(scores, classes), classes, validation.weights),
      );
      const validationLoss =
        validation.y.reduce((sum, label, i) => sum - Math.log(1e-7 + scores[i * classes + label]), 0) /
        validation.y.length;
      stale = trainer.keepIfBest(macroF1) ? 0 : stale + 1;
      onEpoch({ loss: losses.reduce((sum, loss) => sum + loss) / losses.length, validationLoss, macroF1 });
    }
    return {
      layers: trainer.best?.layers ?? [],
      merit: trainer.best?.merit ?? 0,
      samplesPerSecond: (1000 * samples) / ms,
    };
  } finally {
    trainer.dispose();
  }
}
