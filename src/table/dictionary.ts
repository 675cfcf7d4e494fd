import type { Cells } from './cells';
import { HASH_SEED } from './tuple-index';

/** A slot holds the two halves of a cell's hash, its length, and its value's place plus 1. */
const SLOT_WIDTH = 4;
const INITIAL_SLOTS = 32;
/** A small table is kept sparse, since a collision costs more there than the room does. */
const MAX_SPARSE_SLOTS = 2 ** 13;

function findFirstSlot(hash: number, slots: Int32Array): number {
  const mixed = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
  return ((mixed ^ (mixed >>> 16)) << 2) & (slots.length - 1);
}

/**
 * Turns a cell into a value, and decodes and converts each distinct cell only once.
 * Cells are told apart by their length and a 64-bit seeded hash; among a million distinct cells of one length, two
 * collide once in 30 million files.
 */
export class Dictionary<T> {
  /** Not a `TupleIndex`: in a browser, handing 32-bit hashes to another function puts them on the heap. */
  private slots = new Int32Array(SLOT_WIDTH * INITIAL_SLOTS);
  private readonly values: T[] = [];

  constructor(private readonly convert: (text: string) => T) {}

  get size(): number {
    return this.values.length;
  }

  decode(cells: Cells, cell: number): T {
    const { bytes, view } = cells;
    const start = cells.starts[cell];
    const end = cells.ends[cell];
    let a = HASH_SEED | 0;
    let b = ~HASH_SEED;
    const lastWord = end - 4;
    for (let at = start; at < lastWord; at += 4) {
      const word = view.getInt32(at, true);
      a = Math.imul(a ^ word, 0xcc9e2d51);
      a ^= a >>> 15;
      b = Math.imul(b + word, 0x85ebca6b);
      b = ((b ^ (b >>> 13)) + a) | 0;
    }
    // The last four bytes may overlap the word before, which spares a loop over the rest.
    let last = 0;
    if (lastWord >= start) last = view.getInt32(lastWord, true);
    else for (let at = start; at < end; at++) last = (last << 8) | bytes[at];
    a = Math.imul(a ^ last, 0xcc9e2d51);
    b = (b + last) | 0;

    const { slots, values } = this;
    let slot = findFirstSlot(a, slots);
    for (; slots[slot + 3] !== 0; slot = (slot + SLOT_WIDTH) & (slots.length - 1))
      if (slots[slot] === a && slots[slot + 1] === b && slots[slot + 2] === end - start)
        return values[slots[slot + 3] - 1];
    const value = this.convert(cells.text(cell));
    slots[slot] = a;
    slots[slot + 1] = b;
    slots[slot + 2] = end - start;
    slots[slot + 3] = values.push(value);
    const slotCount = slots.length / SLOT_WIDTH;
    const isSparse = slotCount < MAX_SPARSE_SLOTS;
    if (values.length > slotCount * (isSparse ? 0.125 : 0.6)) this.grow(isSparse ? 4 : 2);
    return value;
  }

  private grow(factor: number): void {
    const old = this.slots;
    const slots = (this.slots = new Int32Array(factor * old.length));
    for (let from = 0; from < old.length; from += SLOT_WIDTH) {
      if (old[from + 3] === 0) continue;
      let to = findFirstSlot(old[from], slots);
      while (slots[to + 3] !== 0) to = (to + SLOT_WIDTH) & (slots.length - 1);
      for (let i = 0; i < SLOT_WIDTH; i++) slots[to + i] = old[from + i];
    }
  }
}
