import Papa from 'papaparse';
import { InputError } from '../../../model/errors';
import { LIMITS } from '../../../model/limits';
import { formatBytes } from '../../../model/format';
import { formatCell, ValueCollector, type CellContext } from './cells';
import { createDamagedWorkbookError, scanXml, type XmlAttributes } from './xml';

/** Only the cells that hold something, so that a stray one far away costs no more than any other. */
export interface SheetRow {
  number: number;
  columns: number[];
  cells: string[];
}

const MAX_ROWS = 2 ** 20;
/** A few empty columns are kept, so that `column 5` is the fifth on the analyst's screen. */
const MAX_GAP = 16;
const MAX_TEXT_LENGTH = 2 ** 30;
const PART_LENGTH = 2 ** 20;
const EMPTY_LINE = [''];

/** From 0, for a reference such as `AB12`. */
function parseColumnIndex(reference: string): number {
  let column = 0;
  for (let i = 0; reference.charCodeAt(i) >= 65; i++) column = 26 * column + (reference.charCodeAt(i) & 31);
  return column - 1;
}

export async function readSheetRows(
  part: Blob,
  context: CellContext,
  afterChunk: (bytesDone: number) => Promise<void> | void,
): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  const collector = new ValueCollector();
  let row: SheetRow = { number: 0, columns: [], cells: [] };
  let column = -1;
  let cell: XmlAttributes = {};

  // A row or a cell that states no place follows the one before it.
  function open(name: string, attributes: () => XmlAttributes): void {
    collector.open(name);
    if (name === 'row') {
      row = { number: Number(attributes().r ?? row.number + 1), columns: [], cells: [] };
      column = -1;
      if (!(row.number <= MAX_ROWS)) throw createDamagedWorkbookError();
    } else if (name === 'c') {
      cell = attributes();
      column = cell.r === undefined ? column + 1 : parseColumnIndex(cell.r);
    }
  }
  function close(name: string): void {
    collector.close(name);
    if (name === 'row' && row.cells.length) rows.push(row);
    const text = name === 'c' && formatCell(collector.take(), cell, context);
    if (!text) return;
    row.columns.push(column);
    row.cells.push(text);
  }
  await scanXml(part, { open, close, text: (text) => collector.add(text) }, afterChunk);
  return rows;
}

/** Each used column's place in the table, once wide gaps are closed. */
function placeColumns(rows: SheetRow[]): { places: Map<number, number>; width: number } {
  const used = new Set<number>();
  for (const { columns } of rows) for (const column of columns) used.add(column);
  const places = new Map<number, number>();
  let width = 0;
  let previous = -1;
  for (const column of [...used].sort((a, b) => a - b)) {
    const gap = column - previous - 1;
    if (gap <= MAX_GAP) width += gap;
    places.set(column, width++);
    previous = column;
  }
  return { places, width };
}

/** Empty rows become empty lines, so that a rejected line's number is its row's. */
export function writeCsv(rows: SheetRow[]): Blob {
  const { places, width } = placeColumns(rows);
  if (rows.length * width > LIMITS.wholeFileBytes)
    throw new InputError(
      `a sheet’s cells lie so far apart that its table is over ${formatBytes(LIMITS.wholeFileBytes)}`,
    );
  const parts: Blob[] = [];
  let lines: string[][] = [];
  let length = 0;
  let lastRow = 0;
  function flush(): void {
    if (lines.length) parts.push(new Blob([Papa.unparse(lines), '\r\n']));
    lines = [];
  }
  for (const { number, columns, cells } of rows) {
    while (++lastRow < number) lines.push(EMPTY_LINE);
    const line = new Array<string>(width).fill('');
    columns.forEach((column, i) => (line[places.get(column) ?? 0] = cells[i]));
    lines.push(line);
    length += cells.reduce((sum, cell) => sum + cell.length, width);
    // Cells share their strings, so a small workbook can stand for any amount of text.
    if (length > MAX_TEXT_LENGTH) throw new InputError(`a sheet holds over ${formatBytes(MAX_TEXT_LENGTH)} of text`);
    if (length > (parts.length + 1) * PART_LENGTH) flush();
  }
  flush();
  return new Blob(parts);
}
