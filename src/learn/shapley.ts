import { createRandom, createIndexRange, shuffle } from './random';

/**
 * Shapley values for any model: what each feature adds as a row takes the place of a baseline, one feature at a time,
 * averaged over random orders and their reverses. Whatever the orders, they add up to the whole change.
 * `evaluate` is given columns of mixed rows, and gives a number for each row.
 */
export async function estimateShapley(
  row: Float32Array,
  baseline: ArrayLike<number>,
  permutations: number,
  evaluate: (columns: Float32Array[]) => Promise<ArrayLike<number>>,
): Promise<number[]> {
  const differing = createIndexRange(row.length).filter((feature) => row[feature] !== baseline[feature]);
  const random = createRandom(differing.length);
  const orders = Array.from({ length: permutations / 2 }, () => shuffle(differing.slice(), random)).flatMap((order) => [
    order,
    order.toReversed(),
  ]);
  const steps = differing.length + 1;
  const columns = Array.from(row, (_, feature) => new Float32Array(orders.length * steps).fill(baseline[feature]));
  orders.forEach((order, orderIndex) =>
    order.forEach((feature, i) =>
      columns[feature].fill(row[feature], orderIndex * steps + i + 1, (orderIndex + 1) * steps),
    ),
  );
  const values = await evaluate(columns);
  const shares = new Array<number>(row.length).fill(0);
  orders.forEach((order, orderIndex) =>
    order.forEach((feature, i) => {
      const before = orderIndex * steps + i;
      shares[feature] += (values[before + 1] - values[before]) / orders.length;
    }),
  );
  return shares;
}
