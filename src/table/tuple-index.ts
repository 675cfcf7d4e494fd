import { NONE, resizeColumn } from './columns';

// A seed that a file's author cannot know, so that no file can be built to collide. Ids do not depend on it.
export const HASH_SEED = crypto.getRandomValues(new Int32Array(1))[0];

const MAX_LOAD_FACTOR = 0.5;
/** A small index is kept sparse, since a collision costs more there than the room does. */
const SPARSE_LOAD_FACTOR = 0.125;
const MAX_SPARSE_SLOTS = 2 ** 14;
/** An index that is expected to stop growing may get this full, which spares its last and largest rehash. */
const FINAL_LOAD_FACTOR = 0.7;
const countSlots = (size: number): number => 2 ** Math.ceil(Math.log2(size / FINAL_LOAD_FACTOR));

export function hashTuple(a: number, b: number, c: number): number {
  let h = Math.imul(a ^ HASH_SEED, 0x9e3779b1);
  h = Math.imul((h ^ (h >>> 15)) + b, 0x85ebca6b);
  h = Math.imul((h ^ (h >>> 13)) + c, 0xc2b2ae35);
  return (h ^ (h >>> 16)) >> 1;
}

/** Numbers the distinct tuples of up to three 32-bit integers from 0, in order of first sight, outside the heap. */
export class TupleIndex {
  size = 0;
  /** An id plus one, below the bits of the hash that did not choose the slot. Those spare a look at other tuples. */
  private slots: Int32Array;
  private tuples: Int32Array;

  /** `expectedSize` reserves room, which costs no memory until it is used. The slots start small, to stay in the cache. */
  constructor(private readonly expectedSize = 256) {
    this.slots = new Int32Array(1024);
    this.tuples = new Int32Array(3 * (expectedSize + 1));
  }

  add(a: number, b = 0, c = 0): number {
    const slot = this.findSlot(a, b, c);
    const entry = this.slots[slot];
    return entry === 0 ? this.insert(slot, a, b, c) : (entry & (this.slots.length - 1)) - 1;
  }

  find(a: number, b = 0, c = 0): number {
    const entry = this.slots[this.findSlot(a, b, c)];
    return entry === 0 ? NONE : (entry & (this.slots.length - 1)) - 1;
  }

  getElement(id: number, position: 0 | 1 | 2): number {
    return this.tuples[3 * id + position];
  }

  /** All tuples end to end, in the order of their ids. */
  copyTuples(): Int32Array {
    return this.tuples.slice(0, 3 * this.size);
  }

  /** The tuple's slot, or the empty one where it belongs. */
  private findSlot(a: number, b: number, c: number): number {
    const { slots, tuples } = this;
    const mask = slots.length - 1;
    const code = hashTuple(a, b, c);
    let slot = code & mask;
    for (let entry; (entry = slots[slot]) !== 0; slot = (slot + 1) & mask) {
      if (((entry ^ code) & ~mask) !== 0) continue;
      const at = 3 * ((entry & mask) - 1);
      if (tuples[at] === (a | 0) && tuples[at + 1] === b && tuples[at + 2] === c) break;
    }
    return slot;
  }

  private insert(slot: number, a: number, b: number, c: number): number {
    const at = 3 * this.size;
    if (at === this.tuples.length) this.tuples = resizeColumn(this.tuples, 2 * at);
    this.tuples[at] = a;
    this.tuples[at + 1] = b;
    this.tuples[at + 2] = c;
    this.slots[slot] = (hashTuple(a, b, c) & -this.slots.length) | ++this.size;
    const hasFinalSize = this.size <= this.expectedSize && this.expectedSize <= this.slots.length * FINAL_LOAD_FACTOR;
    const loadFactor = this.slots.length < MAX_SPARSE_SLOTS ? SPARSE_LOAD_FACTOR : MAX_LOAD_FACTOR;
    if (this.size > this.slots.length * loadFactor && !hasFinalSize) this.rehash();
    return this.size - 1;
  }

  /** Grows straight to the expected size once that is near, since every rehash touches all tuples again. */
  private rehash(): void {
    const { tuples, size, expectedSize } = this;
    const isNearExpected = size < expectedSize && 8 * size > expectedSize;
    const length = isNearExpected ? countSlots(expectedSize) : 4 * this.slots.length;
    const slots = (this.slots = new Int32Array(Math.max(length, 2 * this.slots.length)));
    const mask = slots.length - 1;
    for (let id = 0; id < size; id++) {
      const code = hashTuple(tuples[3 * id], tuples[3 * id + 1], tuples[3 * id + 2]);
      let slot = code & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (code & ~mask) | (id + 1);
    }
  }
}
