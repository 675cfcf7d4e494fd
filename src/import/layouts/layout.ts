import { readBytes } from '../../model/blobs';
import { LIMITS } from '../../model/limits';
import type { Rejection } from '../../model/source';
import type { Cells } from '../../table/cells';
import type { RecordFields } from '../fields';
import { decodeRange } from '../split/bytes';
import { splitBlob, type RecordPosition, type Splitter } from '../split/chunks';

export const IMPORTED = 0;
export const SKIPPED = 1;
/** What became of a record. A text is the reason why it was rejected. */
export type RecordOutcome = typeof IMPORTED | typeof SKIPPED | string;

export type RecordCounts = Pick<RecordTally, 'imported' | 'skipped' | 'rejectedCount' | 'rejected'>;

/** Accounts for every record of a file. */
export class RecordTally {
  imported = 0;
  skipped = 0;
  rejectedCount = 0;
  readonly rejected: Rejection[] = [];

  /** The number of the record being handled, from 1. */
  get record(): number {
    return this.imported + this.skipped + this.rejectedCount + 1;
  }

  note(outcome: RecordOutcome, line: number): void {
    if (outcome === IMPORTED) this.imported++;
    else if (outcome === SKIPPED) this.skipped++;
    else if (this.rejectedCount++ < LIMITS.listedRejections) this.rejected.push({ line, reason: outcome });
  }

  /** Adds the counts of the records that follow, whose lines are counted from `firstLine`. */
  append({ imported, skipped, rejectedCount, rejected }: RecordCounts, firstLine: number): void {
    for (const { line, reason } of rejected.slice(0, LIMITS.listedRejections - this.rejected.length))
      this.rejected.push({ line: firstLine + line, reason });
    this.imported += imported;
    this.skipped += skipped;
    this.rejectedCount += rejectedCount;
  }
}

export interface RowReader {
  read(cells: Cells, place: RecordPosition): RecordOutcome;
  wants(cell: number): boolean;
}

export interface RecordReader {
  tally: RecordTally;
  record(record: RecordFields, place: RecordPosition): RecordOutcome;
  /** Gives a reader for records that have these fields, as cells. It stands in for `record`, and spares their strings. */
  rows?: (fields: string[]) => RowReader;
  /**
   * Gives a reader for records of the same shape as `example`, as cells, that does just what `record` would.
   * `numbered` is the example with the number of its cell in place of each value.
   */
  sameShape?: (example: RecordFields, numbered: RecordFields) => RowReader | undefined;
  /** JSON's `true` and `false` are among the cells. */
  wantsFlags?: boolean;
  afterChunk?: (bytesDone: number) => Promise<void> | void;
}

/** A file's records, for a reader that takes them range by range. */
export interface RecordRanges {
  blob: Blob;
  /** Where the first record may start. */
  start: number;
  /** With `isMidFile`, for a range that starts at a later record. */
  createSplitter(reader: RecordReader, isMidFile?: boolean): Splitter;
  /** Where a record seems to start in some bytes from the middle of the file, or `NONE`. It may be wrong. */
  guessRecordStart(bytes: Uint8Array): number;
}

/** The part of a layout that reads its records. */
export const scanByRanges = (ranges: RecordRanges): Pick<FileLayout, 'ranges' | 'scan'> => ({
  ranges,
  scan: (reader) => splitBlob(ranges.blob, ranges.start, ranges.createSplitter(reader), reader.afterChunk),
});

/** How one file is cut into records, whatever they mean. */
export interface FileLayout {
  id: string;
  /** The names of a table's columns, or the paths seen in the first records. */
  fields: string[];
  /** The first records, flattened. */
  sample: Map<string, string>[];
  /** The same records as they were parsed, unless they are flat anyway. */
  records?: RecordFields[];
  /** Some records from all over a long file, since its start may be all of one kind. */
  sampleAcrossFile?(): Promise<RecordFields[]>;
  /** The fields are only numbered, so the analyst must say what they are. */
  unnamed?: boolean;
  /** A scanner's XML, whose records have an inventory's usual names. */
  isScanReport?: boolean;
  /** How many bytes come before the first record and are needed to read it, as a table's header is. */
  prelude?: number;
  /** The fields that the file declares to be categories. */
  nominal?: string[];
  scan(reader: RecordReader): Promise<void>;
  /** Set if threads can share the work of `scan`. */
  ranges?: RecordRanges;
  /** One record again, from its own text. */
  parse(text: string): RecordFields | undefined;
}

/** The start of a file, by which it is recognised. */
export interface FileHead {
  /** A carriage return ends a line only in a file without line feeds. Elsewhere it may be part of an alert's text. */
  newline: '\n' | '\r';
  blob: Blob;
  /** The offset of `bytes`: past a byte order mark. */
  start: number;
  bytes: Uint8Array;
  text: string;
  /** The first lines that are not blank. */
  lines: string[];
  /** The head is all there is. */
  whole: boolean;
}

/** A pass over a file before it is read, for what one record says about another. */
export function forEachRecord(layout: FileLayout, visit: (record: RecordFields) => void): Promise<void> {
  return layout.scan({
    tally: new RecordTally(),
    record(record) {
      visit(record);
      return IMPORTED;
    },
  });
}

export const SAMPLE_RECORDS = 200;

const SPREAD_PLACES = 8;
const SPREAD_BYTES = 2 ** 15;
const SPREAD_LINES = 12;

/** A few whole lines from each of several places in a file. */
export async function sampleLinesAcrossFile(blob: Blob, newline: string): Promise<string[]> {
  if (blob.size <= SPREAD_BYTES / 2) return [];
  const starts = Array.from({ length: SPREAD_PLACES }, (_, i) =>
    Math.floor((blob.size * (i + 1)) / (SPREAD_PLACES + 1)),
  );
  const pieces = await Promise.all(starts.map((start) => readBytes(blob, start, start + SPREAD_BYTES)));
  return pieces.flatMap((bytes) => {
    const end = skipLines(bytes, SPREAD_LINES + 1, newline.charCodeAt(0));
    return decodeRange(bytes, 0, end).split(newline).slice(1, -1);
  });
}

function skipLines(bytes: Uint8Array, count: number, newline: number): number {
  let end = 0;
  for (let line = 0; line < count; line++) end = bytes.indexOf(newline, end) + 1 || end;
  return end;
}

export function listSampleFields(sample: Map<string, string>[]): string[] {
  const fields = new Set<string>();
  for (const record of sample) for (const field of record.keys()) fields.add(field);
  return [...fields];
}
