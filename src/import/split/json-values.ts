// JSON's strings and numbers, in bytes: RFC 8259, sections 6 and 7.
import { decodeRange, findFirstMarkedByte, isDigit } from './bytes';

const PLUS = 43;
const MINUS = 45;
const DOT = 46;
const ZERO = 48;
const LETTER_E = 101;
const LOWER_CASE = 32;
const CODED_ESCAPE = /^(?:[bfnrt]|u[\da-fA-F]{4})/;
/** Any whole number with so many digits survives as a double. */
const SAFE_DIGITS = 15;

/** The next quote, backslash or control character, or `size` if there is none. */
export function findStringStop(view: DataView, from: number, size: number): number {
  // Four bytes at a time. A record that ends in the last three is left to the parser.
  for (let at = from; at + 4 <= size; at += 4) {
    const word = view.getInt32(at, true);
    const quotes = word ^ 0x22222222;
    const slashes = word ^ 0x5c5c5c5c;
    const found =
      (((quotes - 0x01010101) & ~quotes) | ((slashes - 0x01010101) & ~slashes) | ((word - 0x20202020) & ~word)) &
      0x80808080;
    if (found !== 0) return at + findFirstMarkedByte(found);
  }
  return size;
}

/** Whether the bytes after a backslash are such as `n` or `u00e9`. */
export const isCodedEscape = (bytes: Uint8Array, at: number): boolean =>
  CODED_ESCAPE.test(decodeRange(bytes, at, at + 5));

function skipDigits(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && isDigit(bytes[at])) at++;
  return at;
}

/** Where the number at `start` ends, or `start` if there is no valid one. */
export function findNumberEnd(bytes: Uint8Array, start: number): number {
  const first = bytes[start] === MINUS ? start + 1 : start;
  let end = bytes[first] === ZERO ? first + 1 : skipDigits(bytes, first);
  if (end === first) return start;
  if (bytes[end] === DOT) {
    if (!isDigit(bytes[end + 1])) return start;
    end = skipDigits(bytes, end + 1);
  }
  if ((bytes[end] | LOWER_CASE) !== LETTER_E) return end;
  const exponent = bytes[end + 1] === PLUS || bytes[end + 1] === MINUS ? end + 2 : end + 1;
  return isDigit(bytes[exponent]) ? skipDigits(bytes, exponent) : start;
}

/**
 * Makes a number's bytes read as its parsed value is written, and gives their new end, or `start` if they cannot.
 * They keep their value, so the record can still be parsed.
 */
export function respellNumber(bytes: Uint8Array, start: number, end: number): number {
  if (end - start <= SAFE_DIGITS && skipDigits(bytes, start) === end) return end;
  const text = decodeRange(bytes, start, end);
  const written = String(Number(text));
  // As for `3.0`.
  if (text.startsWith(written)) return start + written.length;
  if (written.length !== text.length || !/^\d+$/.test(written)) return start;
  // As for an epoch in nanoseconds, whose last digits a double does not hold.
  for (let i = 0; i < written.length; i++) bytes[start + i] = written.charCodeAt(i);
  return end;
}
