/** The hashes of records that were read before. Each cancels one repeat, so true repeats beyond those are kept. */
export class SeenRecords {
  private readonly counts = new Map<string, number>();

  constructor(hashes: readonly string[]) {
    for (const hash of hashes) this.counts.set(hash, (this.counts.get(hash) ?? 0) + 1);
  }

  has(hash: string): boolean {
    return Boolean(this.counts.get(hash));
  }

  /** Says whether there was one left. */
  take(hash: string): boolean {
    const count = this.counts.get(hash);
    if (count) this.counts.set(hash, count - 1);
    return Boolean(count);
  }
}
