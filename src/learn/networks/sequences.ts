// Training and running the recurrent networks.
import * as tf from '@tensorflow/tfjs';
import { weightedOrder, winners, type Run } from '../data';
import type { Layer } from '../dense/model';
import type { Dense } from '../dense/scale';
import { confusionOf, figuresOf } from '../metrics';
import { randomFrom } from '../random';
import { Coach } from './coach';
import { affine, crossEntropy, indicators, restored, variablesOf, type Affine } from './parts';
import { encoded, judged } from './recurrent';
import { shapesOf, type Architecture } from './recurrent-shape';

/** Each window is `length` rows of `inputs`, oldest first, with -1 for a blank. It is about its last row. */
interface Windows {
  inputs: Dense;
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

export const BATCH = 128;
/** Each epoch takes smaller steps than the last, so that the last ones settle. */
const SLOWING = 0.85;
const [RATE, PATIENCE, LONGEST_EPOCH, SHORTEST_EPOCH, RUN_BATCH] = [0.004, 5, 16_384, 2048, 1024];

/** The rows of some windows, step by step. */
const stepsOf = ({ rows, length }: Windows, windows: ArrayLike<number>): Int32Array =>
  new Int32Array(length * windows.length).map(
    (_, at) => rows[windows[at % windows.length] * length + Math.floor(at / windows.length)],
  );

export const lossOf = (
  architecture: Architecture,
  layers: Affine[],
  data: LabelledWindows,
  windows: Uint32Array,
): tf.Scalar =>
  crossEntropy(
    judged(architecture, layers, encoded(architecture, layers, data.inputs, stepsOf(data, windows)), data.length)
      .outputs,
    indicators(
      windows.map((window) => data.y[window]),
      data.weights.length,
    ),
  );

/** Windows overlap, so each record is encoded once for all that hold it. */
function runLayers(
  architecture: Architecture,
  layers: Affine[],
  data: Windows,
): { scores: Float32Array; attention: Float32Array } {
  const [count, classes] = [data.rows.length / data.length, layers[layers.length - 1].bias.size];
  const [scores, attention] = [new Float32Array(count * classes), new Float32Array(data.rows.length)];
  for (let from = 0; from < count; from += RUN_BATCH) {
    tf.tidy(() => {
      const steps = stepsOf(
        data,
        new Uint32Array(Math.min(RUN_BATCH, count - from)).map((_, i) => from + i),
      );
      const places = new Map([...new Set(steps)].map((row, place) => [row, place]));
      const codes = tf.gather(
        encoded(architecture, layers, data.inputs, [...places.keys()]),
        steps.map((row) => places.get(row) ?? 0),
      );
      const result = judged(architecture, layers, codes, data.length);
      scores.set(tf.softmax(result.outputs).dataSync(), from * classes);
      attention.set(result.attention?.dataSync() ?? [], from * data.length);
    });
  }
  return { scores, attention };
}

export function runSequences(architecture: Architecture, stored: Layer[], data: Windows): ReturnType<typeof runLayers> {
  const layers = stored.map(restored);
  try {
    return runLayers(architecture, layers, data);
  } finally {
    tf.dispose(variablesOf(layers));
  }
}

export interface Lesson {
  architecture: Architecture;
  train: LabelledWindows;
  /** With it, the epoch with the best macro-F1 is kept, and training stops once several have brought nothing. */
  validation?: LabelledWindows;
  epochs: number;
  /** Goes on from these, in smaller steps. */
  start?: Layer[];
}

export function fitSequences(
  { architecture, train, validation, epochs, start }: Lesson,
  run: Run,
  onEpoch: (epoch: Epoch) => void = () => undefined,
) {
  const [random, classes] = [randomFrom(run.seed, train.y.length), train.weights.length];
  const layers =
    start?.map(restored) ??
    shapesOf(architecture, train.inputs.width, train.length, classes).map(([inputs, outputs]) =>
      affine(inputs, outputs, random),
    );
  const coach = new Coach(layers, start ? RATE / 4 : RATE);
  let [samples, ms] = [0, 0];
  try {
    for (let epoch = 0, stale = 0; epoch < epochs && stale < PATIENCE && !(epoch && run.isOver()); epoch++) {
      const order = [...weightedOrder(train, random).subarray(0, LONGEST_EPOCH)];
      while (order.length < SHORTEST_EPOCH) order.push(...weightedOrder(train, random));
      const [losses, began] = [[] as number[], performance.now()];
      for (let from = 0; from + BATCH <= order.length && !(from && run.isOver()); from += BATCH)
        losses.push(
          coach.step(() => lossOf(architecture, layers, train, Uint32Array.from(order.slice(from, from + BATCH)))),
        );
      [samples, ms] = [samples + BATCH * losses.length, ms + performance.now() - began];
      coach.adam.slow(SLOWING);
      if (!validation) {
        coach.note(epoch);
        continue;
      }
      const { scores } = runLayers(architecture, layers, validation);
      const { macroF1 } = figuresOf(confusionOf(validation.y, winners(scores, classes), classes, validation.weights));
      const validationLoss =
        validation.y.reduce((sum, label, i) => sum - Math.log(1e-7 + scores[i * classes + label]), 0) /
        validation.y.length;
      stale = coach.note(macroF1) ? 0 : stale + 1;
      onEpoch({ loss: losses.reduce((sum, loss) => sum + loss) / losses.length, validationLoss, macroF1 });
    }
    return { layers: coach.best?.layers ?? [], merit: coach.best?.merit ?? 0, samplesPerSecond: (1000 * samples) / ms };
  } finally {
    coach.dispose();
  }
}
