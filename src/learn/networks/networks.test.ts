import * as tf from '@tensorflow/tfjs';
import { mean } from 'd3';
import { beforeAll, expect, test } from 'vitest';
import { TEST_RUN } from '../../testing/learn';
import { pickBestClasses } from '../data';
import { loadDeepLearners } from '../model';
import { createGaussian, createRandom, createIndexRange } from '../random';
import { fitAgent, predictReturnDistributions } from './agent';
import { generateWithGan, computeGradientPenalty } from './gan';
import { createTrainableLayer, createLayerStack, forwardPass, listLayerVariables } from './layers';
import { ARCHITECTURES, listLayerShapes } from './recurrent-shape';
import { computeMeanReturns, projectBellmanUpdate } from './returns';
import { fitSequences, computeSequenceLoss, runSequences } from './sequences';

beforeAll(loadDeepLearners);

/** How a number changes with one entry of a variable. */
function measureSlope(compute, variable, at, step = 5e-4) {
  const start = variable.dataSync().slice();
  const moveBy = (change) => variable.assign(tf.tensor(start.with(at, start[at] + change), variable.shape));
  const computeAt = (change) => {
    moveBy(change);
    return compute().dataSync()[0];
  };
  const slope = (computeAt(step) - computeAt(-step)) / (2 * step);
  moveBy(0);
  return slope;
}

function expectTrueGradients(compute, variables) {
  const { grads } = tf.variableGrads(compute, variables);
  for (const variable of variables) {
    const gradient = grads[variable.name].dataSync();
    const at = gradient.reduce((best, value, i) => (Math.abs(value) > Math.abs(gradient[best]) ? i : best), 0);
    expect(measureSlope(compute, variable, at) / gradient[at]).toBeCloseTo(1, 1);
  }
}

test('the gradient penalty and its own gradient match finite differences', () => {
  const critic = createLayerStack([4, 8, 6, 1], createRandom(1));
  const inputs = tf.variable(tf.tensor2d(new Float32Array(12).map(createGaussian(createRandom(2))), [3, 4]));
  const norms = [0, 1, 2].map((row) =>
    Math.hypot(...[0, 1, 2].map((i) => measureSlope(() => tf.sum(forwardPass(critic, inputs)), inputs, 4 * row + i))),
  );
  const penalty = () => computeGradientPenalty(critic, inputs, 3);
  expect(penalty().dataSync()[0]).toBeCloseTo(norms.reduce((sum, norm) => sum + (norm - 1) ** 2, 0) / 3, 3);
  expectTrueGradients(
    penalty,
    critic.map(({ weights }) => weights),
  );
});

test('the C51 projection matches a worked case', () => {
  // The atoms move to 0.25, 0.75 and 1.25, of which the last is cut off at 1.
  expect(projectBellmanUpdate([0.2, 0.4, 0.4], 0.75, 0.5, [-1, 0, 1])).toEqual(
    [0, 0.2 * 0.75 + 0.4 * 0.25, 0.2 * 0.25 + 0.4 * 0.75 + 0.4].map((mass) => expect.closeTo(mass)),
  );
  expect(projectBellmanUpdate([0, 1, 0], 0, 0.5, [-1, 0, 1])).toEqual([0, 1, 0]);
});

const LENGTH = 16;

/** Windows of noise. One step is marked, and its second feature is the label. */
function createPlantedWindows(count, seed) {
  const random = createRandom(seed);
  const length = LENGTH;
  const width = 4;
  const values = new Float32Array(count * length * width).map((_, at) => (at % width ? Math.round(random()) : 0));
  const marked = Array.from({ length: count }, () => Math.floor(random() * (length - 1)));
  marked.forEach((step, window) => (values[(window * length + step) * width] = 1));
  const y = Uint8Array.from(marked, (step, window) => values[(window * length + step) * width + 1]);
  return {
    marked,
    y,
    length,
    weights: [1, 1],
    inputs: { rows: count * length, width, values },
    rows: Int32Array.from(createIndexRange(count * length)),
  };
}

test.each(ARCHITECTURES)('the gradients of %s match finite differences', (architecture) => {
  const data = createPlantedWindows(4, 1);
  const random = createRandom(1);
  data.inputs.values.set(data.inputs.values.map(random));
  const layers = listLayerShapes(architecture, 4, LENGTH, 2).map(([inputs, outputs]) =>
    createTrainableLayer(inputs, outputs, random),
  );
  // The attention's own gradients are too small at the start for a float's differences.
  const checked = layers.filter((_, i) => architecture !== 'cnn-gru' || i < 6 || i > 7);
  expectTrueGradients(
    () => computeSequenceLoss(architecture, layers, data, createIndexRange(4)),
    listLayerVariables(checked),
  );
});

test('attention finds a planted time step, and training leaks no tensors', () => {
  const unseen = createPlantedWindows(300, 2);
  const before = tf.memory().numTensors;
  const { layers } = fitSequences(
    { architecture: 'cnn-gru', train: createPlantedWindows(4000, 1), epochs: 6 },
    TEST_RUN,
  );
  const { scores, attention } = runSequences('cnn-gru', layers, unseen);
  expect(pickBestClasses(scores, 2).filter((label, i) => label === unseen.y[i]).length).toBeGreaterThan(285);
  // A state knows only the past, so the weight must lie on the planted step and after it.
  const early = unseen.marked.map((step, window) =>
    attention.subarray(LENGTH * window, LENGTH * window + step).reduce((sum, weight) => sum + weight, 0),
  );
  const byChance = unseen.marked.reduce((sum, step) => sum + step / LENGTH, 0);
  expect(early.reduce((sum, weight) => sum + weight)).toBeLessThan(byChance / 2);
  expect(tf.memory().numTensors).toBe(before);
});

/** Two hundred points around (-2, -2), and then as many around (2, 2). */
function createTwoClusters() {
  const noise = createGaussian(createRandom(1));
  return { rows: 400, width: 2, values: new Float32Array(800).map((_, at) => (at < 400 ? -2 : 2) + 0.3 * noise()) };
}

test('the GAN learns where each class lies, and leaks no tensors', () => {
  const before = tf.memory().numTensors;
  const rowsByClass = [createIndexRange(400).slice(0, 200), createIndexRange(400).slice(200)];
  const generated = generateWithGan(createTwoClusters(), rowsByClass, [200, 200], 300, TEST_RUN, () => undefined);
  expect(generated.map(({ values }) => mean(values))).toEqual([-2, 2].map((centre) => expect.closeTo(centre, 0)));
  expect(tf.memory().numTensors).toBe(before);
});

test('the agent learns what each action is worth, and leaks no tensors', () => {
  const before = tf.memory().numTensors;
  const states = createTwoClusters();
  const reward = (state, _, action) => (action === Number(state >= 200) ? 1 : -1);
  const environment = { states, choices: [2], draw: (random) => Math.floor(400 * random()), reward };
  const { layers } = fitAgent(environment, 110, TEST_RUN, () => 0);
  // A return is the reward, and at most a quarter more for what follows.
  const errors = computeMeanReturns(predictReturnDistributions(layers, states)).map((value, at) =>
    Math.abs(value - reward(at >> 1, 0, at % 2)),
  );
  expect(Math.max(...errors)).toBeLessThan(0.3);
  expect(tf.memory().numTensors).toBe(before);
});
