// A search marks each alert with 0 or 1. These loops run over millions, so they take four marks at a time where they can.
import { NONE } from '../../table/columns';

const FOUR_ONES = 0x01010101;

/** The marks that fill whole words. Up to three are left over. */
const toWords = (marks: Uint8Array): Uint32Array => new Uint32Array(marks.buffer, marks.byteOffset, marks.length >> 2);

export function invertMarks(marks: Uint8Array): Uint8Array {
  const words = toWords(marks);
  for (let at = 0; at < words.length; at++) words[at] ^= FOUR_ONES;
  for (let at = 4 * words.length; at < marks.length; at++) marks[at] ^= 1;
  return marks;
}

export function intersectMarks(marks: Uint8Array, others: Uint8Array): void {
  const words = toWords(marks);
  const otherWords = toWords(others);
  for (let at = 0; at < words.length; at++) words[at] &= otherWords[at];
  for (let at = 4 * words.length; at < marks.length; at++) marks[at] &= others[at];
}

export function uniteMarks(marks: Uint8Array, others: Uint8Array): void {
  const words = toWords(marks);
  const otherWords = toWords(others);
  for (let at = 0; at < words.length; at++) words[at] |= otherWords[at];
  for (let at = 4 * words.length; at < marks.length; at++) marks[at] |= others[at];
}

/** Adds a mark to each alert whose burst has a marked key, such as a threat or a device. */
export function markByBurstKey(
  marks: Uint8Array,
  burstByAlert: Int32Array,
  keyByBurst: Int32Array | Uint8Array,
  markedKeys: Uint8Array,
): void {
  if (!markedKeys.includes(1)) return;
  for (let alert = 0; alert < marks.length; alert++) {
    const burst = burstByAlert[alert];
    const key = burst === NONE ? NONE : keyByBurst[burst];
    if (key !== NONE) marks[alert] |= markedKeys[key];
  }
}

/** Those of `alerts` that are marked, in their order. */
export function listMarked(alerts: Uint32Array, marks: Uint8Array): Uint32Array {
  const found = new Uint32Array(alerts.length);
  let count = 0;
  for (let at = 0; at < alerts.length; at++) {
    found[count] = alerts[at];
    count += marks[alerts[at]];
  }
  return found.subarray(0, count);
}
