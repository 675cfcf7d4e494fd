/** What a template gives for a record that does not fit it. */
export const NO_MATCH = -1;

const SPACE = 32;
const ZERO = 48;
const FIRST_NON_ASCII = 0x80;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Which of a little-endian word's four bytes is the first with its top bit set. */
export const firstMarked = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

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
