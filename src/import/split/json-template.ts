import type { Cells } from '../../table/cells';
import {
  decodeRange,
  dropBackslashes,
  findFirstMarkedByte,
  matchesSkeleton,
  isDigit,
  isPadded,
  encodeMismatch,
} from './bytes';

const SPACE = 32;
const QUOTE = 34;
const PLUS = 43;
const DASH = 45;
const DOT = 46;
const SLASH = 47;
const ZERO = 48;
const BACKSLASH = 92;
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|(-?\d[\d.eE+-]*)|(true|false)|[[\]{}]/g;
const NUMBER = 0;
const STRING = 1;
const FLAG = 2;
/** Four letters each. */
const TRUE = 0x74727565;
const FALS = 0x66616c73;
const ESCAPE = /^(?:[bfnrt]|u[\da-fA-F]{4})/;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** Any whole number with so many digits survives as a double. */
const SAFE_DIGITS = 15;
const encoder = new TextEncoder();

interface JsonTemplateOptions {
  /** Booleans are values too, and no part of the shape. */
  withFlags?: boolean;
  /** Only valid JSON fits, and only if its exact values are spelled as their parsed and trimmed values would be. */
  isStrict?: boolean;
}

/**
 * The shape of one record of JSON: its bytes between its strings and numbers. A record that fits it
 * is read in place, several times faster than `JSON.parse` can make objects of it.
 */
export class JsonTemplate {
  /** The dotted path of each value. */
  readonly fields: string[] = [];
  /** 1 for a value that must be read exactly, so that its escapes are undone, or left to `JSON.parse`. */
  private exact = new Uint8Array(0);
  /** The record as JSON, with the number of its cell in place of each string and number. */
  readonly numbered: string;
  /** The line feeds in a record. */
  readonly lineFeeds: number;
  private readonly isStrict: boolean;
  private readonly skeleton: DataView;
  /** For each value, where the skeleton before it ends. A last entry ends the line. */
  private readonly stops: Int32Array;
  private readonly kinds: Uint8Array;

  /** From a text that `JSON.parse` has accepted, with any line ending. */
  constructor(line: string, { withFlags = false, isStrict = false }: JsonTemplateOptions = {}) {
    const pieces = [] as string[];
    const kinds = [] as number[];
    const open = [] as string[];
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
    this.isStrict = isStrict;
    this.lineFeeds = line.split('\n').length - 1;
    this.numbered = pieces.reduce(
      (text, piece, next) => `${text}${kinds[next - 1] === FLAG ? true : next - 1}${piece}`,
    );
    let length = 0;
    this.stops = Int32Array.from(pieces, (piece) => (length += encoder.encode(piece).length));
    this.skeleton = new DataView(encoder.encode(pieces.join('')).buffer);
    this.kinds = Uint8Array.from(kinds);
  }

  /** Fills the cells if the record at `start` has this shape, and gives where it ends. */
  match(cells: Cells, start: number): number {
    const { skeleton, stops, kinds, exact, isStrict } = this;
    const { bytes, view } = cells;
    const size = bytes.length;
    let at = start;
    let isEscaped = false;
    cells.count = 0;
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
      if (kinds[value] === STRING) {
        for (;;) {
          // Four bytes at a time, up to a quote, a backslash or a control character.
          if (at + 4 > size) return encodeMismatch(at);
          const word = view.getInt32(at, true);
          const quotes = word ^ 0x22222222;
          const slashes = word ^ 0x5c5c5c5c;
          const found =
            (((quotes - 0x01010101) & ~quotes) | ((slashes - 0x01010101) & ~slashes) | ((word - 0x20202020) & ~word)) &
            0x80808080;
          if (found === 0) {
            at += 4;
            continue;
          }
          at += findFirstMarkedByte(found);
          if (bytes[at] === QUOTE) break;
          const escaped = bytes[at + 1];
          if (bytes[at] !== BACKSLASH || !(escaped > SPACE)) return encodeMismatch(at);
          if (escaped === BACKSLASH || escaped === QUOTE || escaped === SLASH) isEscaped ||= exact[value] === 1;
          else if (exact[value] || (isStrict && !ESCAPE.test(decodeRange(bytes, at + 1, at + 6))))
            return encodeMismatch(at);
          at += 2;
        }
        if (exact[value] && (isStrict ? isPadded(bytes, from, at) : bytes[from] === SPACE || bytes[at - 1] === SPACE))
          return encodeMismatch(at);
      } else if (kinds[value] === FLAG) {
        const word = at + 5 <= size && view.getUint32(at);
        if (word !== TRUE && (word !== FALS || bytes[at + 4] !== 101)) return encodeMismatch(at);
        at += word === TRUE ? 4 : 5;
      } else {
        while (at < size && isDigit(bytes[at])) at++;
        const digits = at - from;
        while (at < size && isNumeric(bytes[at])) at++;
        if (at === from) return encodeMismatch(at);
        if (isStrict) {
          const isWhole = digits === at - from && (digits === 1 || bytes[from] !== ZERO);
          const isPlain = isWhole && (digits <= SAFE_DIGITS || !exact[value]);
          if (!isPlain && !fitsNumber(decodeRange(bytes, from, at), exact[value] === 1)) return encodeMismatch(at);
        }
      }
      cells.push(from, at);
    }
  }

  /** Reads exactly the values that a reader wants. */
  keepExact(wants: (cell: number) => boolean): void {
    this.exact = Uint8Array.from(this.fields, (_, cell) => Number(wants(cell)));
  }

  /** In place, since Windows paths would otherwise send every line to `JSON.parse`. The line is not scanned again. */
  private unescape({ bytes, starts, ends, count }: Cells): void {
    for (let cell = 0; cell < count; cell++)
      if (this.exact[cell]) ends[cell] = dropBackslashes(bytes, starts[cell], ends[cell]);
  }
}

const isNumeric = (byte: number): boolean =>
  isDigit(byte) || byte === DOT || byte === DASH || byte === PLUS || (byte | SPACE) === 101;

const fitsNumber = (text: string, isExact: boolean): boolean =>
  isExact ? String(Number(text)) === text : JSON_NUMBER.test(text);
