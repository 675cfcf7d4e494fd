// Grey relational analysis, after section 5.1.2 of the hybrid-threats paper (see docs/method.md).
import * as tf from '@tensorflow/tfjs';
import { startBackend, TILE_ELEMENTS } from '../../compute/backend';
import { DEFAULT_MATRIX_SETTINGS } from '../../model/matrix';
import type { Block, Grader } from './grader';
import { FEATURES } from './profiles';

const TINY = 1e-12;

export const grade: Grader = async (input) => {
  const { threats, devices, features, A, E, blocks = [], exposure, meanBounds, rho, reference } = input;
  const backend = await startBackend(threats * devices * features);
  const results = tf.tidy(() => {
    const fromAlerts = distancesOf(tf.tensor2d(A, [threats, features]), tf.tensor2d(E, [devices, features]));
    const distances = blocks.reduce(withBlock, fromAlerts);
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
export async function rehearse(): Promise<void> {
  const [threats, devices] = [30, 50];
  const [A, E, exposure] = [threats * FEATURES, devices * FEATURES, threats * devices].map(
    (size) => new Float32Array(size),
  );
  await grade({ threats, devices, features: FEATURES, A, E, exposure, ...DEFAULT_MATRIX_SETTINGS });
}

/** A measured row is divided by its largest distance, which puts it on the others' scale. */
function withBlock(distances: tf.Tensor, { rows, features, A, E }: Block): tf.Tensor {
  const [threats, devices = 0] = distances.shape;
  const own = distancesOf(tf.tensor2d(A, [rows.length, features]), tf.tensor2d(E, [devices, features]));
  const order = Array.from({ length: threats }, (_, row) => (rows.includes(row) ? threats + rows.indexOf(row) : row));
  return tf.gather(tf.concat([distances, tf.div(own, tf.add(tf.max(own, 1, true), TINY))]), order);
}

/** Algorithm 1: `S[i][j] = Σk |A[i][k] − E[j][k]|`. */
function distancesOf(A: tf.Tensor2D, E: tf.Tensor2D): tf.Tensor {
  const [[threats, features], [devices]] = [A.shape, E.shape];
  const columns = Math.min(devices, Math.ceil(TILE_ELEMENTS / features));
  const rows = Math.ceil(TILE_ELEMENTS / (columns * features));
  const tiles = (count: number, size: number): [number, number][] =>
    Array.from({ length: Math.ceil(count / size) }, (_, i) => [i * size, Math.min(size, count - i * size)]);

  const strips = tiles(devices, columns).map(([column, width]) => {
    const e = tf.expandDims(tf.slice(E, column, width), 0);
    const parts = tiles(threats, rows).map(([row, height]) =>
      tf.tidy(() => tf.sum(tf.abs(tf.sub(tf.expandDims(tf.slice(A, row, height), 1), e)), 2)),
    );
    return tf.concat(parts, 0);
  });
  return tf.concat(strips, 1);
}
