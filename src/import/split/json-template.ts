import type { Cells } from '../../table/cells';
import type { RecordFields } from '../fields';
import { dropBackslashes, encodeMismatch, isPadded, matchesSkeleton } from './bytes';
import { findNumberEnd, findStringStop, isCodedEscape, respellNumber } from './json-values';
import type { LearnedShape, Template } from './templates';

const QUOTE = 34;
const SLASH = 47;
const BACKSLASH = 92;
const LETTER_E = 101;
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|(-?\d[\d.eE+-]*)|(true|false)|[[\]{}]/gs;
const NUMBER = 0;
const STRING = 1;
const FLAG = 2;
/** The letters `true` and `fals`. */
const TRUE = 0x74727565;
const FALS = 0x66616c73;
const encoder = new TextEncoder();

interface JsonTemplateOptions {
  /** Booleans are values too, and no part of the shape. */
  withFlags?: boolean;
  /** The wanted cells must read just as their parsed and trimmed values would be written. */
  isAsParsed?: boolean;
  /** So many cells have been filled already, from what stands before the JSON. */
  firstCell?: number;
}

/**
 * The shape of one record of JSON: its bytes between its strings and numbers. A record that fits it is valid JSON,
 * and is read in place, several times faster than `JSON.parse` can make objects of it.
 */
export class JsonTemplate implements Template {
  /** The dotted path of each value. */
  readonly fields: string[] = [];
  /** 1 for a value that must be read exactly, so that its escapes are undone, or left to `JSON.parse`. */
  private exact: Uint8Array;
  /** The record as JSON, with the number of its cell in place of each string and number. */
  readonly numbered: string;
  readonly lineFeeds: number;
  private readonly isAsParsed: boolean;
  private readonly firstCell: number;
  private readonly skeleton: DataView;
  /** For each value, where the skeleton before it ends. A last entry ends the line. */
  private readonly stops: Int32Array;
  private readonly kinds: Uint8Array;

  /** From a text that `JSON.parse` has accepted, with any line ending. */
  constructor(line: string, { withFlags = false, isAsParsed = false, firstCell = 0 }: JsonTemplateOptions = {}) {
    const pieces: string[] = [];
    const kinds: number[] = [];
    const open: string[] = [];
    let path = '';
    let from = 0;
    for (const { 0: token, 1: text, 2: colon, 3: number, 4: flag, index } of line.matchAll(TOKEN)) {
      if (colon) path = [open.at(-1), JSON.parse(text) as string].filter(Boolean).join('.');
      else if (text || number || flag) {
        if (flag && !withFlags) continue;
        const quotes = text ? 1 : 0;
        pieces.push(line.slice(from, index + quotes));
        from = index + token.length - quotes;
        if (text) kinds.push(STRING);
        else kinds.push(number ? NUMBER : FLAG);
        this.fields.push(path);
      } else if ('[{'.includes(token)) open.push(path);
      else path = open.pop() ?? '';
    }
    pieces.push(line.slice(from));
    this.isAsParsed = isAsParsed;
    this.firstCell = firstCell;
    this.lineFeeds = line.split('\n').length - 1;
    this.numbered = pieces.reduce(
      (text, piece, next) => `${text}${kinds[next - 1] === FLAG ? true : firstCell + next - 1}${piece}`,
    );
    let length = 0;
    this.stops = Int32Array.from(pieces, (piece) => (length += encoder.encode(piece).length));
    this.skeleton = new DataView(encoder.encode(pieces.join('')).buffer);
    this.kinds = Uint8Array.from(kinds);
    this.exact = new Uint8Array(kinds.length);
  }

  match(cells: Cells, start: number): number {
    const { skeleton, stops, kinds, exact, isAsParsed } = this;
    const { bytes, view } = cells;
    const size = bytes.length;
    let at = start;
    let isEscaped = false;
    cells.count = this.firstCell;
    for (let value = 0, i = 0; ; value++) {
      const stop = stops[value];
      if (at + stop - i > size || !matchesSkeleton(view, at, skeleton, i, stop)) return encodeMismatch(at);
      at += stop - i;
      i = stop;
      if (value === kinds.length) {
        if (isEscaped) this.unescape(cells);
        return at;
      }

      const from = at;
      const isExact = exact[value] === 1;
      if (kinds[value] === STRING) {
        while ((at = findStringStop(view, at, size)) < size && bytes[at] === BACKSLASH) {
          const escaped = bytes[at + 1];
          if (escaped === BACKSLASH || escaped === QUOTE || escaped === SLASH) isEscaped ||= isExact;
          else if (isExact || !isCodedEscape(bytes, at + 1)) return encodeMismatch(at);
          at += 2;
        }
        if (at >= size || bytes[at] !== QUOTE || (isExact && isPadded(bytes, from, at))) return encodeMismatch(at);
        cells.push(from, at);
      } else if (kinds[value] === FLAG) {
        const word = at + 5 <= size && view.getUint32(at);
        if (word !== TRUE && (word !== FALS || bytes[at + 4] !== LETTER_E)) return encodeMismatch(at);
        at += word === TRUE ? 4 : 5;
        cells.push(from, at);
      } else {
        at = findNumberEnd(bytes, from);
        // The chunk may end inside the number, and respelling would change its digits for the next chunk.
        if (at >= size) return encodeMismatch(at);
        const end = at > from && isExact && isAsParsed ? respellNumber(bytes, from, at) : at;
        if (end === from) return encodeMismatch(at);
        cells.push(from, end);
      }
    }
  }

  keepExact(wants: (cell: number) => boolean): void {
    this.exact = Uint8Array.from(this.fields, (_, value) => Number(wants(this.firstCell + value)));
  }

  /** In place, since Windows paths would otherwise send every line to `JSON.parse`. The line is not scanned again. */
  private unescape({ bytes, starts, ends, count }: Cells): void {
    for (let cell = this.firstCell; cell < count; cell++)
      if (this.exact[cell - this.firstCell]) ends[cell] = dropBackslashes(bytes, starts[cell], ends[cell]);
  }
}

/** From a text that `JSON.parse` has accepted. */
export function learnJsonShape(text: string, firstCell = 0): LearnedShape {
  const template = new JsonTemplate(text, { withFlags: true, isAsParsed: true, firstCell });
  return { template, numbered: JSON.parse(template.numbered.trim()) as RecordFields };
}
