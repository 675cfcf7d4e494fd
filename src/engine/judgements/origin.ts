import type { AlertTable } from '../../model/alerts';
import type { Checkpoint } from '../../model/task';
import { NONE } from '../../table/columns';
import type { Source } from '../sources';
import { digestRows } from './digests';
import { FingerprintIndex } from './fingerprint-index';

/** A live source's rows move between its parts, so the parts count as one origin. */
export const getOriginId = ({ key, options }: Source): string => options.feed ?? key;

/** An index outlives the folds in which its files stay as they are. It is kept with the first of them. */
const indexes = new WeakMap<AlertTable, { tables: AlertTable[]; prints: FingerprintIndex }>();

/** The index is built in turns, so that the page's queries are answered in between. */
const ROWS_PER_TURN = 2 ** 14;

/** The alerts of one file or one live source, which are numbered without a gap. */
export class AlertOrigin {
  readonly count: number;

  constructor(
    readonly id: string,
    readonly firstAlert: number,
    private readonly parts: { source: Source; table: AlertTable }[],
  ) {
    this.count = parts.reduce((sum, { table }) => sum + table.count, 0);
  }

  /** Each alert's fingerprint, numbered as the alerts are. Identical rows get different ones, by their order. */
  async loadFingerprints(checkpoint: Checkpoint): Promise<FingerprintIndex> {
    const tables = this.parts.map(({ table }) => table);
    const known = indexes.get(tables[0]);
    if (known?.tables.length === tables.length && known.tables.every((table, i) => table === tables[i]))
      return known.prints;

    const digests: Int32Array[] = [];
    for (const { source, table } of this.parts) digests.push(await digestRows(source, table, checkpoint));
    const prints = new FingerprintIndex(joinDigests(digests, this.count));
    while (prints.size < this.count) {
      prints.growTo(Math.min(this.count, prints.size + ROWS_PER_TURN));
      if (this.count > ROWS_PER_TURN)
        await checkpoint({ doing: 'Indexing the alerts', done: prints.size / this.count });
    }
    indexes.set(tables[0], { tables, prints });
    return prints;
  }

  /** The alert with this fingerprint, or `NONE`. */
  find(prints: FingerprintIndex, high: number, low: number): number {
    const row = prints.findRow(high, low);
    return row === NONE ? NONE : this.firstAlert + row;
  }
}

/** A single part's are used as they are. */
function joinDigests(parts: Int32Array[], rows: number): Int32Array {
  if (parts.length === 1) return parts[0];
  const all = new Int32Array(2 * rows);
  let at = 0;
  for (const digests of parts) {
    all.set(digests, at);
    at += digests.length;
  }
  return all;
}
