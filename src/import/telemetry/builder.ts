import { isPlaceholder } from '../../model/address';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Telemetry, TelemetryColumn } from '../../model/telemetry';
import { truncate, formatNumber } from '../../model/format';
import type { Cells } from '../../table/cells';
import { resizeColumn, resizeColumns } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { getOrCreate } from '../../table/groups';
import type { RecordPosition } from '../split/chunks';
import type { NumberReader } from './numbers';

const EMPTY = 0;
const FALSE = -1;
const TRUE = -2;
const INITIAL_CAPACITY = 1024;
/** More different texts than these make a column an id, not a category. */
const MAX_TEXTS = 10_000;
const MAX_TEXT_LENGTH = 500;
/** A spreadsheet's error, or a value that is no finite number. */
const NOT_A_VALUE = /^(?:#[a-z/0]+[!?]?|[+-]?(?:inf(?:inity)?|∞)|\.)$/i;

function parseNumber(text: string): number {
  if (/^(?:true|false)$/i.test(text)) return Number(text.toLowerCase() === 'true');
  return /^[-+.\d]/.test(text) && !/x/i.test(text) ? Number(text.replace(',', '.')) : NaN;
}

class ColumnBuilder {
  readonly column: TelemetryColumn;
  private readonly known = new Map<string, number>();
  private readonly values: number[] = [];
  private readonly dictionary = new Dictionary((text) => this.encodeText(text));

  /** A column that `isVerbatim` keeps its cells as they are spelled, also those that look like numbers. */
  constructor(
    name: string,
    private readonly isVerbatim: boolean,
    private readonly numbers: NumberReader,
  ) {
    this.column = { name, numbers: new Float32Array(0), texts: [] };
  }

  put(cells: Cells, cell: number, row: number): void {
    const { column } = this;
    const start = cells.starts[cell];
    const end = cells.ends[cell];
    if (start === end) return;
    const value = this.isVerbatim ? NaN : this.numbers.read(cells.bytes, start, end);
    if (!Number.isNaN(value)) {
      column.numbers[row] = value;
      return;
    }
    if (column.overflows) return;
    const code = this.dictionary.decode(cells, cell);
    if (code < 0) column.numbers[row] = code === TRUE ? 1 : 0;
    else if (code !== EMPTY) (column.codes ??= new Int32Array(column.numbers.length))[row] = code;
    // A column that is taken for a label here may be a feature to a detector.
    if (this.isVerbatim && code !== EMPTY)
      column.numbers[row] = this.values[code] ??= parseNumber(column.texts[code - 1]);
  }

  resize(rows: number): void {
    const { column } = this;
    const { length } = column.numbers;
    column.numbers = resizeColumn(column.numbers, rows).fill(NaN, length);
    column.codes &&= resizeColumn(column.codes, rows);
  }

  private encodeText(cell: string): number {
    const { column, isVerbatim } = this;
    const text = truncate(cell.trim(), MAX_TEXT_LENGTH).normalize();
    const key = text.toLowerCase();
    // As a label, "none" is a class.
    if (isVerbatim ? /^(?:[-?]?|null|nan|#?n\/a)$/.test(key) : isPlaceholder(text) || NOT_A_VALUE.test(text))
      return EMPTY;
    if (!isVerbatim && (key === 'true' || key === 'false')) return key === 'true' ? TRUE : FALSE;
    if (!isVerbatim && column.texts.length >= MAX_TEXTS) column.overflows = true;
    return getOrCreate(this.known, key, () => column.texts.push(isVerbatim ? text : key));
  }
}

/** Gathers the records of one file into columns. */
export class TelemetryBuilder {
  count = 0;
  private readonly builders = new Map<string, ColumnBuilder>();
  private positions = {
    time: new Float64Array(0),
    record: new Uint32Array(0),
    offset: new Float64Array(0),
    length: new Uint32Array(0),
  };

  constructor(
    private readonly verbatim: (string | undefined)[],
    private readonly numbers: NumberReader,
    private readonly fileBytes: number,
  ) {}

  getColumnBuilder(name: string): ColumnBuilder {
    return getOrCreate(this.builders, name, () => {
      if (this.builders.size >= LIMITS.telemetryColumns)
        throw new InputError(`it has over ${formatNumber(LIMITS.telemetryColumns)} columns`);
      const builder = new ColumnBuilder(name, this.verbatim.includes(name), this.numbers);
      this.checkCellLimit(this.count, this.builders.size + 1);
      builder.resize(this.positions.time.length);
      return builder;
    });
  }

  /** Starts a record, and gives its row. */
  begin(record: number, place: RecordPosition, time: number): number {
    const row = this.count++;
    if (row === this.positions.time.length) {
      this.checkCellLimit(this.count, this.builders.size);
      // Sized from the share of the file read so far, so that the columns are rarely copied.
      const expected = row ? (1.05 * row * this.fileBytes) / place.offset : 0;
      this.resize(Math.ceil(Math.min(expected + INITIAL_CAPACITY, LIMITS.telemetryCells / this.builders.size)));
    }
    const { positions } = this;
    positions.time[row] = time;
    positions.record[row] = record;
    positions.offset[row] = place.offset;
    positions.length[row] = place.length;
    return row;
  }

  finish(): Pick<Telemetry, 'count' | 'columns' | 'record' | 'offset' | 'length'> & { time: Float64Array } {
    this.resize(this.count);
    return { count: this.count, columns: [...this.builders.values()].map(({ column }) => column), ...this.positions };
  }

  private checkCellLimit(rows: number, columns: number): void {
    if (rows * columns > LIMITS.telemetryCells)
      throw new InputError(`it has over ${formatNumber(LIMITS.telemetryCells)} cells`);
  }

  private resize(rows: number): void {
    this.positions = resizeColumns(this.positions, rows);
    for (const builder of this.builders.values()) builder.resize(rows);
  }
}
