import { NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { Devices, type Inputs } from '../inputs/table';

export const WINDOW = 8;

/** For each of these rows, which are in order of time, the one before it among them with the same ends. */
export function predecessorsIn({ table, aliases }: Inputs, rows: Uint32Array): Int32Array {
  const devices = new Devices(aliases);
  const [sources, targets] = [devices.at(table, 'source'), devices.at(table, 'target')];
  const [pairs, latest, before] = [new TupleIndex(), [] as number[], new Int32Array(table.count).fill(NONE)];
  for (const row of rows) {
    const pair = pairs.add(sources[row], targets[row]);
    before[row] = latest[pair] ?? NONE;
    latest[pair] = row;
  }
  return before;
}

/** The windows that end in these rows. They refer to `records` by place, so only those need to be encoded. */
export function windowsOf(before: Int32Array, ends: Uint32Array): { records: Uint32Array; rows: Int32Array } {
  const [places, rows] = [new TupleIndex(), new Int32Array(ends.length * WINDOW).fill(NONE)];
  ends.forEach((end, window) => {
    for (let step = WINDOW - 1, row = end; step >= 0 && row !== NONE; step--, row = before[row])
      rows[window * WINDOW + step] = places.add(row);
  });
  return { rows, records: new Uint32Array(places.size).map((_, place) => places.part(place, 0)) };
}
