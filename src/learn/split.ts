import { TupleIndex } from '../table/tuple-index';
import { groupRowsByClass } from './data';
import type { RawColumn } from './encode';

/**
 * Cuts each class into consecutive stretches with these shares, and gives the rows of each part.
 * `rows` are in order of time. The rows of one group all follow its first, so nothing is tested on its own twin.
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
  const ends = shares.map((_, part) => shares.slice(0, part + 1).reduce((sum, share) => sum + share));
  // A group may hold several classes. The rarest places it, since it has the fewest rows to spare.
  for (const members of groupRowsByClass(rows, y, classes).sort((a, b) => a.length - b.length)) {
    for (const row of members) sizes[groupByRow[row]]++;
    let passed = 0;
    let part = 0;
    for (const row of members) {
      const group = groupByRow[row];
      while (part + 1 < shares.length && passed >= ends[part] * members.length - 1e-6) part++;
      if (partByGroup[group] < 0) partByGroup[group] = part;
      passed += sizes[group];
      sizes[group] = 0;
    }
  }
  return shares.map((_, part) => rows.filter((row) => partByGroup[groupByRow[row]] === part));
}

/** Numbers the distinct rows, by a 64-bit hash of their values. */
export function groupIdenticalRows(columns: RawColumn[], count: number): Uint32Array {
  const a = new Int32Array(count);
  const b = new Int32Array(count);
  for (const { values } of columns) {
    const bits = new Int32Array(values.buffer, values.byteOffset, count);
    for (let row = 0; row < count; row++) {
      const word = Number.isNaN(values[row]) ? -1 : bits[row];
      a[row] = Math.imul(a[row] ^ (a[row] >>> 15) ^ word, 0xcc9e2d51);
      b[row] = Math.imul((b[row] ^ (b[row] >>> 13)) + word + (a[row] >>> 7), 0x85ebca6b);
    }
  }
  const index = new TupleIndex(count);
  return new Uint32Array(count).map((_, row) => index.add(a[row], b[row]));
}
