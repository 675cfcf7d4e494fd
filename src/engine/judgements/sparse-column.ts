const PAGE_BITS = 8;
const PAGE_SIZE = 2 ** PAGE_BITS;

/** A column of counts that are mostly 0. Only the pages that are written to take room, and time to clear. */
export class SparseColumn {
  private readonly pages: (Uint32Array | undefined)[];

  constructor(length: number) {
    this.pages = new Array<undefined>(Math.ceil(length / PAGE_SIZE)).fill(undefined);
  }

  get(row: number): number {
    return this.pages[row >> PAGE_BITS]?.[row % PAGE_SIZE] ?? 0;
  }

  set(row: number, value: number): void {
    (this.pages[row >> PAGE_BITS] ??= new Uint32Array(PAGE_SIZE))[row % PAGE_SIZE] = value;
  }
}
