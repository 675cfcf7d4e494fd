import type { AlertTable } from '../../model/alerts';
import type { Checkpoint } from '../../model/task';
import { NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import type { Source } from '../sources';
import { digestRows } from './digests';

/** A live source's rows move between its parts, so the parts count as one origin. */
export const getOriginId = ({ key, options }: Source): string => options.feed ?? key;

/** An index outlives the folds in which its files stay as they are. It is kept with the first of them. */
const indexes = new WeakMap<AlertTable, { tables: AlertTable[]; prints: TupleIndex }>();

/** The index is built in turns, so that the page's queries are answered in between. */
const WORDS_PER_TURN = 2 ** 15;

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
  async loadFingerprints(checkpoint: Checkpoint): Promise<TupleIndex> {
    const tables = this.parts.map(({ table }) => table);
    const known = indexes.get(tables[0]);
    if (known?.tables.length === tables.length && known.tables.every((table, i) => table === tables[i]))
      return known.prints;

    const prints = new TupleIndex(this.count);
    const repeats = new Int32Array(this.count);
    for (const { source, table } of this.parts) {
      const digests = await digestRows(source, table, checkpoint);
      for (let from = 0; from < digests.length; from += WORDS_PER_TURN) {
        addRows(prints, digests.subarray(from, from + WORDS_PER_TURN), repeats);
        if (digests.length > WORDS_PER_TURN)
          await checkpoint({ doing: 'Indexing the alerts', done: prints.size / this.count });
      }
    }
    indexes.set(tables[0], { tables, prints });
    return prints;
  }

  /** The alert with this fingerprint, or `NONE`. */
  find(prints: TupleIndex, high: number, low: number): number {
    const row = prints.find(high, low);
    return row === NONE ? NONE : this.firstAlert + row;
  }
}

function addRows(prints: TupleIndex, digests: Int32Array, repeats: Int32Array): void {
  for (let at = 0; at < digests.length; at += 2) {
    const { size } = prints;
    const first = prints.add(digests[at], digests[at + 1]);
    while (prints.size === size) prints.add(digests[at], (digests[at + 1] + ++repeats[first]) | 0);
  }
}
