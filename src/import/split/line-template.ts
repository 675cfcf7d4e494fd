import { Cells } from '../../table/cells';
import type { RecordFields } from '../fields';
import { dropBackslashes, matchesSkeleton, isPadded, encodeMismatch } from './bytes';
import type { GapPattern, LineOutline, TextSpan } from './outline';
import type { LearnedShape, Template } from './templates';

const QUOTE = 34;
const APOSTROPHE = 39;
const BACKSLASH = 92;
const encoder = new TextEncoder();

/** A place in a line, as a number of bytes into one piece of the skeleton. */
interface Anchor {
  piece: number;
  bytes: number;
}

interface Gap extends GapPattern {
  /** How far into the next piece its first stop is. A value with spaces ends only at the `=` of the next key. */
  overshoot: number;
}

/** The shape of one line of a log: the pieces between the gaps of its outline. A line that fits is read in place. */
export class LineTemplate implements Template {
  readonly fields: string[];
  readonly lineFeeds = 1;
  private readonly skeleton: DataView;
  private readonly pieceEnds: Int32Array;
  private readonly gaps: Gap[];
  private readonly anchors: { start: Anchor; end: Anchor }[];
  /** Where each piece starts in the line being read. */
  private readonly pieceStarts: Int32Array;

  /** `ending` is what follows the outlined text, up to and with the line feed. */
  constructor({ line, gaps, fields }: LineOutline, ending: string) {
    const starts = [0, ...gaps.map(({ span }) => span[1])];
    const ends = [...gaps.map(({ span }) => span[0]), Infinity];
    const texts = starts.map((start, piece) => (line + ending).slice(start, ends[piece]));
    const pieces = texts.map((text) => encoder.encode(text));
    let length = 0;
    this.skeleton = new DataView(encoder.encode(texts.join('')).buffer);
    this.pieceEnds = Int32Array.from(pieces, (piece) => (length += piece.length));
    this.pieceStarts = new Int32Array(pieces.length);
    this.gaps = gaps.map(({ pattern: { stops, shortest, longest, escapable } }, gap) => {
      const firstStop = pieces[gap + 1].findIndex((byte) => stops[byte] === 1);
      return { stops, shortest, longest, escapable, overshoot: Math.max(0, firstStop) };
    });

    const createAnchor = (at: number, piece: number): Anchor => ({
      piece,
      bytes: encoder.encode(line.slice(starts[piece], at)).length,
    });
    this.fields = [...fields.keys()];
    this.anchors = Array.from(fields.values(), ([start, end]) => ({
      start: createAnchor(
        start,
        ends.findIndex((pieceEnd) => start <= pieceEnd),
      ),
      end: createAnchor(
        end,
        starts.findLastIndex((pieceStart) => pieceStart <= end),
      ),
    }));
  }

  /** Fills the cells if the line at `start` has this shape, and gives where the next line starts. */
  match(cells: Cells, start: number): number {
    const { skeleton, pieceEnds, pieceStarts, gaps, anchors } = this;
    const { bytes, view } = cells;
    const size = bytes.length;
    let at = start;
    let escaped: TextSpan[] | undefined;
    for (let piece = 0, i = 0; ; piece++) {
      const pieceEnd = pieceEnds[piece];
      if (at + pieceEnd - i > size || !matchesSkeleton(view, at, skeleton, i, pieceEnd)) return encodeMismatch(at);
      pieceStarts[piece] = at;
      at += pieceEnd - i;
      i = pieceEnd;
      if (piece === gaps.length) break;

      const { stops, shortest, longest, escapable, overshoot } = gaps[piece];
      const from = at;
      let hasEscape = false;
      for (; ; at += 2) {
        while (at < size && stops[bytes[at]] === 0) at++;
        if (bytes[at] !== BACKSLASH || !escapable.includes(bytes[at + 1])) break;
        hasEscape = true;
      }
      if (at - overshoot < from + shortest || at - overshoot > from + longest) return encodeMismatch(at);
      at -= overshoot;
      if (hasEscape) (escaped ??= []).push([from, at]);
      if (at > from && (bytes[from] === QUOTE || bytes[from] === APOSTROPHE || isPadded(bytes, from, at)))
        return encodeMismatch(at);
    }
    cells.count = 0;
    for (let cell = 0; cell < anchors.length; cell++) {
      const { start: first, end: last } = anchors[cell];
      cells.push(pieceStarts[first.piece] + first.bytes, pieceStarts[last.piece] + last.bytes);
    }
    if (escaped) for (const gap of escaped) unescapeGap(cells, gap);
    return at;
  }
}

/** Learns a line by its outline, but only if the template then reads that line as the parser did. */
export function learnOutlinedShape(
  line: string,
  record: RecordFields,
  createOutline: (text: string) => LineOutline | undefined,
): LearnedShape | undefined {
  const text = line.trim();
  const outline = line.startsWith(text) ? createOutline(text) : undefined;
  if (!outline) return undefined;
  const template = new LineTemplate(outline, line.slice(text.length));
  const cells = new Cells();
  cells.use(encoder.encode(line));
  if (template.match(cells, 0) !== cells.bytes.length) return undefined;
  const filled = Object.keys(record).filter((field) => record[field] !== undefined);
  const cellByField = filled.map((field) => [field, template.fields.indexOf(field)] as const);
  const agrees = cellByField.every(([field, cell]) => cell >= 0 && cells.text(cell) === record[field]);
  return agrees ? { template, numbered: Object.fromEntries(cellByField) } : undefined;
}

/** In place, since the line is not scanned again. A labelled value is in two cells. */
function unescapeGap({ bytes, starts, ends, count }: Cells, [start, end]: TextSpan): void {
  const newEnd = dropBackslashes(bytes, start, end);
  for (let cell = 0; cell < count; cell++) if (starts[cell] === start) ends[cell] = newEnd;
}
