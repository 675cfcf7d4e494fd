// Grey relational analysis, after section 5.1.2 of the hybrid-threats paper (see docs/method.md).
import * as tf from '@tensorflow/tfjs';
import { chooseBackend, startBackend, TILE_ELEMENTS } from '../../compute/backend';
import { DEFAULT_MATRIX_SETTINGS } from '../../model/matrix';
import { runAtOnce, type Pausable } from '../../model/task';
import { mapDistinctRows, resizeMatrix } from '../../table/matrices';
import type { MeasuredBlock, Grader, GraInput } from './grader';
import { PROFILE_FEATURE_COUNT } from './profiles';

const TINY = 1e-12;

type MatrixSize = Pick<GraInput, 'threats' | 'devices'>;

/** Compiling WebGL's shaders for a size takes ten times as long as running them, so a matrix is padded to one of these. */
const SHADER_SIZES: MatrixSize[] = [
  { threats: 64, devices: 256 },
  { threats: 512, devices: 2048 },
];

export const gradeMatrix: Grader = async (input) => {
  const { threats, devices, features, blocks } = input;
  const fitting = SHADER_SIZES.find((size) => !blocks?.length && threats <= size.threats && devices <= size.devices);
  const padded = fitting ?? input;
  const backend = await startBackend(padded.threats * padded.devices * features);
  const size = backend === 'WebGL' ? padded : input;
  const results = tf.tidy(() => runAtOnce(computeGrades(input, size)));
  try {
    const [[neutralGrade], ...cells] = await Promise.all(results.map((tensor) => tensor.data<'float32'>()));
    const [distances, normalised, grades] = cells.map((values) => resizeMatrix(values, size.devices, threats, devices));
    return { backend, distances, normalised, grades, neutralGrade };
  } finally {
    tf.dispose(results);
  }
};

/** Compiles the shaders and the wasm kernels ahead of time. Nothing else may use tfjs until it has ended or been closed. */
export async function* warmUpGrader(): AsyncGenerator<void> {
  const features = PROFILE_FEATURE_COUNT;
  const profile = new Float32Array(features);
  const cell = new Float32Array(1);
  const values = { A: profile, E: profile, novelty: cell, exposure: cell };
  const input = { threats: 1, devices: 1, features, ...values, ...DEFAULT_MATRIX_SETTINGS };
  const countWork = ({ threats, devices }: MatrixSize): number => threats * devices * features;
  // Shaders take longer, and a file may come before they are done.
  const needsShaders = (size: MatrixSize): number => Number(chooseBackend(countWork(size)) === 'WebGL');
  for (const size of SHADER_SIZES.toSorted((a, b) => needsShaders(a) - needsShaders(b))) {
    await startBackend(countWork(size));
    tf.engine().startScope();
    try {
      for (const tensor of yield* computeGrades(input, size)) await tensor.data();
    } finally {
      tf.engine().endScope();
    }
  }
}

/** In a matrix of `size`, where the last threat and device repeat. */
export function* computeGrades(input: GraInput, size: MatrixSize): Pausable<tf.Tensor[]> {
  const { devices, features, blocks = [], novelty, exposure, meanBounds = [TINY, 1 / TINY], rho, reference } = input;
  const pad = (values: Float32Array, width: number, rows: number, columns = width): tf.Tensor2D =>
    tf.tensor2d(resizeMatrix(values, width, rows, columns), [rows, columns]);
  const padCells = (values: Float32Array): tf.Tensor2D => pad(values, devices, size.threats, size.devices);
  const E = pad(input.E, features, size.devices);
  const measure = (A: Float32Array, rows = A.length / features) => computeDistances(pad(A, features, rows), E);
  // Most threats have the profile of another. Leaving them out would make WebGL's shapes vary.
  const measureDistinct = () =>
    mapDistinctRows(input.A, features, size.devices, (A) => measure(A).dataSync<'float32'>());
  const fromAlerts =
    tf.getBackend() === 'wasm' ? pad(measureDistinct(), size.devices, size.threats) : measure(input.A, size.threats);
  const distances = blocks.reduce(applyBlock, novelty ? tf.add(fromAlerts, padCells(novelty)) : fromAlerts);
  yield;
  const S = exposure ? tf.mul(distances, padCells(exposure)) : distances; // Eq. 4
  const isDevice = tf.tensor1d(new Float32Array(size.devices).fill(1, 0, devices));
  const sums = tf.sum(tf.mul(S, isDevice), 1, true);
  yield;
  const s = tf.div(S, tf.clipByValue(tf.div(sums, devices), ...meanBounds)); // Eq. 5 and 6
  yield;
  const s0 = reference === 'overall' ? tf.max(s) : tf.max(s, 0, true);
  yield;
  const gaps = tf.abs(tf.sub(s0, s));
  const Fmin = tf.min(gaps); // Eq. 8
  yield;
  // In a flat matrix every gap is 0, and every grade 1.
  const rhoFmax = tf.add(tf.mul(tf.max(gaps), rho), TINY); // Eq. 9
  const zeta = (gap: tf.Tensor): tf.Tensor => tf.div(tf.add(Fmin, rhoFmax), tf.add(gap, rhoFmax)); // Eq. 7
  const grades = zeta(gaps);
  yield;
  const meanReference = reference === 'overall' ? s0 : tf.div(tf.sum(tf.mul(s0, isDevice)), devices);
  return [zeta(tf.abs(tf.sub(meanReference, 1))), distances, s, grades];
}

/** A measured row is divided by its largest distance, which puts it on the others' scale. */
function applyBlock(distances: tf.Tensor, { rows, features, A, E }: MeasuredBlock): tf.Tensor {
  const [threats, devices = 0] = distances.shape;
  const own = computeDistances(tf.tensor2d(A, [rows.length, features]), tf.tensor2d(E, [devices, features]));
  const order = Array.from({ length: threats }, (_, row) => (rows.includes(row) ? threats + rows.indexOf(row) : row));
  return tf.gather(tf.concat([distances, tf.div(own, tf.add(tf.max(own, 1, true), TINY))]), order);
}

/** Algorithm 1: `S[i][j] = Σk |A[i][k] − E[j][k]|`. */
function computeDistances(A: tf.Tensor2D, E: tf.Tensor2D): tf.Tensor {
  const [threats, features] = A.shape;
  const [devices] = E.shape;
  const columns = Math.min(devices, Math.ceil(TILE_ELEMENTS / features));
  const rows = Math.ceil(TILE_ELEMENTS / (columns * features));
  const listTiles = (count: number, size: number): [number, number][] =>
    Array.from({ length: Math.ceil(count / size) }, (_, i) => [i * size, Math.min(size, count - i * size)]);

  const strips = listTiles(devices, columns).map(([column, width]) => {
    const e = tf.expandDims(tf.slice(E, column, width), 0);
    const parts = listTiles(threats, rows).map(([row, height]) =>
      tf.tidy(() => tf.sum(tf.abs(tf.sub(tf.expandDims(tf.slice(A, row, height), 1), e)), 2)),
    );
    return tf.concat(parts, 0);
  });
  return tf.concat(strips, 1);
}
