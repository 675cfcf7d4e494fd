// A detector's features as data, and their values in a table.
import type { RawColumn } from '../../learn/encode';
import type { TelemetryColumn } from '../../model/telemetry';
import { getOrCreate } from '../../table/groups';
import { RecentTraffic, type TrafficGrouping } from './recent-traffic';
import { joinOnDeviceAndTime } from './join';
import { findTableColumn, concatTables, type DetectorInputs, type TelemetryTable } from './table';
import { computeNgramShares, decodeFunctionCodes } from './traffic';

export type DetectorFeature =
  /** With `of`, it is a column of another table, about the device at that end. */
  | { type: 'number' | 'category'; column: string; of?: 'source' | 'target' }
  /** What a function code does, in the protocol that another column may name. */
  | { type: 'operation'; column: string; protocol?: string; of?: undefined }
  | { type: 'grams'; column: string; size: 1 | 2; bucket: number; of?: undefined }
  | { type: 'records'; seconds: number; per: TrafficGrouping; where?: { column: string; value: string } }
  | { type: 'distinct'; seconds: number; per: TrafficGrouping; other: TrafficGrouping };

const GROUPING_PHRASES = { all: '', source: ' from the source', target: ' to the target', pair: ' between the two' };

export function formatFeatureName(feature: DetectorFeature): string {
  if (feature.type === 'operation') return `what ${feature.column} does`;
  if (feature.type === 'grams')
    return feature.size === 1
      ? `payload bytes ${feature.bucket.toString(16)}x`
      : `payload byte pairs, group ${feature.bucket + 1}`;
  if ('column' in feature) return feature.of ? `${feature.column} of the ${feature.of}` : feature.column;
  const what = feature.type === 'distinct' ? `${feature.other}s` : `${feature.where?.value ?? ''} records`.trim();
  return `${what}${GROUPING_PHRASES[feature.per]} in ${feature.seconds} s`;
}

/** A number that stands for a category is spelled the same whichever way the file had it. */
export function toCategoryColumn({ numbers, codes, texts: spellings }: TelemetryColumn): Required<RawColumn> {
  const texts = spellings.map((text) => text.toLowerCase());
  const known = new Map<number, number>();
  const values = numbers.map((value, row) => {
    if (Number.isNaN(value)) return codes?.[row] ? codes[row] - 1 : NaN;
    return known.get(value) ?? getOrCreate(known, value, () => texts.push(String(Number(value.toPrecision(8)))) - 1);
  });
  return { values, texts };
}

const getColumnOrEmpty = (table: TelemetryTable, name: string): TelemetryColumn =>
  findTableColumn(table, name) ?? { name, numbers: new Float32Array(table.count).fill(NaN), texts: [] };

export const toRawColumn = (column: TelemetryColumn, type: 'number' | 'category'): RawColumn =>
  type === 'number' ? { values: column.numbers } : toCategoryColumn(column);

/** Computes features one at a time, and shares the work that they have in common. */
export class FeatureReader {
  private recentTraffic?: RecentTraffic;
  private readonly joinedTables = new Map<string, TelemetryTable>();
  private readonly joinedRows = new Map<string, Int32Array>();
  private readonly grams = new Map<number, Float32Array[]>();
  private readonly categories = new Map<string, RawColumn>();

  constructor(private readonly inputs: DetectorInputs) {}

  read(feature: DetectorFeature): RawColumn {
    if (feature.type === 'operation')
      return decodeFunctionCodes(
        getColumnOrEmpty(this.inputs.table, feature.column),
        feature.protocol === undefined ? undefined : findTableColumn(this.inputs.table, feature.protocol),
      );
    if (feature.type === 'grams') {
      const payloads = getColumnOrEmpty(this.inputs.table, feature.column);
      const buckets = getOrCreate(this.grams, feature.size, () => computeNgramShares(payloads, feature.size));
      const shares = buckets[feature.bucket];
      return { values: payloads.numbers.map((_, row) => shares[payloads.codes?.[row] ?? 0]) };
    }
    if ('column' in feature) {
      const { column, type, of } = feature;
      return of ? this.readJoinedColumn(column, type, of) : this.readColumn(this.inputs.table, column, type);
    }
    const traffic = (this.recentTraffic ??= new RecentTraffic(this.inputs));
    if (feature.type === 'distinct')
      return { values: traffic.countDistinct(feature.seconds, feature.per, feature.other) };
    const { seconds, per, where } = feature;
    if (!where) return { values: traffic.countRecords(seconds, per) };
    const { values, texts } = getOrCreate(this.categories, where.column, () =>
      this.readColumn(this.inputs.table, where.column, 'category'),
    );
    const code = texts?.indexOf(where.value);
    return { values: traffic.countRecords(seconds, per, (row) => values[row] === code) };
  }

  private readColumn(table: TelemetryTable, name: string, type: 'number' | 'category'): RawColumn {
    return toRawColumn(getColumnOrEmpty(table, name), type);
  }

  private readJoinedColumn(name: string, type: 'number' | 'category', end: 'source' | 'target'): RawColumn {
    const tablesWithColumn = this.inputs.others.filter((other) => other.time && findTableColumn(other, name));
    const other = getOrCreate(this.joinedTables, tablesWithColumn.map((table) => table.name).join('\0'), () =>
      concatTables(tablesWithColumn),
    );
    const rows = getOrCreate(this.joinedRows, `${end} ${other.name}`, () =>
      joinOnDeviceAndTime(this.inputs, other, end),
    );
    const { values, texts } = this.readColumn(other, name, type);
    return { values: Float32Array.from(rows, (row) => (row < 0 ? NaN : values[row])), texts };
  }
}
