// A search marks each alert with 0 or 1. These loops run over millions, so they take four marks at a time where they can.
import type { Column } from '../../table/columns';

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

/** Gives each alert the mark of its key, such as its port. It takes no branch that could be mispredicted. */
export function markByKey(marks: Uint8Array, keys: Column, markedKeys: Uint8Array): void {
  for (let alert = 0; alert < keys.length; alert++) marks[alert] = markedKeys[keys[alert]];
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
