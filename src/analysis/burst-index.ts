import type { Bursts } from '../model/bursts';
import { lowerBound } from '../table/columns';
import { RowGroups } from '../table/groups';

/** Finds the bursts that share a key, such as their target, within a stretch of time. */
export class BurstIndex {
  private groups?: RowGroups;

  constructor(
    private readonly bursts: Bursts,
    private readonly keys: Int32Array,
    private readonly keyCount: number,
  ) {}

  /** Those that start from `from` to `to`, in order of their start. */
  find(key: number, from = -Infinity, to = Infinity): Uint32Array {
    const members = (this.groups ??= new RowGroups(this.keys, this.keyCount)).getRows(key);
    const findPosition = (time: number): number =>
      lowerBound(members.length, (at) => this.bursts.start[members[at]], time);
    return members.subarray(findPosition(from), findPosition(to + 0.001));
  }
}
