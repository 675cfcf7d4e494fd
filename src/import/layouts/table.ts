import type { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import type { RecordFields } from '../fields';
import { findSnortColumns } from '../formats/snort';
import { decodeRange } from '../split/bytes';
import { CsvSplitter, splitRow, type CsvRow } from '../split/csv';
import { findTableShape } from './header';
import {
  sampleLinesAcrossFile,
  scanByRanges,
  type FileHead,
  type FileLayout,
  type RecordOutcome,
  type RecordReader,
  type RowReader,
} from './layout';
import { realignCells } from './realign';

const LF = 10;
const HASH = 35;
const MAX_GUESSES = 50;
const GUESSED_ROW_BYTES = 4096;

/** CSV, TSV and Zeek's logs. Any text can be read this way, so it is tried last. */
export function createTableLayout(head: FileHead): FileLayout {
  const { separator, quoting, header, width, offset, line, rows: firstRows } = findTableShape(head);
  // A layout lives as long as its case, so its functions must not hold on to the whole head.
  const { blob, newline } = head;
  const known = header ?? findSnortColumns(firstRows[0] ?? []);
  const fields = makeNamesUnique(known ?? new Array<string>(width).fill(''));
  const fullRow = known ? undefined : firstRows.find((cells) => cells.length === width);
  const toEntries = (cells: string[]) => {
    const values = (fullRow && cells.length < width && realignCells(cells, fullRow)) || cells;
    return fields.map((field, i) => [field, values[i] ?? ''] as const);
  };
  const toRecord = (cells: string[]): RecordFields => Object.fromEntries(toEntries(cells));

  function readRow(reader: RecordReader, rows: RowReader | undefined, row: CsvRow): RecordOutcome {
    const { cells } = row;
    if (row.unclosed) return 'a quote in it is never closed';
    if (cells.count < width && row.unterminated) return 'the file is cut off in this row';
    for (let extra = width; extra < cells.count; extra++) {
      if (!cells.isEmpty(extra)) return `it has ${cells.count} cells, but the table has ${width} columns`;
    }
    const shifted = fullRow && cells.count < width ? realignCells(cells.texts(), fullRow) : undefined;
    return rows && !shifted ? rows.read(cells, row) : reader.record(toRecord(shifted ?? cells.texts()), row);
  }

  /** Files joined end to end repeat their header. */
  const repeatsHeader = (cells: Cells): boolean => header?.every((name, i) => name === cells.text(i)) ?? false;

  function createSplitter(reader: RecordReader): CsvSplitter {
    const rows = reader.rows?.(fields);
    const onRow = (row: CsvRow): void => {
      const { cells } = row;
      // A spreadsheet may number its rows `#1`, so a comment is a `#` row that cannot be read as a record.
      const isComment = cells.bytes[cells.starts[0]] === HASH;
      if (!rows && ((isComment && cells.count < width) || repeatsHeader(cells))) return;
      const outcome = readRow(reader, rows, row);
      if (typeof outcome !== 'string' || !(isComment || repeatsHeader(cells))) reader.tally.note(outcome, row.line);
    };
    return new CsvSplitter(separator, onRow, line, quoting);
  }

  /** A line may be the middle of a quoted cell, and then hardly starts a row of the table's width. */
  function guessRecordStart(bytes: Uint8Array): number {
    let start = 0;
    for (let tries = 0; tries < MAX_GUESSES && (start = bytes.indexOf(LF, start) + 1) > 0; tries++) {
      const text = decodeRange(bytes, start, start + GUESSED_ROW_BYTES);
      if (splitRow(text, separator, quoting)?.length === width) return start;
    }
    return NONE;
  }

  return {
    id: 'csv',
    fields,
    unnamed: !known,
    prelude: offset,
    sample: firstRows.map((cells) => new Map(toEntries(cells))),
    async sampleAcrossFile() {
      // A line may be the middle of a quoted cell, and then has another width.
      const rows = (await sampleLinesAcrossFile(blob, newline)).map((line) => splitRow(line, separator, quoting));
      return rows.flatMap((cells) => (cells?.length === width ? [toRecord(cells)] : []));
    },
    parse(text) {
      const cells = splitRow(text, separator, quoting);
      return cells && toRecord(cells);
    },
    ...scanByRanges({ blob, start: offset, createSplitter, guessRecordStart }),
  };
}

function makeNamesUnique(header: string[]): string[] {
  const seen = new Set<string>();
  return header.map((name, i) => {
    const unique = name && !seen.has(name) ? name : `column ${i + 1}`;
    seen.add(unique);
    return unique;
  });
}
