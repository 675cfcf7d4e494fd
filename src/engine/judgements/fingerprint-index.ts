import { NONE } from '../../table/columns';
import { hashTuple } from '../../table/tuple-index';
import { SparseColumn } from './sparse-column';

const SLOTS_PER_ROW = 1.5;

/**
 * The fingerprints of some rows, and the way back from one to its row. A fingerprint is the row's digest, to which a
 * repeat of an earlier row adds its place among them. A `TupleIndex` would hold all digests a second time.
 */
export class FingerprintIndex {
  size = 0;
  /** A row plus one, or 0. */
  private readonly slots: Uint32Array;
  private readonly addedByRow: SparseColumn;
  private readonly repeatsByFirstRow: SparseColumn;

  /** `digests` has two words for each row. */
  constructor(private readonly digests: Int32Array) {
    const rows = digests.length / 2;
    this.slots = new Uint32Array(Math.floor(SLOTS_PER_ROW * rows) + 1);
    this.addedByRow = new SparseColumn(rows);
    this.repeatsByFirstRow = new SparseColumn(rows);
  }

  /** Takes in the next rows, until it has `size` of them. */
  growTo(size: number): void {
    for (let row = this.size; row < size; row++) {
      let slot = this.findSlot(this.getHigh(row), this.getLow(row));
      const first = this.slots[slot] - 1;
      while (this.slots[slot]) {
        const repeats = this.repeatsByFirstRow.get(first) + 1;
        this.repeatsByFirstRow.set(first, repeats);
        this.addedByRow.set(row, repeats);
        slot = this.findSlot(this.getHigh(row), this.getLow(row));
      }
      this.slots[slot] = this.size = row + 1;
    }
  }

  getHigh(row: number): number {
    return this.digests[2 * row];
  }

  getLow(row: number): number {
    return (this.digests[2 * row + 1] + this.addedByRow.get(row)) | 0;
  }

  findRow(high: number, low: number): number {
    const entry = this.slots[this.findSlot(high, low)];
    return entry ? entry - 1 : NONE;
  }

  /** The fingerprint's slot, or the empty one where it belongs. */
  private findSlot(high: number, low: number): number {
    const { slots } = this;
    for (let slot = Math.abs(hashTuple(high, low, 0)) % slots.length; ; slot = (slot + 1) % slots.length) {
      const row = slots[slot] - 1;
      if (row === NONE || (this.getHigh(row) === high && this.getLow(row) === low)) return slot;
    }
  }
}
