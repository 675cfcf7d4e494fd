// Training and running the recurrent networks.
import * as tf from '@tensorflow/tfjs';
import { mean } from 'd3';
import { drawWeightedOrder, pickBestClasses, type FitContext } from '../data';
import type { DenseLayer } from '../dense/model';
import type { DenseMatrix } from '../dense/scale';
import { buildConfusionMatrix, computeClassifierMetrics } from '../metrics';
import { createRandom, type Random } from '../random';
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

interface EpochResult {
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
  initialLayers?: DenseLayer[];
}

/** A small set is gone through several times in an epoch. */
function drawEpochOrder(train: LabelledWindows, random: Random): Uint32Array {
  const order = [...drawWeightedOrder(train, random).subarray(0, MAX_EPOCH_WINDOWS)];
  while (order.length < MIN_EPOCH_WINDOWS) order.push(...drawWeightedOrder(train, random));
  return Uint32Array.from(order);
}

function validate(
  architecture: Architecture,
  layers: TrainableLayer[],
  data: LabelledWindows,
): Omit<EpochResult, 'loss'> {
  const { y, weights } = data;
  const classes = weights.length;
  const { scores } = runLayers(architecture, layers, data);
  const { macroF1 } = computeClassifierMetrics(
    buildConfusionMatrix(y, pickBestClasses(scores, classes), classes, weights),
  );
  return { macroF1, validationLoss: mean(y, (label, i) => -Math.log(1e-7 + scores[i * classes + label])) ?? NaN };
}

export function fitSequences(
  { architecture, train, validation, epochs, initialLayers }: SequenceTrainingPlan,
  run: FitContext,
  onEpoch: (result: EpochResult) => void = () => undefined,
) {
  const random = createRandom(run.seed, train.y.length);
  const shapes = listLayerShapes(architecture, train.inputs.width, train.length, train.weights.length);
  const layers =
    initialLayers?.map(toTrainableLayer) ??
    shapes.map(([inputs, outputs]) => createTrainableLayer(inputs, outputs, random));
  const trainer = new Trainer(layers, initialLayers ? RATE / 4 : RATE);
  let samples = 0;
  let trainingMs = 0;

  /** Gives the mean loss. */
  function trainEpoch(): number {
    const order = drawEpochOrder(train, random);
    const startTime = performance.now();
    const losses: number[] = [];
    for (let from = 0; from + SEQUENCE_BATCH_SIZE <= order.length; from += SEQUENCE_BATCH_SIZE) {
      if (from > 0 && run.isOver()) break;
      const batch = order.subarray(from, from + SEQUENCE_BATCH_SIZE);
      losses.push(trainer.step(() => computeSequenceLoss(architecture, layers, train, batch)));
    }
    samples += SEQUENCE_BATCH_SIZE * losses.length;
    trainingMs += performance.now() - startTime;
    trainer.scaleLearningRate(RATE_DECAY);
    return mean(losses) ?? NaN;
  }

  try {
    let epochsSinceBest = 0;
    for (let epoch = 0; epoch < epochs && epochsSinceBest < PATIENCE; epoch++) {
      if (epoch > 0 && run.isOver()) break;
      const loss = trainEpoch();
      const result = validation && validate(architecture, layers, validation);
      // Without validation, the latest epoch is the best.
      epochsSinceBest = trainer.keepIfBest(result?.macroF1 ?? epoch) ? 0 : epochsSinceBest + 1;
      if (result) onEpoch({ loss, ...result });
    }
    return { ...trainer.best, samplesPerSecond: (1000 * samples) / trainingMs };
  } finally {
    trainer.dispose();
  }
}
