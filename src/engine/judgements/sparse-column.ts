import { ensureCapacity } from '../../table/columns';

/** Small, since the alerts of a verdict lie all over the column, and every verdict fills it anew. */
const PAGE_BITS = 4;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** A column of counts that are mostly 0. Only the pages that are written to take room, and time to clear. */
export class SparseColumn {
  /** Where each page starts among the values. Those that were never written to share the first, which stays 0. */
  private readonly pageStarts: Uint32Array;
  private values = new Uint32Array(PAGE_SIZE);
  private used = PAGE_SIZE;

  constructor(length: number) {
    this.pageStarts = new Uint32Array(Math.ceil(length / PAGE_SIZE));
  }

  /** Also 0 outside the column, as for a burst that a live source has added since. */
  get(row: number): number {
    return this.values[(this.pageStarts[row >> PAGE_BITS] || 0) + (row & (PAGE_SIZE - 1))];
  }

  set(row: number, value: number): void {
    const start = (this.pageStarts[row >> PAGE_BITS] ||= this.addPage());
    this.values[start + (row & (PAGE_SIZE - 1))] = value;
  }

  private addPage(): number {
    this.used += PAGE_SIZE;
    this.values = ensureCapacity(this.values, this.used);
    return this.used - PAGE_SIZE;
  }
}
