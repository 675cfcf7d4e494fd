// JSON with typed arrays as little-endian base64, for the files of detectors and of the site's memory.
import { fromUint8Array, toUint8Array } from 'js-base64';
import { runAtOnce, type Pausable } from './task';

const TYPED_ARRAYS = { Float32Array, Int32Array, Uint32Array, Uint8Array };

// Node 20 has no base64 on `Uint8Array`, and the library's stand-in for it is ten times slower than `Buffer`.
const encode = (bytes: Uint8Array): string =>
  typeof Buffer === 'undefined' ? fromUint8Array(bytes) : Buffer.from(bytes).toString('base64');
const decode = (base64: string) =>
  (typeof Buffer === 'undefined' ? toUint8Array(base64) : new Uint8Array(Buffer.from(base64, 'base64'))).buffer;

/** No string can hold this, since its quotes would be escaped there. */
const ARRAY_PLACE = '"base64":""';
const CHARACTERS_PER_TURN = 2 ** 19;

export function* writeArrayJsonWithPauses(value: unknown): Pausable<Blob> {
  const arrays: Uint8Array[] = [];
  const outline = JSON.stringify(value, (_, part: unknown) => {
    if (!ArrayBuffer.isView(part)) return part;
    arrays.push(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
    return { array: part.constructor.name, base64: '' };
  });
  const [head, ...tails] = outline.split(ARRAY_PLACE);
  const parts: Blob[] = [];
  let text = head;
  for (const [i, tail] of tails.entries()) {
    if (text.length >= CHARACTERS_PER_TURN) {
      yield;
      parts.push(new Blob([text]));
      text = '';
    }
    text += `"base64":"${encode(arrays[i])}"${tail}`;
  }
  return new Blob([...parts, text, '\n'], { type: 'application/json' });
}

export const writeArrayJson = (value: unknown): Blob => runAtOnce(writeArrayJsonWithPauses(value));

export function parseArrayJson(text: string): unknown {
  return JSON.parse(text, (_, part: unknown) => {
    const { array, base64 } = (part ?? {}) as { array?: keyof typeof TYPED_ARRAYS; base64?: string };
    return array && base64 !== undefined && Object.hasOwn(TYPED_ARRAYS, array)
      ? new TYPED_ARRAYS[array](decode(base64))
      : part;
  });
}
