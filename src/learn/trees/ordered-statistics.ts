// CatBoost's encoding of categories: each becomes the mean label of the rows before it, in a random order.
import type { Dataset, FeatureMatrix } from '../data';
import { createIndexRange, shuffle, type Random } from '../random';
import type { TreeEnsemble } from './ensemble';

/** A row's statistic never uses its own label, so it cannot leak it. The model keeps the statistics of all rows. */
export function encodeOrderedStatistics(
  { x, y }: Dataset,
  random: Random,
): { x: FeatureMatrix; recode: TreeEnsemble['recode'] } {
  const order = shuffle(createIndexRange(x.rows), random);
  const prior = y.reduce((sum, label) => sum + label, 0) / y.length;
  const recode = x.levels.map((): number[] | null => null);
  const columns = x.columns.map((codes, feature) => {
    if (!x.levels[feature]) return codes;
    const sums = new Array<number>(x.levels[feature]).fill(prior);
    const counts = new Array<number>(x.levels[feature]).fill(1);
    const column = new Float32Array(x.rows);
    for (const row of order) {
      column[row] = sums[codes[row]] / counts[codes[row]];
      sums[codes[row]] += y[row];
      counts[codes[row]]++;
    }
    recode[feature] = sums.map((sum, code) => sum / counts[code]);
    return column;
  });
  return { x: { ...x, columns }, recode };
}
