import { LIMITS } from '../../model/limits';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { findFirstMarkedByte } from './bytes';
import type { RecordPosition, Splitter } from './chunks';

const TAB = 9;
const LF = 10;
const CR = 13;
const SPACE = 32;
const QUOTE = 34;
const QUOTES = 0x22222222;
const NEEDS_MORE = -1;
const UNCLOSED = -2;

export interface CsvRow extends RecordPosition {
  cells: Cells;
  /** A quote opens on this line and never properly closes. The lines after it are read as rows of their own. */
  unclosed: boolean;
  /** The file ends within this row, with no line break. */
  unterminated: boolean;
}

/**
 * RFC 4180 as people save it: any one-byte separator, any line ending, spaces around cells, stray quotes.
 * It works on bytes, so that a million rows make no strings; docs/architecture.md says why no library does this job.
 */
export class CsvSplitter implements Splitter {
  private readonly row: CsvRow = {
    cells: new Cells(),
    line: 0,
    offset: 0,
    length: 0,
    unclosed: false,
    unterminated: false,
  };
  private readonly escapedCells: number[] = [];
  private linesInQuotes = 0;

  constructor(
    private readonly separator: number,
    private readonly onRow: (row: CsvRow) => void,
    public line = 1,
    private readonly quoting = true,
  ) {}

  split(bytes: Uint8Array, offset: number, last: boolean): number {
    const { row } = this;
    row.cells.use(bytes);
    let start = 0;
    while (start < bytes.length) {
      let end = this.readCells(bytes, start, last, this.quoting);
      row.unclosed = end === UNCLOSED;
      if (row.unclosed) end = this.readCells(bytes, start, last, false);
      // A CR at the edge may be half of a CRLF.
      if (end === NEEDS_MORE || (!last && end + 1 === bytes.length && bytes[end] === CR)) break;
      for (const cell of this.escapedCells) unescapeQuotes(row.cells, cell);
      row.line = this.line;
      row.offset = offset + start;
      row.length = end - start;
      row.unterminated = end === bytes.length;
      if (!isBlank(row.cells)) this.onRow(row);
      this.line += 1 + this.linesInQuotes;
      start = end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
    }
    return Math.min(start, bytes.length);
  }

  /** Returns where the row's line break is. */
  private readCells(bytes: Uint8Array, start: number, last: boolean, quoting: boolean): number {
    const { separator } = this;
    const { cells } = this.row;
    const { view } = cells;
    const size = bytes.length;
    const separators = Math.imul(separator, 0x01010101);
    cells.count = this.linesInQuotes = 0;
    if (this.escapedCells.length) this.escapedCells.length = 0;

    for (let at = start; ; at++) {
      // Most cells start with neither padding nor a quote.
      if (at < size && bytes[at] <= QUOTE) {
        while (at < size && this.isPadding(bytes[at])) at++;
        if (quoting && at < size && bytes[at] === QUOTE) {
          at = this.readQuoted(bytes, at + 1, last);
          if (at === size) return last ? at : NEEDS_MORE;
          if (at < 0 || bytes[at] !== separator) return at;
          continue;
        }
      }
      const from = at;
      let stop = NONE;
      for (; (at = skipWords(view, at, size, separators)) < size; at++) {
        stop = bytes[at];
        if (stop === separator || stop === LF || stop === CR) break;
      }
      let to = at;
      while (to > from && bytes[to - 1] <= SPACE) to--;
      cells.push(from, to);
      if (at === size) return last ? at : NEEDS_MORE;
      if (stop !== separator) return at;
    }
  }

  /** Reads from just inside an opening quote, and returns where the separator or line break after the cell is. */
  private readQuoted(bytes: Uint8Array, from: number, last: boolean): number {
    const { cells } = this.row;
    const size = bytes.length;
    let escaped = false;
    let stray = false;
    let lines = 0;
    for (let at = from; (at = skipWords(cells.view, at, size, QUOTES)) < size; at++) {
      const byte = bytes[at];
      if (byte === LF || (byte === CR && bytes[at + 1] !== LF)) lines++;
      if (byte !== QUOTE) continue;
      if (bytes[at + 1] === QUOTE) {
        escaped = true;
        at++;
        continue;
      }
      let after = at + 1;
      while (after < size && this.isPadding(bytes[after])) after++;
      const closes = after === size || bytes[after] === this.separator || bytes[after] === LF || bytes[after] === CR;
      stray ||= !closes;
      // A stray quote is harmless within a line. Across lines it means that rows are about to be merged.
      if (stray && lines) return UNCLOSED;
      if (!closes) continue;
      if (escaped) this.escapedCells.push(cells.count);
      while (from < at && bytes[from] <= SPACE) from++;
      while (at > from && bytes[at - 1] <= SPACE) at--;
      cells.push(from, at);
      this.linesInQuotes += lines;
      return after;
    }
    return last || (lines && size - from > LIMITS.recordBytes / 2) ? UNCLOSED : NEEDS_MORE;
  }

  private isPadding(byte: number): boolean {
    return byte === SPACE || (byte === TAB && this.separator !== TAB);
  }
}

/** Skips four bytes at a time, up to a control character, the byte that fills `stops`, or the last three bytes. */
function skipWords(view: DataView, from: number, size: number, stops: number): number {
  let at = from;
  for (; at + 4 <= size; at += 4) {
    const word = view.getInt32(at, true);
    const same = word ^ stops;
    const found = (((same - 0x01010101) & ~same) | ((word - 0x0e0e0e0e) & ~word)) & 0x80808080;
    if (found !== 0) return at + findFirstMarkedByte(found);
  }
  return at;
}

/** Reused, since a new buffer takes longer than splitting the row. */
const encoded = new Cells();

/** The cells of the first row in a text. */
export function splitRow(text: string, separator: number, quoting = true): string[] | undefined {
  let first: string[] | undefined;
  const { bytes, ends } = encoded.fill([text]);
  const splitter = new CsvSplitter(separator, ({ cells }) => (first ??= cells.texts()), 1, quoting);
  splitter.split(bytes.subarray(0, ends[0]), 0, true);
  return first;
}

function isBlank(cells: Cells): boolean {
  for (let cell = 0; cell < cells.count; cell++) if (!cells.isEmpty(cell)) return false;
  return true;
}

/** In place: the bytes are a private copy, and this row is never scanned again. */
function unescapeQuotes({ bytes, starts, ends }: Cells, cell: number): void {
  let to = starts[cell];
  for (let at = to; at < ends[cell]; at++) {
    bytes[to++] = bytes[at];
    if (bytes[at] === QUOTE && bytes[at + 1] === QUOTE) at++;
  }
  ends[cell] = to;
}
