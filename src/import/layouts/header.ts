import { parseIdentifier } from '../../model/address';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { toFieldKey } from '../../model/field-names';
import { formatBytes, formatNumber } from '../../model/format';
import { maxBy } from '../../table/order';
import { ALERT_KEYS } from '../alerts/field-names';
import { INVENTORY_KEYS } from '../inventory/field-names';
import { CsvSplitter } from '../split/csv';
import { parseTimeText } from '../time/parse';
import { SAMPLE_RECORDS, type FileHead } from './layout';

export const SEPARATORS = [',', ';', '\t', '|'];
const TITLE_ROWS = 30;
const SAMPLE_BYTES = 16_384;

interface TableShape {
  separator: number;
  quoting: boolean;
  /** Missing in a file without a header. */
  header?: string[];
  width: number;
  /** Where the records begin. */
  offset: number;
  line: number;
  rows: string[][];
}

interface SampleRow {
  cells: string[];
  offset: number;
  length: number;
  line: number;
}

export const isKnownColumn = (name: string): boolean =>
  ALERT_KEYS.has(toFieldKey(name)) || INVENTORY_KEYS.has(toFieldKey(name));

/** How many different columns these cells name. */
export const countKnownColumns = (cells: string[]): number => new Set(cells.filter(isKnownColumn)).size;

/** Finds a table's separator, and its header below any title rows. */
export function findTableShape(head: FileHead): TableShape {
  const declared = /^"?sep=(.)"?$/i.exec(head.text.split(/[\r\n]/, 1)[0])?.[1];
  const quoting = !head.text.startsWith('#separator');
  const possible = SEPARATORS.filter((text, i) => i === 0 || head.text.includes(text));
  const candidates = (declared ? [declared] : possible).map((text) => {
    const separator = text.charCodeAt(0);
    const rows = readFirstRows(head, separator, quoting).slice(declared ? 1 : 0);
    const widths = rows.map(({ cells }) => cells.length);
    const countRows = (width: number): number => widths.filter((other) => other === width).length;
    const width = maxBy(new Set(widths), (candidate) => countRows(candidate) * Math.min(candidate, 2)) ?? 1;
    const countKnown = ({ cells }: SampleRow): number =>
      cells.length < 2 || cells.some(isValue) ? 0 : countKnownColumns(cells);
    const named = maxBy(rows.slice(0, TITLE_ROWS), countKnown);
    const known = named ? countKnown(named) : 0;
    const evenness = width > 1 ? countRows(width) / rows.length : 0;
    return { separator, rows, width, named: known > 1 ? named : undefined, rank: known + evenness * (2 - 1 / width) };
  });
  const { separator, rows, width, named } = maxBy(candidates, ({ rank }) => rank) ?? candidates[0];

  // A spreadsheet pads a title row with empty cells.
  const first =
    named ??
    findListHeader(rows) ??
    rows.find(
      ({ cells }) =>
        cells.length === width &&
        2 * cells.filter(Boolean).length > Math.min(width, 6) - 1 &&
        (width < 2 || cells.slice(1).some(Boolean)),
    );
  const header = first && !first.cells.some(isValue) ? first : undefined;
  const records = rows.slice(header ? rows.indexOf(header) + 1 : 0);
  // Zeek labels its header line.
  const names = header?.cells.slice(header.cells[0] === '#fields' ? 1 : 0);
  if (names && endsInUnnamedMessage(records, names.length)) names.push('');
  const headerEnd = header ? header.offset + header.length : head.start;
  if ((names?.length ?? width) > LIMITS.columns)
    throw new InputError(`it has over ${formatNumber(LIMITS.columns)} columns, which is the limit`);
  if (!head.whole && headerEnd >= head.start + head.bytes.length)
    throw new InputError(`its header is over the limit of ${formatBytes(head.bytes.length)}`);
  return {
    separator,
    quoting,
    header: names,
    width: names?.length ?? width,
    offset: records[0]?.offset ?? headerEnd,
    line: records[0]?.line ?? header?.line ?? 1,
    // `#12` numbers a row, and is no comment.
    rows: records.map(({ cells }) => cells).filter((cells) => !/^#(?!\d+\b)/.test(cells[0])),
  };
}

/** In a table of one column, only its name tells the header from a title. */
function findListHeader(rows: SampleRow[]): SampleRow | undefined {
  const start = rows.findLastIndex(({ cells }) => cells.slice(1).some(Boolean)) + 1;
  if (2 * start > rows.length) return undefined;
  return rows.slice(start, TITLE_ROWS).find(({ cells }) => isKnownColumn(cells[0]));
}

/** Event Viewer leaves its last column, the message, out of the header. Any other extra cell may be a stray separator. */
function endsInUnnamedMessage(records: SampleRow[], named: number): boolean {
  const isMessage = ({ cells }: SampleRow): boolean => cells.length === named + 1 && /\n|\S+ \S+ \S/.test(cells[named]);
  return records.filter(isMessage).length > 0.8 * records.length;
}

function readFirstRows(head: FileHead, separator: number, quoting: boolean): SampleRow[] {
  const rows: SampleRow[] = [];
  const splitter = new CsvSplitter(
    separator,
    ({ cells, offset, length, line }) => {
      if (rows.length < SAMPLE_RECORDS) rows.push({ cells: cells.texts(), offset, length, line });
    },
    1,
    quoting,
  );
  splitter.split(head.bytes.slice(0, SAMPLE_BYTES), head.start, head.whole && head.bytes.length <= SAMPLE_BYTES);
  // Long records must still be found.
  if (rows.length < 5 && head.bytes.length > SAMPLE_BYTES) {
    rows.length = 0;
    splitter.line = 1;
    splitter.split(head.bytes.slice(), head.start, true);
  }
  return rows;
}

/** A time, which no header holds, or an address, which only a matrix's header does. */
function isValue(cell: string, column: number, cells: string[]): boolean {
  if (!/\d/.test(cell)) return false;
  const isMatrixHeader = column > 0 && /^(threats?|signatures?)?$/i.test(cells[0]);
  return parseTimeText(cell) !== undefined || (!isMatrixHeader && parseIdentifier(cell)?.kind === 'address');
}
