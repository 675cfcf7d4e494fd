import type { Cells } from './cells';
import { HASH_SEED, TupleIndex } from './tuple-index';

/**
 * Turns a cell into a value, and decodes and converts each distinct cell only once.
 * Cells are told apart by their length and a 64-bit seeded hash; among a million distinct cells of one length, two
 * collide once in 30 million files.
 */
export class Dictionary<T> {
  private readonly index = new TupleIndex();
  private readonly values: T[] = [];

  constructor(private readonly convert: (text: string) => T) {}

  get size(): number {
    return this.values.length;
  }

  decode(cells: Cells, cell: number): T {
    const { bytes, view } = cells;
    const start = cells.starts[cell];
    const end = cells.ends[cell];
    let a = HASH_SEED;
    let b = ~HASH_SEED;
    const lastWord = end - 4;
    for (let at = start; at < lastWord; at += 4) {
      const word = view.getInt32(at, true);
      a = Math.imul(a ^ word, 0xcc9e2d51);
      a ^= a >>> 15;
      b = Math.imul(b + word, 0x85ebca6b);
      b = ((b ^ (b >>> 13)) + a) | 0;
    }
    // The last four bytes may overlap the word before, which spares a loop over the rest. The index mixes them.
    let last = 0;
    if (lastWord >= start) last = view.getInt32(lastWord, true);
    else for (let at = start; at < end; at++) last = (last << 8) | bytes[at];
    const id = this.index.add(a ^ last, (b + last) | 0, end - start);
    if (id === this.values.length) this.values.push(this.convert(cells.text(cell)));
    return this.values[id];
  }
}
