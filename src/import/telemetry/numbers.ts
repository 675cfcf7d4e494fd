import { parseIpv4 } from '../../model/address';
import { InputError } from '../../model/errors';

const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const LETTER_E = 101;
const POWERS = Array.from({ length: 23 }, (_, power) => 10 ** power);
/** Columns hold 32-bit floats. */
const MAX_FLOAT = 3e38;
const GROUPED = /^\d{1,3}(?:([.,' \u00a0\u202f’])\d{3})(?:\1\d{3})*(?:(?!\1)([.,])\d+)?$/;
const decoder = new TextDecoder();
const encoder = new TextEncoder();
const TYPESET_FIRST_BYTES = ['(', '−', '０'].map((character) => encoder.encode(character)[0]);

/** Reads numbers from bytes. `1,234` can be read two ways, so it notes what the file's other cells show. */
export class NumberReader {
  /** By a mark's code: the cells that prove it a decimal mark, and those that leave it open. */
  private readonly proven = new Uint32Array(POINT + 1);
  private readonly undecided = new Uint32Array(POINT + 1);

  /** `grouping` is the mark that is known to group thousands. */
  constructor(private readonly grouping = 0) {}

  /** NaN for anything but a number. */
  read(bytes: Uint8Array, start: number, end: number): number {
    const sign = bytes[start] === MINUS ? -1 : 1;
    if (sign < 0 || bytes[start] === PLUS) start++;
    let digits = 0;
    let markAt = -1;
    for (let at = start; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
      else if (markAt < 0 && (bytes[at] === POINT || bytes[at] === COMMA)) markAt = at;
      else if (at === start) return sign * this.readTypeset(bytes, start, end);
      else if (at === end - 1 && bytes[at] === MINUS) return -this.read(bytes, start, at);
      else return sign * this.readUnusual(bytes, start, end, at);
    }
    if (end - start <= (markAt < 0 ? 0 : 1)) return NaN;
    if (markAt < 0) return sign * Math.min(MAX_FLOAT, digits);
    const mark = bytes[markAt];
    const decimals = end - markAt - 1;
    if (decimals === 3 && markAt > start && markAt - start <= 3 && bytes[start] !== ZERO) {
      this.undecided[mark]++;
      if (mark === this.grouping) return sign * digits;
    } else this.proven[mark]++;
    return sign * Math.min(MAX_FLOAT, digits / (POWERS[decimals] ?? 10 ** decimals));
  }

  /** The mark that turned out to group thousands, if the file must be read again for it. */
  findGroupingMark(): number | undefined {
    const { undecided, proven } = this;
    if (undecided[POINT] && !proven[POINT] && proven[COMMA]) return POINT;
    if (!undecided[COMMA] || proven[COMMA]) return undefined;
    if (proven[POINT]) return COMMA;
    throw new InputError('a comma as in “1,234” may group thousands or start decimals, and no cell settles it');
  }

  /** A typographic minus, a negative in brackets, or full-width digits. */
  private readTypeset(bytes: Uint8Array, start: number, end: number): number {
    if (!TYPESET_FIRST_BYTES.includes(bytes[start])) return NaN;
    const plain = decoder
      .decode(bytes.subarray(start, end))
      .normalize('NFKC')
      .replace(/^[−–](.*)|^\((.*)\)$/, '-$1$2');
    if (!/^-?[\d.,]/.test(plain)) return NaN;
    const respelled = encoder.encode(plain);
    return this.read(respelled, 0, respelled.length);
  }

  /** An exponent, or groups of thousands. */
  private readUnusual(bytes: Uint8Array, start: number, end: number, at: number): number {
    const isExponent = (bytes[at] | 32) === LETTER_E;
    // Dates and addresses come here too, and most leave before they cost a string.
    const mayBeGrouped = at - start <= 3 ? bytes[at] !== MINUS && bytes[at] !== COLON : bytes[at - 4] < ZERO;
    if (!isExponent && !mayBeGrouped) return NaN;
    const text = decoder.decode(bytes.subarray(start, end));
    if (isExponent) return Math.min(MAX_FLOAT, Number(text.replace(',', '.')));
    if (parseIpv4(text) !== undefined) return NaN;
    const [whole, group, decimal] = GROUPED.exec(text) ?? [];
    if (!whole) return NaN;
    this.proven[(decimal ?? { ',': '.', '.': ',' }[group] ?? '\0').charCodeAt(0)]++;
    return Number(whole.replaceAll(group, '').replace(',', '.'));
  }
}
