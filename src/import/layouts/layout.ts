import { LIMITS } from '../../model/limits';
import type { Rejection } from '../../model/source';
import type { Cells } from '../../table/cells';
import type { Fields } from '../fields';
import type { Place } from '../split/chunks';

export const TAKEN = 0;
export const SKIPPED = 1;
/** What became of a record. A text is the reason why it was rejected. */
export type Outcome = typeof TAKEN | typeof SKIPPED | string;

/** Accounts for every record of a file. */
export class Tally {
  imported = 0;
  skipped = 0;
  rejectedCount = 0;
  readonly rejected: Rejection[] = [];

  /** The number of the record being handled, from 1. */
  get record(): number {
    return this.imported + this.skipped + this.rejectedCount + 1;
  }

  note(outcome: Outcome, line: number): void {
    if (outcome === TAKEN) this.imported++;
    else if (outcome === SKIPPED) this.skipped++;
    else if (this.rejectedCount++ < LIMITS.listedRejections) this.rejected.push({ line, reason: outcome });
  }
}

export interface RowReader {
  read(cells: Cells, place: Place): Outcome;
  wants(cell: number): boolean;
}

export interface Reader {
  tally: Tally;
  record(record: Fields, place: Place): Outcome;
  /** Gives a reader for records that have these fields, as cells. It stands in for `record`, and spares their strings. */
  rows?: (fields: string[]) => RowReader;
  /**
   * Gives a reader for records of the same shape as `example`, as cells, that does just what `record` would.
   * `numbered` is the example with the number of its cell in place of each value.
   */
  alike?: (example: Fields, numbered: Fields) => RowReader;
  /** JSON's `true` and `false` are among the cells. */
  wantsFlags?: boolean;
  afterChunk?: (bytesDone: number) => Promise<void> | void;
}

/** How one file is cut into records, whatever they mean. */
export interface Layout {
  id: string;
  /** The names of a table's columns, or the paths seen in the first records. */
  fields: string[];
  /** The first records, flattened. */
  sample: Map<string, string>[];
  /** The same records as they were parsed, unless they are flat anyway. */
  records?: Fields[];
  /** Some records from all over a long file, since its start may be all of one kind. */
  spread?(): Promise<Fields[]>;
  /** The fields are only numbered, so the analyst must say what they are. */
  unnamed?: boolean;
  /** A scanner's XML, whose records have an inventory's usual names. */
  isScanReport?: boolean;
  /** How many bytes come before the first record and are needed to read it, as a table's header is. */
  prelude?: number;
  /** The fields that the file declares to be categories. */
  nominal?: string[];
  scan(reader: Reader): Promise<void>;
  /** One record again, from its own text. */
  parse(text: string): Fields | undefined;
}

/** The start of a file, by which it is recognised. */
export interface Head {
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
export function forEachRecord(layout: Layout, visit: (record: Fields) => void): Promise<void> {
  return layout.scan({
    tally: new Tally(),
    record(record) {
      visit(record);
      return TAKEN;
    },
  });
}

export const SAMPLE_RECORDS = 200;

const [SPREAD_PLACES, SPREAD_BYTES, SPREAD_LINES] = [8, 2 ** 15, 12];

/** A few whole lines from each of several places in a file. */
export async function spreadLines({ blob, newline }: Head): Promise<string[]> {
  const lines: string[] = [];
  for (let place = 1; place <= SPREAD_PLACES && blob.size > SPREAD_BYTES / 2; place++) {
    const start = Math.floor((blob.size * place) / (SPREAD_PLACES + 1));
    const text = await blob.slice(start, start + SPREAD_BYTES).text();
    lines.push(...text.split(newline, SPREAD_LINES + 2).slice(1, -1));
  }
  return lines;
}

export const fieldsIn = (sample: Map<string, string>[]): string[] => [
  ...new Set(sample.flatMap((record) => [...record.keys()])),
];
