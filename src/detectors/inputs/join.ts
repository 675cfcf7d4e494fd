import { median } from 'd3';
import { MINUTE } from '../../model/time';
import { lowerBound, NONE } from '../../table/columns';
import { Groups } from '../../table/groups';
import { Devices, timeOrder, type Inputs, type Table } from './table';

/** A reading holds for this many of its table's usual intervals, and for a minute at least. */
const INTERVALS = 3;

/**
 * For each record, the other table's latest row about the device at this end, or `NONE`.
 * A table that names no device is about all of them.
 */
export function joinedRows({ table, aliases }: Inputs, other: Table, end: 'source' | 'target'): Int32Array {
  const devices = new Devices(aliases);
  const about = other.roles.target ? 'target' : other.roles.source && 'source';
  const [ours, theirs] = about
    ? [devices.at(table, end), devices.at(other, about)]
    : [new Int32Array(table.count), new Int32Array(other.count)];
  const { time = [] } = other;
  const order = timeOrder(other).filter((row) => time[row] >= 0);
  const groups = new Groups(
    Int32Array.from(order, (row) => theirs[row]),
    Math.max(1, devices.keys.length),
  );
  const series = Array.from({ length: Math.max(1, devices.keys.length) }, (_, device) =>
    groups.of(device).map((i) => order[i]),
  );
  const gaps = series.flatMap((rows) => Array.from(rows.subarray(1, 100), (row, i) => time[row] - time[rows[i]]));
  const patience = Math.max(MINUTE, INTERVALS * (median(gaps) ?? 0));

  return ours.map((device, row) => {
    const [rows, at] = [series[device], table.time?.[row] ?? NaN];
    if (device === NONE || Number.isNaN(at)) return NONE;
    const latest = rows[lowerBound(rows.length, (i) => time[rows[i]], at + 1e-3) - 1];
    return at - time[latest] <= patience ? latest : NONE;
  });
}
