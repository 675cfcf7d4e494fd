// A conditional Wasserstein GAN with gradient penalty (Gulrajani et al., 2017).
import * as tf from '@tensorflow/tfjs';
import type { FitContext } from '../data';
import { selectDenseRows, type DenseMatrix } from '../dense/scale';
import { computeDense, toTensor } from '../dense/tensors';
import { createGaussian, createRandom, type Random } from '../random';
import { Trainer } from './trainer';
import {
  applyLayer,
  encodeOneHot,
  createLayerStack,
  forwardPass,
  matMulWithGradient,
  type TrainableLayer,
} from './layers';

const NOISE_WIDTH = 16;
const BATCH = 64;
const CRITIC_STEPS = 3;
const PENALTY = 10;
const RATE = 0.001;
const MOMENTUM = 0.5;
const REPORT_EVERY = 50;

/**
 * The mean of (‖∇critic‖ − 1)², where the gradient is by the first `width` inputs. Behind rectifiers that gradient is a
 * product of the weights and of masks that do not move, so it is written out, and needs no gradient of a gradient.
 */
export function computeGradientPenalty(critic: TrainableLayer[], inputs: tf.Tensor2D, width: number): tf.Scalar {
  let values: tf.Tensor = inputs;
  const masks = critic.slice(0, -1).map((layer) => {
    values = tf.relu(applyLayer(layer, values));
    return tf.tensor(values.dataSync<'float32'>().map(Math.sign), values.shape);
  });
  const gradient = critic.reduceRight<tf.Tensor>(
    (above, { weights }, i) => {
      const below = matMulWithGradient(above, tf.transpose(weights));
      return i ? tf.mul(below, masks[i - 1]) : below;
    },
    tf.ones([inputs.shape[0], 1]),
  );
  const norms = tf.sqrt(tf.add(tf.sum(tf.square(tf.slice(gradient, [0, 0], [-1, width])), 1), 1e-12));
  return tf.mean(tf.square(tf.sub(norms, 1)));
}

const drawNoise = (rows: number, random: Random): tf.Tensor2D =>
  tf.tensor2d(new Float32Array(rows * NOISE_WIDTH).map(createGaussian(random)), [rows, NOISE_WIDTH]);

/** Learns the classes whose rows are given, and makes as many rows of each as `counts` says. */
export function generateWithGan(
  inputs: DenseMatrix,
  rowsByClass: Uint32Array[],
  counts: number[],
  steps: number,
  run: FitContext,
  onDistance: (distance: number) => void,
): DenseMatrix[] {
  const random = createRandom(run.seed);
  const classes = rowsByClass.length;
  const { width } = inputs;
  const generator = new Trainer(createLayerStack([NOISE_WIDTH + classes, 96, 96, width], random), RATE, MOMENTUM);
  const critic = new Trainer(createLayerStack([width + classes, 96, 48, 1], random), RATE, MOMENTUM);
  const generateRows = (labels: tf.Tensor2D): tf.Tensor2D =>
    forwardPass(generator.layers, tf.concat([drawNoise(labels.shape[0], random), labels], 1));
  const computeCriticScore = (rows: tf.Tensor2D, labels: tf.Tensor2D): tf.Scalar =>
    tf.mean(forwardPass(critic.layers, tf.concat([rows, labels], 1)));
  const drawLabels = (): Uint32Array => new Uint32Array(BATCH).map(() => Math.floor(random() * classes));

  function computeCriticLoss(chosen: Uint32Array, fakes: DenseMatrix): tf.Scalar {
    const reals = selectDenseRows(
      inputs,
      chosen.map((label) => rowsByClass[label][Math.floor(random() * rowsByClass[label].length)]),
    );
    const shares = Array.from(chosen, random);
    const mixed = reals.values.map((value, at) => value + shares[Math.floor(at / width)] * (fakes.values[at] - value));
    const labels = encodeOneHot(chosen, classes);
    const penalty = computeGradientPenalty(
      critic.layers,
      tf.concat([toTensor({ ...reals, values: mixed }), labels], 1),
      width,
    );
    return tf.add(
      tf.sub(computeCriticScore(toTensor(fakes), labels), computeCriticScore(toTensor(reals), labels)),
      tf.mul(penalty, PENALTY),
    );
  }

  try {
    for (let step = 1, totalLoss = 0; step <= steps && !run.isOver(); step++) {
      for (let turn = 0; turn < CRITIC_STEPS; turn++) {
        const chosen = drawLabels();
        const fakes = computeDense(() => generateRows(encodeOneHot(chosen, classes)));
        totalLoss += critic.step(() => computeCriticLoss(chosen, fakes));
      }
      generator.step(() => {
        const labels = encodeOneHot(drawLabels(), classes);
        return tf.neg(computeCriticScore(generateRows(labels), labels));
      });
      if (step % REPORT_EVERY !== 0) continue;
      onDistance(-totalLoss / (REPORT_EVERY * CRITIC_STEPS));
      totalLoss = 0;
    }
    return counts.map((count, label) =>
      computeDense(() => generateRows(encodeOneHot(new Uint8Array(count).fill(label), classes))),
    );
  } finally {
    generator.dispose();
    critic.dispose();
  }
}
