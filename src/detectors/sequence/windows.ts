import { NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { TelemetryDevices, type DetectorInputs } from '../inputs/table';

export const SEQUENCE_LENGTH = 8;

/** For each of these rows, which are in order of time, the one before it among them with the same ends. */
export function findPredecessorRows({ table, aliases }: DetectorInputs, rows: Uint32Array): Int32Array {
  const devices = new TelemetryDevices(aliases);
  const sources = devices.listDeviceIds(table, 'source');
  const targets = devices.listDeviceIds(table, 'target');
  const pairs = new TupleIndex();
  const latest: number[] = [];
  const predecessors = new Int32Array(table.count).fill(NONE);
  for (const row of rows) {
    const pair = pairs.add(sources[row], targets[row]);
    predecessors[row] = latest[pair] ?? NONE;
    latest[pair] = row;
  }
  return predecessors;
}

/** The windows that end in these rows. They refer to `records` by place, so only those need to be encoded. */
export function buildSequenceWindows(
  predecessors: Int32Array,
  ends: Uint32Array,
): { records: Uint32Array; rows: Int32Array } {
  const places = new TupleIndex();
  const rows = new Int32Array(ends.length * SEQUENCE_LENGTH).fill(NONE);
  ends.forEach((end, window) => {
    for (let step = SEQUENCE_LENGTH - 1, row = end; step >= 0 && row !== NONE; step--, row = predecessors[row])
      rows[window * SEQUENCE_LENGTH + step] = places.add(row);
  });
  return { rows, records: new Uint32Array(places.size).map((_, place) => places.getElement(place, 0)) };
}
