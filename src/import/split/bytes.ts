import type { Cells } from '../../table/cells';

const SPACE = 32;
const ZERO = 48;
const BACKSLASH = 92;
const FIRST_NON_ASCII = 0x80;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Which of a little-endian word's four bytes is the first with its top bit set. */
export const findFirstMarkedByte = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

/** What a template gives for a record that does not fit it: a negative number, which tells where it gave up. */
export const encodeMismatch = (at: number): number => ~at;

/** Removes the backslash of each escape in place, and gives the text's new end. */
export function dropBackslashes(bytes: Uint8Array, start: number, end: number): number {
  let to = start;
  for (let at = start; at < end; at++) bytes[to++] = bytes[bytes[at] === BACKSLASH ? ++at : at];
  return to;
}

/** Whether a text has, at `at`, the bytes that a skeleton has from `from` to `to`. */
export function matchesSkeleton(text: DataView, at: number, skeleton: DataView, from: number, to: number): boolean {
  const shift = at - from;
  const lastWord = to - 4;
  if (lastWord < from) {
    for (let i = from; i < to; i++) if (text.getUint8(i + shift) !== skeleton.getUint8(i)) return false;
    return true;
  }
  for (let i = from; i < lastWord; i += 4)
    if (text.getInt32(i + shift, true) !== skeleton.getInt32(i, true)) return false;
  // The last word may overlap the one before, which spares a loop over the rest.
  return text.getInt32(lastWord + shift, true) === skeleton.getInt32(lastWord, true);
}

export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

export const decodeRange = (bytes: Uint8Array, start: number, end: number): string =>
  decoder.decode(bytes.subarray(start, end));

/** Whether `trim` would shorten this text, which has no control characters. */
export function isPadded(bytes: Uint8Array, start: number, end: number): boolean {
  if (start === end) return false;
  const first = bytes[start];
  const last = bytes[end - 1];
  if ((first | last) < FIRST_NON_ASCII) return first === SPACE || last === SPACE;
  const text = decodeRange(bytes, start, end);
  return text !== text.trim();
}

/** Whether one cell's text holds another's. */
export function includesCell({ bytes, starts, ends }: Cells, cell: number, other: number): boolean {
  const length = ends[other] - starts[other];
  for (let at = starts[cell]; at + length <= ends[cell]; at++) {
    let same = 0;
    while (same < length && bytes[at + same] === bytes[starts[other] + same]) same++;
    if (same === length) return true;
  }
  return false;
}
