// Logs repeat a few shapes of record. The first of a shape is parsed as text, and the rest are read in place.
import { Cells } from '../../table/cells';
import type { RecordFields } from '../fields';
import type { RecordReader, RecordTally, RowReader } from '../layouts/layout';
import { decodeRange, encodeMismatch } from './bytes';
import type { RecordPosition, Splitter } from './chunks';

const NEWLINE = 10;
/** Learning takes time, so after these first templates there is one more try for every so many records. */
const FIRST_TEMPLATES = 64;
const RECORDS_PER_TEMPLATE = 5000;
const MAX_TEMPLATES = 12;
const MAX_TEMPLATE_LENGTH = 8192;
/**
 * Where many shapes differ only near their end, trying them takes longer than parsing. So misfits are paid for, in
 * bytes compared, from what fits have saved and a small allowance for each record.
 */
const SAVED_PER_BYTE = 4;
const ALLOWANCE = 32;
const MAX_CREDIT = 2 ** 22;

/** The bytes that records of one shape have in common. */
export interface Template {
  /** The name of each cell. */
  readonly fields: string[];
  /** The line feeds in a record. */
  readonly lineFeeds: number;
  /** Fills the cells if the record at `start` has this shape, and gives where it ends, or else a negative number. */
  match(cells: Cells, start: number): number;
  /** Limits the work of undoing escapes to the cells that a reader wants. */
  keepExact?(wants: (cell: number) => boolean): void;
}

/** What a syntax has learned from one record. */
export interface LearnedShape {
  template: Template;
  /** The record, with the number of its cell in place of each value. */
  numbered: RecordFields;
  /** Gives the template's cells and one more, for a field that the parser computes from others. */
  addComputedCell?: (cells: Cells) => Cells;
}

export interface LearnedTemplate {
  template: Template;
  reader: RowReader;
}

/** Joins a shape to the reader for records like its example. */
export function attachReader(
  shape: LearnedShape | undefined,
  example: RecordFields,
  createReader: NonNullable<RecordReader['sameShape']>,
): LearnedTemplate | undefined {
  if (!shape) return undefined;
  const { template, numbered, addComputedCell } = shape;
  const reader = createReader(example, numbered);
  if (!reader) return undefined;
  const wants = (cell: number): boolean => reader.wants(cell);
  template.keepExact?.(wants);
  if (!addComputedCell) return { template, reader };
  return { template, reader: { wants, read: (cells, place) => reader.read(addComputedCell(cells), place) } };
}

/** The templates that one file has shown. */
export class TemplateCache {
  /** The line feeds in the record that was last read. */
  lineFeeds = 0;
  /** A template moves up each time it fits, so that the common ones are tried first. */
  private readonly known: LearnedTemplate[] = [];
  private readonly cells = new Cells();
  private tries = 0;
  private credit = MAX_CREDIT;
  private isPaused = false;

  /** Unless a record's length counts its last byte, that is the line feed after it. */
  constructor(
    private readonly tally: RecordTally,
    readonly countsLastByte = true,
  ) {}

  use(bytes: Uint8Array): void {
    this.cells.use(bytes);
  }

  /** Reads the record at `start` if a template fits it, and gives where it ends, or else a negative number. */
  read(start: number, place: RecordPosition): number {
    const { known, cells } = this;
    this.credit += ALLOWANCE;
    this.isPaused = this.credit < 0;
    if (this.isPaused) return encodeMismatch(start);
    for (let rank = 0; rank < known.length; rank++) {
      const learned = known[rank];
      const end = learned.template.match(cells, start);
      if (end < 0) {
        this.credit -= ~end - start;
        continue;
      }
      this.credit = Math.min(MAX_CREDIT, this.credit + SAVED_PER_BYTE * (end - start));
      place.length = end - start - (this.countsLastByte ? 0 : 1);
      this.tally.note(learned.reader.read(cells, place), place.line);
      this.lineFeeds = learned.template.lineFeeds;
      if (rank > 0) {
        known[rank] = known[rank - 1];
        known[rank - 1] = learned;
      }
      return end;
    }
    return encodeMismatch(start);
  }

  learn(text: string, create: () => LearnedTemplate | undefined): void {
    const mayTry = !this.isPaused && this.tries < FIRST_TEMPLATES + this.tally.record / RECORDS_PER_TEMPLATE;
    if (!mayTry || text.length > MAX_TEMPLATE_LENGTH) return;
    this.tries++;
    const learned = create();
    if (learned) this.known[Math.min(this.known.length, MAX_TEMPLATES - 1)] = learned;
  }
}

/** Reads each line by a template, or else hands on its text, with its line ending. */
export class TemplateLineSplitter implements Splitter {
  line = 1;
  private readonly place: RecordPosition = { line: 0, offset: 0, length: 0 };

  constructor(
    private readonly templates: TemplateCache,
    private readonly onText: (line: string, place: RecordPosition) => void,
  ) {}

  split(bytes: Uint8Array, offset: number, last: boolean): number {
    const { templates, place } = this;
    const used = last ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    templates.use(bytes.subarray(0, used));
    for (let start = 0; start < used; this.line++) {
      place.line = this.line;
      place.offset = offset + start;
      let end = templates.read(start, place);
      if (end < 0) {
        end = bytes.indexOf(NEWLINE, start) + 1 || used;
        place.length = end - start - (templates.countsLastByte || bytes[end - 1] !== NEWLINE ? 0 : 1);
        this.onText(decodeRange(bytes, start, end), place);
      }
      start = end;
    }
    return used;
  }
}
