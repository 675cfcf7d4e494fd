import { Cells } from '../../table/cells';
import type { Place, Splitter } from '../split/chunks';
import { NO_MATCH, Template } from '../split/template';
import type { RowReader, Tally } from './layout';

const NEWLINE = 10;
/** A log with more shapes than these keeps the first that it shows, and leaves the rest to `JSON.parse`. */
const MOST_TEMPLATES = 64;
const MOST_TRIED = 12;
const LONGEST_TEMPLATE = 8192;
const decoder = new TextDecoder();

/** Reads JSON Lines: by a template if the line has a known shape, and else as text, from which it learns one. */
export class JsonLinesSplitter implements Splitter {
  line = 1;
  private readonly cells = new Cells();
  private readonly place: Place = { line: 0, offset: 0, length: 0 };
  /** A template moves up each time it fits, so that the common ones are tried first. */
  private readonly known: { template: Template; reader: RowReader }[] = [];
  private learned = 0;

  constructor(
    private readonly readerFor: (fields: string[]) => RowReader,
    private readonly tally: Tally,
    private readonly onText: (line: string, place: Place) => boolean,
    private readonly withFlags = false,
  ) {}

  split(bytes: Uint8Array, offset: number, last: boolean): number {
    const { cells, place, known } = this;
    const used = last ? bytes.length : bytes.lastIndexOf(NEWLINE) + 1;
    cells.use(bytes.subarray(0, used));
    for (let start = 0; start < used; start += place.length, this.line++) {
      place.line = this.line;
      place.offset = offset + start;
      let next = NO_MATCH;
      let rank = 0;
      while (rank < known.length && (next = known[rank].template.match(cells, start)) === NO_MATCH) rank++;
      if (next === NO_MATCH) {
        place.length = (bytes.indexOf(NEWLINE, start) + 1 || used) - start;
        this.readText(decoder.decode(bytes.subarray(start, start + place.length)));
        continue;
      }
      place.length = next - start;
      this.tally.note(known[rank].reader.read(cells, place), this.line);
      if (rank > 0) known.splice(rank - 1, 2, known[rank], known[rank - 1]);
    }
    return used;
  }

  private readText(line: string): void {
    const isRecord = line.trim() !== '' && this.onText(line.trim(), this.place);
    if (!isRecord || !line.endsWith('\n') || line.length > LONGEST_TEMPLATE || this.learned++ >= MOST_TEMPLATES) return;
    const template = new Template(line, this.withFlags);
    const reader = this.readerFor(template.fields);
    template.exact = Uint8Array.from(template.fields, (_, cell) => Number(reader.wants(cell)));
    this.known[Math.min(this.known.length, MOST_TRIED - 1)] = { template, reader };
  }
}
