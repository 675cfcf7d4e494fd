import { findRows, getGrouping } from '../../../analysis/burst-index';
import { lowerBound, resizeColumn } from '../../../table/columns';
import { getOrCreate, RowGroups } from '../../../table/groups';

/** Groups the rows of a column that mostly changes at its end. Those before keep the groups of the settled case. */
export class GrowingGroups {
  private unchanged: number;

  constructor(
    private readonly settled: Int32Array,
    private readonly settledKeyCount: number,
  ) {
    this.unchanged = settled.length;
  }

  /** Provides the groups of the column as it is now, for when they are asked for. */
  update(column: Int32Array, keyCount: number, firstChanged: number): void {
    const { settled, settledKeyCount } = this;
    const unchanged = (this.unchanged = Math.min(this.unchanged, firstChanged));
    let recent: RowGroups | undefined;
    function joinRows(key: number): Uint32Array {
      const all = key < settledKeyCount ? findRows(settled, settledKeyCount, key) : new Uint32Array();
      const kept = all.subarray(
        0,
        lowerBound(all.length, (at) => all[at], unchanged),
      );
      const added = (recent ??= new RowGroups(column.subarray(unchanged), keyCount)).getRows(key);
      const rows = resizeColumn(kept, kept.length + added.length);
      for (let at = 0; at < added.length; at++) rows[kept.length + at] = unchanged + added[at];
      return rows;
    }
    const joined = new Map<number, Uint32Array>();
    getGrouping(column).groups = { getRows: (key) => getOrCreate(joined, key, () => joinRows(key)) };
  }
}
