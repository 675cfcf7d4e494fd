import { findFieldByName, toFieldKey } from '../../model/field-names';
import {
  findColumnByRole,
  toDeviceKey,
  type Telemetry,
  type TelemetryColumn,
  type ColumnUse,
} from '../../model/telemetry';
import { HOUR } from '../../model/time';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { argsort } from '../../table/order';
import { distinct } from '../../table/sets';

/** A file of telemetry, or several of one kind end to end. */
export interface TelemetryTable extends Pick<
  Telemetry,
  'count' | 'columns' | 'roles' | 'time' | 'isRelative' | 'isSparse'
> {
  name: string;
  uses?: Record<string, ColumnUse>;
}

/** A table, with those that may be joined to it on device and time. */
export interface DetectorInputs {
  table: TelemetryTable;
  others: TelemetryTable[];
  /** One key for each of a device's names and addresses, where an inventory lists them. */
  aliases?: ReadonlyMap<string, string>;
}

export function findTableColumn({ columns }: TelemetryTable, name: string): TelemetryColumn | undefined {
  const field = findFieldByName(
    columns.map((column) => column.name),
    name,
  );
  return columns.find((column) => column.name === field);
}

/** Tables are of one kind if most of the columns of either are in the other. */
export function haveSimilarColumns(a: TelemetryTable, b: TelemetryTable): boolean {
  const keys = new Set(a.columns.map(({ name }) => toFieldKey(name)));
  const shared = b.columns.filter(({ name }) => keys.has(toFieldKey(name))).length;
  return shared >= 0.8 * Math.max(a.columns.length, b.columns.length);
}

export function concatTables(tables: TelemetryTable[]): TelemetryTable {
  if (tables.length === 1) return tables[0];
  const [first] = tables;
  const starts = tables.map((_, i) => tables.slice(0, i).reduce((sum, { count }) => sum + count, 0));
  const count = tables.reduce((sum, table) => sum + table.count, 0);
  const names = distinct(
    tables.flatMap(({ columns }) => columns.map(({ name }) => findTableColumn(first, name)?.name ?? name)),
  );

  const columns = names.map((name): TelemetryColumn => {
    const parts = tables.map((table) => findTableColumn(table, name));
    const numbers = new Float32Array(count).fill(NaN);
    const codes = parts.some((part) => part?.codes) ? new Int32Array(count) : undefined;
    const known = new Map<string, number>();
    const texts: string[] = [];
    parts.forEach((part, i) => {
      if (!part) return;
      numbers.set(part.numbers, starts[i]);
      const recoded = [0, ...part.texts.map((text) => getOrCreate(known, text.toLowerCase(), () => texts.push(text)))];
      codes?.set(part.codes?.map((code) => recoded[code]) ?? [], starts[i]);
    });
    const hasFlag = (flag: 'overflows' | 'isNominal') => parts.some((part) => part?.[flag]);
    return { name, numbers, codes, texts, overflows: hasFlag('overflows'), isNominal: hasFlag('isNominal') };
  });

  const time = first.time && new Float64Array(count).fill(NaN);
  let latest = -HOUR;
  tables.forEach((table, i) => {
    // Captures that each count from their own start are laid one after another.
    const times = table.time?.map((at) => (table.isRelative ? at + latest + HOUR : at)) ?? [];
    time?.set(times, starts[i]);
    for (const at of times) if (at > latest) latest = at;
  });
  return { ...first, name: tables.map(({ name }) => name).join(', '), count, columns, time };
}

/** The rows in order of time, or else in the file's order. A row with no time follows the one before it. */
export function sortRowsByTime({ time, count }: TelemetryTable): Uint32Array {
  let last = time?.find((at) => !Number.isNaN(at)) ?? 0;
  const filled = time?.map((at) => {
    if (!Number.isNaN(at)) last = at;
    return last;
  });
  return argsort(filled ?? new Float64Array(count));
}

/** Numbers devices across tables, however each spells them. */
export class TelemetryDevices {
  readonly keys: string[] = [];
  private readonly ids = new Map<string, number>();

  constructor(private readonly aliases?: DetectorInputs['aliases']) {}

  /** Each row's device at this end, or `NONE`. */
  listDeviceIds(table: TelemetryTable, end: 'source' | 'target'): Int32Array {
    const { codes = new Int32Array(table.count), texts = [] } = findColumnByRole(table, end) ?? {};
    const ids = ['', ...texts].map(toDeviceKey).map((spelled) => {
      const key = this.aliases?.get(spelled) ?? spelled;
      return key ? getOrCreate(this.ids, key, () => this.keys.push(key) - 1) : NONE;
    });
    return codes.map((code) => ids[code]);
  }
}
