/** A short id made from content, so that it is the same whatever order the alerts arrived in. */
export function createContentId(...parts: (string | number)[]): string {
  const text = parts.join('\0');
  let a = 0x811c9dc5;
  let b = 0x2545f491;
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
    b = Math.imul((b ^ (b >>> 15)) + text.charCodeAt(i), 0x85ebca6b);
  }
  return toBase36(2 ** 20 * (b >>> 0) + (a >>> 12));
}

const FIVE_DIGITS = 36 ** 5;

/** `toString(36)` of a whole number, in two halves: V8 is slow at it past 31 bits. */
export function toBase36(value: number): string {
  const high = Math.floor(value / FIVE_DIGITS) | 0;
  const low = (value % FIVE_DIGITS) | 0;
  return high ? high.toString(36) + low.toString(36).padStart(5, '0') : low.toString(36);
}
