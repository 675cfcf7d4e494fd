import { randomFrom, sequence, shuffle } from './random';

/**
 * Shapley values for any model: what each feature adds as a row takes the place of a baseline, one feature at a time,
 * averaged over random orders and their reverses. Whatever the orders, they add up to the whole change.
 * `valuesOf` is given columns of mixed rows, and gives a number for each row.
 */
export async function sampledShapley(
  row: Float32Array,
  baseline: ArrayLike<number>,
  orders: number,
  valuesOf: (columns: Float32Array[]) => Promise<ArrayLike<number>>,
): Promise<number[]> {
  const differing = sequence(row.length).filter((feature) => row[feature] !== baseline[feature]);
  const random = randomFrom(differing.length);
  const walks = Array.from({ length: orders / 2 }, () => shuffle(differing.slice(), random)).flatMap((order) => [
    order,
    order.toReversed(),
  ]);
  const steps = differing.length + 1;
  const columns = Array.from(row, (_, feature) => new Float32Array(walks.length * steps).fill(baseline[feature]));
  walks.forEach((order, walk) =>
    order.forEach((feature, i) => columns[feature].fill(row[feature], walk * steps + i + 1, (walk + 1) * steps)),
  );
  const values = await valuesOf(columns);
  const shares = new Array<number>(row.length).fill(0);
  walks.forEach((order, walk) =>
    order.forEach(
      (feature, i) => (shares[feature] += (values[walk * steps + i + 1] - values[walk * steps + i]) / walks.length),
    ),
  );
  return shares;
}
