const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;

export function isAscending(values: Float64Array): boolean {
  for (let row = 1; row < values.length; row++) if (values[row] < values[row - 1]) return false;
  return true;
}

/** Row numbers in ascending order of their value; equal values keep their order. Linear in the number of rows. */
export function argsort(values: Float64Array | Float32Array): Uint32Array {
  let rows = new Uint32Array(values.length);
  let low = Infinity;
  let high = -Infinity;
  let sorted = true;
  for (let row = 0; row < values.length; row++) {
    rows[row] = row;
    if (values[row] < high) sorted = false;
    else high = values[row];
    if (values[row] < low) low = values[row];
  }
  if (sorted) return rows;

  // A radix sort on the values scaled to 32 bits; the few that this cannot tell apart are settled afterwards.
  const scale = 0xffffffff / (high - low);
  let keys = new Uint32Array(values.length);
  for (let row = 0; row < keys.length; row++) keys[row] = (values[row] - low) * scale;
  let spareRows = new Uint32Array(rows.length);
  let spareKeys = new Uint32Array(rows.length);
  for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
    const next = new Uint32Array(DIGITS + 1);
    for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & (DIGITS - 1)) + 1]++;
    for (let digit = 1; digit < DIGITS; digit++) next[digit] += next[digit - 1];
    for (let i = 0; i < keys.length; i++) {
      const to = next[(keys[i] >>> shift) & (DIGITS - 1)]++;
      spareRows[to] = rows[i];
      spareKeys[to] = keys[i];
    }
    [rows, spareRows] = [spareRows, rows];
    [keys, spareKeys] = [spareKeys, keys];
  }
  for (let from = 0, to = 1; from < rows.length; from = to++) {
    let differ = false;
    for (; to < rows.length && keys[to] === keys[from]; to++) differ ||= values[rows[to]] !== values[rows[from]];
    if (differ) rows.subarray(from, to).sort((a, b) => values[a] - values[b] || a - b);
  }
  return rows;
}

/** The item with the highest value, the earliest of equals. */
export function maxBy<T>(items: Iterable<T>, getValue: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let top = -Infinity;
  for (const item of items) {
    const value = getValue(item);
    if (winner === undefined || value > top) {
      winner = item;
      top = value;
    }
  }
  return winner;
}

/** Text order that is the same in every locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** The places of the highest counts, the highest first. */
export function findHighest(counts: Float64Array, limit: number): number[] {
  const top: number[] = [];
  for (let at = 0; at < counts.length; at++) {
    if (!counts[at] || (top.length === limit && counts[at] <= counts[top[limit - 1]])) continue;
    top.push(at);
    top.sort((a, b) => counts[b] - counts[a]).splice(limit);
  }
  return top;
}
