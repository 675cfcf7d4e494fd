// Grey relational analysis, after section 5.1.2 of the hybrid-threats paper (see docs/method.md).
import * as tf from '@tensorflow/tfjs';
import { startBackend, TILE_ELEMENTS } from '../../compute/backend';
import { DEFAULT_MATRIX_SETTINGS } from '../../model/matrix';
import type { MeasuredBlock, Grader } from './grader';
import { PROFILE_FEATURE_COUNT } from './profiles';

const TINY = 1e-12;

export const gradeMatrix: Grader = async (input) => {
  const { threats, devices, features, A, E, blocks = [], exposure, meanBounds, rho, reference } = input;
  const backend = await startBackend(threats * devices * features);
  const results = tf.tidy(() => {
    const fromAlerts = computeDistances(tf.tensor2d(A, [threats, features]), tf.tensor2d(E, [devices, features]));
    const distances = blocks.reduce(applyBlock, fromAlerts);
    const S = exposure ? tf.mul(distances, tf.tensor2d(exposure, [threats, devices])) : distances; // Eq. 4
    const [floor, ceiling] = meanBounds ?? [TINY, 1 / TINY];
    const s = tf.div(S, tf.clipByValue(tf.mean(S, 1, true), floor, ceiling)); // Eq. 5 and 6

    const s0 = reference === 'overall' ? tf.max(s) : tf.max(s, 0, true);
    const gaps = tf.abs(tf.sub(s0, s));
    const Fmin = tf.min(gaps); // Eq. 8
    // In a flat matrix every gap is 0, and every grade 1.
    const rhoFmax = tf.add(tf.mul(tf.max(gaps), rho), TINY); // Eq. 9
    const zeta = (gap: tf.Tensor): tf.Tensor => tf.div(tf.add(Fmin, rhoFmax), tf.add(gap, rhoFmax)); // Eq. 7
    return [distances, s, zeta(gaps), zeta(tf.abs(tf.sub(tf.mean(s0), 1)))];
  });
  try {
    const [distances, normalised, grades, [neutralGrade]] = await Promise.all(
      results.map((tensor) => tensor.data<'float32'>()),
    );
    return { backend, distances, normalised, grades, neutralGrade };
  } finally {
    tf.dispose(results);
  }
};

/** Grades a dummy of a usual size, so that WebGL and its shader compiler have started before the real matrix comes. */
export async function warmUpGrader(): Promise<void> {
  const threats = 30;
  const devices = 50;
  const [A, E, exposure] = [threats * PROFILE_FEATURE_COUNT, devices * PROFILE_FEATURE_COUNT, threats * devices].map(
    (size) => new Float32Array(size),
  );
  await gradeMatrix({ threats, devices, features: PROFILE_FEATURE_COUNT, A, E, exposure, ...DEFAULT_MATRIX_SETTINGS });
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
