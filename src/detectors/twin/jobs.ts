// The predictor's work that goes to other threads.
import type { FeatureMatrix } from '../../learn/data';
import { boostTargets } from '../../learn/regression';
import { addLeafValues } from '../../learn/trees/traverse';
import { createFitContext, type JobBudget } from '../budget';
import type { Twin } from './schema';

/** Measured less predicted, for each tag, in its own units. */
export function measureErrors({ weights, trees, spread }: Twin['predictor'], x: FeatureMatrix): Float32Array[] {
  const corrections = new Float32Array(x.rows * weights.rows);
  if (trees.length) addLeafValues(corrections, trees, 1, x);
  return spread.map((scale, tag) => {
    const errors = x.columns[tag].slice();
    subtractWeightedColumns(errors, x.columns, weights.values.subarray(tag * weights.width));
    for (let row = 0; row < x.rows; row++) errors[row] = scale * (errors[row] - corrections[row * weights.rows + tag]);
    return errors;
  });
}

/** Four columns in each pass, which is twice as quick as one. */
function subtractWeightedColumns(from: Float32Array, columns: Float32Array[], weights: Float32Array): void {
  for (let first = 0; first < columns.length; first += 4) {
    const [a, b = a, c = a, d = a] = columns.slice(first, first + 4);
    const [p, q = 0, r = 0, s = 0] = weights.subarray(first, Math.min(first + 4, columns.length));
    for (let row = 0; row < from.length; row++) from[row] -= p * a[row] + q * b[row] + r * c[row] + s * d[row];
  }
}

export function growCorrections(x: FeatureMatrix, targets: Parameters<typeof boostTargets>[1], jobBudget: JobBudget) {
  const run = createFitContext(jobBudget);
  return { trees: boostTargets(x, targets, run), wasCut: run.wasCut };
}
