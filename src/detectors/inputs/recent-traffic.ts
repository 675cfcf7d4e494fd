// What went on in the seconds before each record. Only the past counts, so a detector never looks ahead.
import { SECOND } from '../../model/time';
import { gather, NONE } from '../../table/columns';
import { TupleIndex } from '../../table/tuple-index';
import { TelemetryDevices, sortRowsByTime, type DetectorInputs } from './table';

export const TRAFFIC_GROUPINGS = ['all', 'source', 'target', 'pair'] as const;
export type TrafficGrouping = (typeof TRAFFIC_GROUPINGS)[number];

export class RecentTraffic {
  /** The rows that have a time, in its order. Times and keys follow this list. */
  private readonly rows: Uint32Array;
  private readonly times: Float64Array;
  private readonly keys: Record<TrafficGrouping, Int32Array>;
  private readonly length: number;
  private readonly maxKeys: number;

  constructor({ table, aliases }: DetectorInputs) {
    const { time = new Float64Array(table.count).fill(NaN) } = table;
    const rows = sortRowsByTime(table).filter((row) => !Number.isNaN(time[row]));
    const devices = new TelemetryDevices(aliases);
    const source = gather(devices.listDeviceIds(table, 'source'), rows);
    const target = gather(devices.listDeviceIds(table, 'target'), rows);
    const pairs = new TupleIndex();
    this.keys = {
      all: new Int32Array(rows.length),
      source,
      target,
      pair: source.map((id, i) => pairs.add(id, target[i])),
    };
    this.rows = rows;
    this.times = gather(time, rows);
    this.length = table.count;
    this.maxKeys = Math.max(1, devices.keys.length, pairs.size);
  }

  /** How many recent records are in each record's group. `isCounted` can leave some of them out. */
  countRecords(seconds: number, per: TrafficGrouping, isCounted: (row: number) => boolean = () => true): Float32Array {
    const keys = this.keys[per];
    const tally = new Int32Array(this.maxKeys);
    return this.slideWindow(seconds, keys, tally, (i, change) => {
      if (isCounted(this.rows[i])) tally[keys[i]] += change;
    });
  }

  /** How many different values of `other` each record's group has recently had. */
  countDistinct(seconds: number, per: TrafficGrouping, other: TrafficGrouping): Float32Array {
    const keys = this.keys[per];
    const others = this.keys[other];
    const index = new TupleIndex();
    const links = keys.map((key, i) => index.add(key, others[i]));
    const tally = new Int32Array(this.maxKeys);
    const uses = new Int32Array(index.size);
    return this.slideWindow(seconds, keys, tally, (i, change) => {
      const wasUsed = uses[links[i]] > 0;
      uses[links[i]] += change;
      const isUsed = uses[links[i]] > 0;
      if (wasUsed !== isUsed) tally[keys[i]] += change;
    });
  }

  /** Records with the same time see each other, so their order in the file does not matter. */
  private slideWindow(
    seconds: number,
    keys: Int32Array,
    tally: Int32Array,
    update: (i: number, change: 1 | -1) => void,
  ): Float32Array {
    const { rows, times } = this;
    const values = new Float32Array(this.length).fill(NaN);
    for (let i = 0, oldest = 0, next = 0; i < rows.length; i++) {
      for (; next < rows.length && times[next] <= times[i]; next++) if (keys[next] !== NONE) update(next, 1);
      for (; times[oldest] < times[i] - seconds * SECOND; oldest++) if (keys[oldest] !== NONE) update(oldest, -1);
      if (keys[i] !== NONE) values[rows[i]] = tally[keys[i]];
    }
    return values;
  }
}
