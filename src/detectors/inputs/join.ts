import { median } from 'd3';
import { MINUTE } from '../../model/time';
import { lowerBound, NONE } from '../../table/columns';
import { RowGroups } from '../../table/groups';
import { TelemetryDevices, sortRowsByTime, type DetectorInputs, type TelemetryTable } from './table';

/** A reading holds for this many of its table's usual intervals, and for a minute at least. */
const MAX_AGE_INTERVALS = 3;

/**
 * For each record, the other table's latest row about the device at this end, or `NONE`.
 * A table that names no device is about all of them.
 */
export function joinOnDeviceAndTime(
  { table, aliases }: DetectorInputs,
  other: TelemetryTable,
  end: 'source' | 'target',
): Int32Array {
  const devices = new TelemetryDevices(aliases);
  const otherEnd = (['target', 'source'] as const).find((role) => other.roles[role]);
  const deviceByRow = otherEnd ? devices.listDeviceIds(table, end) : new Int32Array(table.count);
  const deviceByOtherRow = otherEnd ? devices.listDeviceIds(other, otherEnd) : new Int32Array(other.count);
  const deviceCount = Math.max(1, devices.keys.length);
  const { time = [] } = other;
  const order = sortRowsByTime(other).filter((row) => time[row] >= 0);
  const groups = new RowGroups(
    Int32Array.from(order, (row) => deviceByOtherRow[row]),
    deviceCount,
  );
  const rowsByDevice = Array.from({ length: deviceCount }, (_, device) => groups.getRows(device).map((i) => order[i]));
  const gaps = rowsByDevice.flatMap((rows) => Array.from(rows.subarray(1, 100), (row, i) => time[row] - time[rows[i]]));
  const maxAge = Math.max(MINUTE, MAX_AGE_INTERVALS * (median(gaps) ?? 0));

  return deviceByRow.map((device, row) => {
    const rows = rowsByDevice[device];
    const at = table.time?.[row] ?? NaN;
    if (device === NONE || Number.isNaN(at)) return NONE;
    const latest = rows[lowerBound(rows.length, (i) => time[rows[i]], at + 1e-3) - 1];
    return at - time[latest] <= maxAge ? latest : NONE;
  });
}
