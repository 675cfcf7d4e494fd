import type { Cells } from '../../table/cells';
import type { Fields } from '../fields';
import { snortColumns } from '../formats/snort';
import { splitBlob } from '../split/chunks';
import { CsvSplitter, splitRow, type CsvRow } from '../split/csv';
import { findTableShape } from './header';
import { spreadLines, type Head, type Layout, type Outcome, type Reader, type RowReader } from './layout';
import { realigned } from './realign';

const HASH = 35;

/** CSV, TSV and Zeek's logs. Any text can be read this way, so it is tried last. */
export function tableLayout(head: Head): Layout {
  const { separator, quoting, header, width, offset, line, rows: firstRows } = findTableShape(head);
  const known = header ?? snortColumns(firstRows[0] ?? []);
  const fields = uniqueNames(known ?? new Array<string>(width).fill(''));
  const fullRow = known ? undefined : firstRows.find((cells) => cells.length === width);
  const entriesOf = (cells: string[]) => {
    const values = (fullRow && cells.length < width && realigned(cells, fullRow)) || cells;
    return fields.map((field, i) => [field, values[i] ?? ''] as const);
  };
  const recordOf = (cells: string[]): Fields => Object.fromEntries(entriesOf(cells));

  function take(reader: Reader, rows: RowReader | undefined, row: CsvRow): Outcome {
    const { cells } = row;
    if (row.unclosed) return 'a quote in it is never closed';
    if (cells.count < width && row.unterminated) return 'the file is cut off in this row';
    for (let extra = width; extra < cells.count; extra++) {
      if (!cells.isEmpty(extra)) return `it has ${cells.count} cells, but the table has ${width} columns`;
    }
    const shifted = fullRow && cells.count < width ? realigned(cells.texts(), fullRow) : undefined;
    return rows && !shifted ? rows.read(cells, row) : reader.record(recordOf(shifted ?? cells.texts()), row);
  }

  /** Files joined end to end repeat their header. */
  const repeatsHeader = (cells: Cells): boolean => header?.every((name, i) => name === cells.text(i)) ?? false;

  return {
    id: 'csv',
    fields,
    unnamed: !known,
    prelude: offset,
    sample: firstRows.map((cells) => new Map(entriesOf(cells))),
    async spread() {
      // A line may be the middle of a quoted cell, and then has another width.
      const rows = (await spreadLines(head)).map((line) => splitRow(line, separator, quoting));
      return rows.flatMap((cells) => (cells?.length === width ? [recordOf(cells)] : []));
    },
    parse(text) {
      const cells = splitRow(text, separator, quoting);
      return cells && recordOf(cells);
    },
    scan(reader) {
      const rows = reader.rows?.(fields);
      const onRow = (row: CsvRow): void => {
        const { cells } = row;
        // A spreadsheet may number its rows `#1`, so a comment is a `#` row that cannot be read as a record.
        const isComment = cells.bytes[cells.starts[0]] === HASH;
        if (!rows && ((isComment && cells.count < width) || repeatsHeader(cells))) return;
        const outcome = take(reader, rows, row);
        if (typeof outcome !== 'string' || !(isComment || repeatsHeader(cells))) reader.tally.note(outcome, row.line);
      };
      return splitBlob(head.blob, offset, new CsvSplitter(separator, onRow, line, quoting), reader.afterChunk);
    },
  };
}

function uniqueNames(header: string[]): string[] {
  const seen = new Set<string>();
  return header.map((name, i) => {
    const unique = name && !seen.has(name) ? name : `column ${i + 1}`;
    seen.add(unique);
    return unique;
  });
}
