// A conditional Wasserstein GAN with gradient penalty (Gulrajani et al., 2017).
import * as tf from '@tensorflow/tfjs';
import type { Run } from '../data';
import { denseRows, type Dense } from '../dense/scale';
import { computed, tensorOf } from '../dense/tensors';
import { gaussian, randomFrom, type Random } from '../random';
import { Coach } from './coach';
import { apply, indicators, stack, through, times, type Affine } from './parts';

const [NOISE, BATCH, CRITIC_STEPS, PENALTY, RATE, MOMENTUM, REPORT_EVERY] = [16, 64, 3, 10, 0.001, 0.5, 50];

/**
 * The mean of (‖∇critic‖ − 1)², where the gradient is by the first `width` inputs. Behind rectifiers that gradient is a
 * product of the weights and of masks that do not move, so it is written out, and needs no gradient of a gradient.
 */
export function gradientPenalty(critic: Affine[], inputs: tf.Tensor2D, width: number): tf.Scalar {
  let values: tf.Tensor = inputs;
  const masks = critic.slice(0, -1).map((layer) => {
    values = tf.relu(apply(layer, values));
    return tf.tensor(values.dataSync<'float32'>().map(Math.sign), values.shape);
  });
  const gradient = critic.reduceRight<tf.Tensor>(
    (above, { weights }, i) => {
      const below = times(above, tf.transpose(weights));
      return i ? tf.mul(below, masks[i - 1]) : below;
    },
    tf.ones([inputs.shape[0], 1]),
  );
  const norms = tf.sqrt(tf.add(tf.sum(tf.square(tf.slice(gradient, [0, 0], [-1, width])), 1), 1e-12));
  return tf.mean(tf.square(tf.sub(norms, 1)));
}

const noiseFor = (rows: number, random: Random): tf.Tensor2D =>
  tf.tensor2d(new Float32Array(rows * NOISE).map(gaussian(random)), [rows, NOISE]);

/** Learns the classes whose rows are given, and makes as many rows of each as `wanted` says. */
export function generate(
  inputs: Dense,
  members: Uint32Array[],
  wanted: number[],
  steps: number,
  run: Run,
  onDistance: (distance: number) => void,
): Dense[] {
  const [random, classes, { width }] = [randomFrom(run.seed), members.length, inputs];
  const generator = new Coach(stack([NOISE + classes, 96, 96, width], random), RATE, MOMENTUM);
  const critic = new Coach(stack([width + classes, 96, 48, 1], random), RATE, MOMENTUM);
  const forged = (labels: tf.Tensor2D): tf.Tensor2D =>
    through(generator.layers, tf.concat([noiseFor(labels.shape[0], random), labels], 1));
  const worth = (rows: tf.Tensor2D, labels: tf.Tensor2D): tf.Scalar =>
    tf.mean(through(critic.layers, tf.concat([rows, labels], 1)));
  const someLabels = (): Uint32Array => new Uint32Array(BATCH).map(() => Math.floor(random() * classes));

  function criticLoss(chosen: Uint32Array, fakes: Dense): tf.Scalar {
    const reals = denseRows(
      inputs,
      chosen.map((label) => members[label][Math.floor(random() * members[label].length)]),
    );
    const shares = Array.from(chosen, random);
    const mixed = reals.values.map((value, at) => value + shares[Math.floor(at / width)] * (fakes.values[at] - value));
    const labels = indicators(chosen, classes);
    const penalty = gradientPenalty(
      critic.layers,
      tf.concat([tensorOf({ ...reals, values: mixed }), labels], 1),
      width,
    );
    return tf.add(tf.sub(worth(tensorOf(fakes), labels), worth(tensorOf(reals), labels)), tf.mul(penalty, PENALTY));
  }

  try {
    for (let step = 1, losses = 0; step <= steps && !run.isOver(); step++) {
      for (let turn = 0; turn < CRITIC_STEPS; turn++) {
        const chosen = someLabels();
        const fakes = computed(() => forged(indicators(chosen, classes)));
        losses += critic.step(() => criticLoss(chosen, fakes));
      }
      generator.step((labels = indicators(someLabels(), classes)) => tf.neg(worth(forged(labels), labels)));
      if (step % REPORT_EVERY) continue;
      onDistance(-losses / (REPORT_EVERY * CRITIC_STEPS));
      losses = 0;
    }
    return wanted.map((count, label) => computed(() => forged(indicators(new Uint8Array(count).fill(label), classes))));
  } finally {
    generator.dispose();
    critic.dispose();
  }
}
