// Flat matrices, row after row.
import { groupBy } from './groups';

/** The matrix in another size. Where it grows, its last row and column repeat, which changes no minimum or maximum. */
export function resizeMatrix(values: Float32Array, width: number, rows: number, columns = width): Float32Array {
  if (columns === width && rows * columns === values.length) return values;
  const resized = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    const from = Math.min(row * width, values.length - width);
    resized.set(values.subarray(from, from + Math.min(width, columns)), row * columns);
    resized.fill(values[from + width - 1], row * columns + width, (row + 1) * columns);
  }
  return resized;
}

/** Computes a row of `columns` values from each row of a matrix, but only once for rows that are alike. */
export function mapDistinctRows(
  values: Float32Array,
  width: number,
  columns: number,
  compute: (distinct: Float32Array) => Float32Array,
): Float32Array {
  const getRow = (row: number): Float32Array => values.subarray(row * width, (row + 1) * width);
  const rows = values.length / width;
  const groups = [...groupBy(new Array<number>(rows).keys(), (row) => getRow(row).join()).values()];
  const distinct = new Float32Array(groups.length * width);
  groups.forEach(([first], group) => distinct.set(getRow(first), group * width));
  const computed = compute(distinct);
  const all = new Float32Array(rows * columns);
  groups.forEach((alike, group) => {
    for (const row of alike) all.set(computed.subarray(group * columns, (group + 1) * columns), row * columns);
  });
  return all;
}
