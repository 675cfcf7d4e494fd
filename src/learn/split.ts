import { cumsum } from 'd3';
import { TupleIndex } from '../table/tuple-index';
import { groupRowsByClass } from './data';
import type { RawColumn } from './encode';

/**
 * Cuts each class into consecutive stretches with these shares, and gives the rows of each part.
 * `rows` are in order of time. A group goes where its first row does, so nothing is tested on a copy of itself.
 */
export function splitByClass(
  rows: Uint32Array,
  y: Uint8Array,
  classes: number,
  groupByRow: Uint32Array,
  shares: number[],
): Uint32Array[] {
  const partByGroup = new Int8Array(groupByRow.length).fill(-1);
  const sizes = new Uint32Array(groupByRow.length);
  const ends = cumsum(shares);
  // A group may hold several classes. The rarest places it, since it has the fewest rows to spare.
  for (const members of groupRowsByClass(rows, y, classes).sort((a, b) => a.length - b.length)) {
    for (const row of members) sizes[groupByRow[row]]++;
    let placedRows = 0;
    let part = 0;
    for (const row of members) {
      const group = groupByRow[row];
      while (part + 1 < shares.length && placedRows >= ends[part] * members.length - 1e-6) part++;
      if (partByGroup[group] < 0) partByGroup[group] = part;
      placedRows += sizes[group];
      sizes[group] = 0;
    }
  }
  return shares.map((_, part) => rows.filter((row) => partByGroup[groupByRow[row]] === part));
}

/** Numbers the distinct rows, by a 64-bit hash of their values. */
export function groupIdenticalRows(columns: RawColumn[], count: number): Uint32Array {
  const low = new Int32Array(count);
  const high = new Int32Array(count);
  for (const { values } of columns) {
    const bits = new Int32Array(values.buffer, values.byteOffset, count);
    for (let row = 0; row < count; row++) {
      const word = Number.isNaN(values[row]) ? -1 : bits[row];
      low[row] = Math.imul(low[row] ^ (low[row] >>> 15) ^ word, 0xcc9e2d51);
      high[row] = Math.imul((high[row] ^ (high[row] >>> 13)) + word + (low[row] >>> 7), 0x85ebca6b);
    }
  }
  const index = new TupleIndex(count);
  return new Uint32Array(count).map((_, row) => index.add(low[row], high[row]));
}
