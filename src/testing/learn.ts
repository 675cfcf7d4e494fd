import { countByClass } from '../learn/data';
import { createGaussian, createRandom } from '../learn/random';
import './engine';

export const TEST_RUN = { seed: 1, isOver: () => false };

export const toFeatureMatrix = (rows, levels = rows[0].map(() => 0)) => ({
  rows: rows.length,
  columns: rows[0].map((_, feature) => Float32Array.from(rows, (row) => row[feature])),
  levels,
});

export function createTestDataset(rows, labels, levels?) {
  const classes = Math.max(...labels) + 1;
  return { x: toFeatureMatrix(rows, levels), y: Uint8Array.from(labels), classes, weights: new Array(classes).fill(1) };
}

/** Three synthetic classes around the corners of a triangle, with a column of noise and a category that says nothing. */
export function generateBlobs(count, seed) {
  const random = createRandom(seed);
  const noise = createGaussian(random);
  const labels = Array.from({ length: count }, (_, i) => i % 3);
  const rows = labels.map((label) => [
    20 + 6 * Number(label === 1) + noise(),
    20 + 6 * Number(label === 2) + noise(),
    noise(),
    Math.floor(3 * random()),
  ]);
  const { x, y } = createTestDataset(rows, labels, [0, 0, 0, 3]);
  return { x, y, sizes: countByClass(y, 3) };
}
