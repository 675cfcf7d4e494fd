export type Column = Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** Marks "no entry" in a column of indexes. */
export const NONE = -1;

export function allocateLike<T extends Column>(column: T, length: number): T {
  return new (column.constructor as new (length: number) => T)(length);
}

/** The same values with room for `length` of them. */
export function resizeColumn<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column.subarray(0, length) as T;
  const larger = allocateLike(column, length);
  larger.set(column);
  return larger;
}

/** The column itself if it has room for `length` values, else a copy with room for twice as many. */
export const ensureCapacity = <T extends Column>(column: T, length: number): T =>
  length > column.length ? resizeColumn(column, 2 * length) : column;

type Columns<T> = { [K in keyof T]: Column };

function mapColumns<T extends Columns<T>>(columns: T, change: (column: Column) => Column): T {
  return Object.fromEntries(Object.entries<Column>(columns).map(([name, column]) => [name, change(column)])) as T;
}

export const resizeColumns = <T extends Columns<T>>(columns: T, length: number): T =>
  mapColumns(columns, (column) => resizeColumn(column, length));

export const gatherColumns = <T extends Columns<T>>(columns: T, rows: Column): T =>
  mapColumns(columns, (column) => gather(column, rows));

export function gather<T extends Column>(column: T, rows: Column): T {
  const picked = allocateLike(column, rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = column[rows[i]];
  return picked;
}

/** The indexes below `count` that pass the test, in order. */
export function findIndexes(count: number, test: (index: number) => boolean): Uint32Array {
  const found = new Uint32Array(count);
  let length = 0;
  for (let i = 0; i < count; i++) if (test(i)) found[length++] = i;
  return length > count / 2 ? found.subarray(0, length) : found.slice(0, length);
}

/** The first position whose key is at least `value`, among `length` ascending keys. */
export function lowerBound(length: number, getKey: (position: number) => number, value: number): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (getKey(middle) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
