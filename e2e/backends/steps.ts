// Runs in the browser: the same small jobs on WebGL and on wasm.
import * as tf from '@tensorflow/tfjs';
import { gradeMatrix } from '../../src/analysis/matrix/gra';
import { startBackend, startWasm } from '../../src/compute/backend';
import { predictReturnDistributions, fitAgent, generateWithGan } from '../../src/learn/networks';
import { createTrainableLayer, listLayerVariables } from '../../src/learn/networks/layers';
import { ARCHITECTURES, listLayerShapes } from '../../src/learn/networks/recurrent-shape';
import { computeSequenceLoss } from '../../src/learn/networks/sequences';
import { createRandom, createIndexRange } from '../../src/learn/random';
import '../../src/worker/wasm';

const ROWS = 16;
const WIDTH = 12;
const run = { seed: 1, isOver: () => false };

function createRows(rows, width = WIDTH) {
  return { rows, width, values: new Float32Array(rows * width).map(createRandom(1)) };
}

/** A tensor with more rows than this is folded to fit a texture. */
const findLongestSide = () => tf.env().getNumber('WEBGL_MAX_TEXTURE_SIZE');

function stepSequence(architecture) {
  const length = 2;
  const random = createRandom(1);
  const layers = listLayerShapes(architecture, WIDTH, length, 3).map(([inputs, outputs]) =>
    createTrainableLayer(inputs, outputs, random),
  );
  const data = {
    inputs: createRows(ROWS),
    length,
    rows: new Int32Array(ROWS * length).map((_, i) => Math.ceil(i / 2) - 1),
    y: new Uint8Array(ROWS).map((_, i) => i % 3),
    weights: [1, 1, 1],
  };
  tf.train
    .adam()
    .minimize(
      () => computeSequenceLoss(architecture, layers, data, createIndexRange(ROWS)),
      false,
      listLayerVariables(layers),
    );
  return [];
}

/** Each takes one training step, and gives any other results. The GAN comes before the agent, as in training. */
const NETWORKS = {
  gan: () =>
    generateWithGan(createRows(ROWS), [createIndexRange(ROWS), createIndexRange(8)], [64, 64], 1, run, () => 0).map(
      ({ values }) => values,
    ),
  agent() {
    const draw = (random) => Math.floor(ROWS * random());
    const world = { states: createRows(ROWS), choices: [5, 4], draw, reward: (state) => state % 2 };
    const { layers } = fitAgent(world, 1, run, () => 0);
    return [predictReturnDistributions(layers, createRows(findLongestSide() + 2))];
  },
  ...Object.fromEntries(ARCHITECTURES.map((name) => [name, () => stepSequence(name)])),
};

/** The largest difference, as a share of the largest wanted value. */
function measureError(wanted, found) {
  const largest = wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-4);
  return wanted.reduce((worst, value, i) => Math.max(worst, Math.abs(value - found[i])), 0) / largest;
}

/** Gradients are recorded and not applied, so that rounding errors do not build up. */
function record(network) {
  const gradients = [];
  tf.AdamOptimizer.prototype.applyGradients = (named) => {
    for (const { tensor } of named) if (tensor) gradients.push(tensor.dataSync().slice());
  };
  const results = network();
  return [...gradients, ...results];
}

export async function compareNetworks() {
  const comparisons = [];
  for (const [name, network] of Object.entries(NETWORKS)) {
    // For little work, WebGL is chosen even on a software renderer.
    const backend = await startBackend(0);
    const found = record(network);
    await startWasm();
    const errors = record(network).map((wanted, i) => measureError(wanted, found[i]));
    comparisons.push({ name, backend, tensors: errors.length, error: Math.max(...errors) });
  }
  return comparisons;
}

/** The distances of a matrix that is too wide for a texture, after a small one, against their definition. */
export async function compareMatrix() {
  const features = 4;
  const threats = 4;
  let comparison;
  for (const devices of [50, findLongestSide() + 2]) {
    const A = createRows(threats, features).values;
    const E = createRows(devices, features).values.reverse();
    const { backend, distances } = await gradeMatrix({
      threats,
      devices,
      features,
      A,
      E,
      rho: 0.5,
      reference: 'overall',
    });
    const wanted = distances.map((_, cell) =>
      createIndexRange(features).reduce(
        (sum, k) => sum + Math.abs(A[Math.floor(cell / devices) * features + k] - E[(cell % devices) * features + k]),
        0,
      ),
    );
    comparison = { name: 'matrix', backend, tensors: 1, error: measureError(wanted, distances) };
  }
  return comparison;
}

/** A matrix that is padded to a warmed size, against Eq. 5 to 9 on its own cells. */
export async function comparePaddedMatrix() {
  const threats = 5;
  const devices = 7;
  const features = 4;
  const A = createRows(threats, features).values;
  const E = createRows(devices, features).values.reverse();
  const exposure = Float32Array.from({ length: threats * devices }, (_, cell) => 1 + (cell % 3));
  const novelty = exposure.map((_, cell) => (cell % 4) / 4);
  const input = { threats, devices, features, A, E, novelty, exposure };
  const result = await gradeMatrix({ ...input, rho: 0.5, reference: 'device' });
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const S = result.distances.map((distance, cell) => distance * exposure[cell]);
  const s = S.map((value, cell) => value / mean(S.subarray(cell - (cell % devices)).subarray(0, devices)));
  const s0 = Array.from({ length: devices }, (_, device) =>
    Math.max(...s.filter((_, cell) => cell % devices === device)),
  );
  const gaps = s.map((value, cell) => s0[cell % devices] - value);
  const zeta = (gap) => Math.max(...gaps) / (2 * gap + Math.max(...gaps));
  const wanted = [...s, ...gaps.map(zeta), zeta(Math.abs(mean(s0) - 1))];
  const error = measureError(wanted, [...result.normalised, ...result.grades, result.neutralGrade]);
  return { name: 'padded matrix', backend: result.backend, tensors: 3, error };
}
