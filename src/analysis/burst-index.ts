import type { Bursts } from '../model/bursts';
import { lowerBound } from '../table/columns';
import { memoize, RowGroups } from '../table/groups';

/** A column's rows by their value. All who ask share them, and a live case puts in those that it need not group again. */
export const getGrouping = memoize((_column: Int32Array): { groups?: Pick<RowGroups, 'getRows'> } => ({}));

export const findRows = (column: Int32Array, keyCount: number, key: number): Uint32Array =>
  (getGrouping(column).groups ??= new RowGroups(column, keyCount)).getRows(key);

/** Finds the bursts that share a key, such as their target, within a stretch of time. */
export class BurstIndex {
  constructor(
    private readonly bursts: Bursts,
    readonly keys: Int32Array,
    private readonly keyCount: number,
  ) {}

  /** Those that start from `from` to `to`, in order of their start. */
  find(key: number, from = -Infinity, to = Infinity): Uint32Array {
    const members = findRows(this.keys, this.keyCount, key);
    const findPosition = (time: number): number =>
      lowerBound(members.length, (at) => this.bursts.start[members[at]], time);
    return members.subarray(findPosition(from), findPosition(to + 0.001));
  }
}
