// JSON with typed arrays as little-endian base64, for the files of detectors and of the site's memory.
import { fromUint8Array, toUint8Array } from 'js-base64';

const TYPED_ARRAYS = { Float32Array, Int32Array, Uint32Array, Uint8Array };

// Node 20 has no base64 on `Uint8Array`, and the library's stand-in for it is ten times slower than `Buffer`.
const encode = (bytes: Uint8Array): string =>
  typeof Buffer === 'undefined' ? fromUint8Array(bytes) : Buffer.from(bytes).toString('base64');
const decode = (base64: string) =>
  (typeof Buffer === 'undefined' ? toUint8Array(base64) : new Uint8Array(Buffer.from(base64, 'base64'))).buffer;

export function writeArrayJson(value: unknown): Blob {
  const text = JSON.stringify(value, (_, part: unknown) =>
    ArrayBuffer.isView(part)
      ? {
          array: part.constructor.name,
          base64: encode(new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
        }
      : part,
  );
  return new Blob([text, '\n'], { type: 'application/json' });
}

export function parseArrayJson(text: string): unknown {
  return JSON.parse(text, (_, part: unknown) => {
    const { array, base64 } = (part ?? {}) as { array?: keyof typeof TYPED_ARRAYS; base64?: string };
    return array && base64 !== undefined && Object.hasOwn(TYPED_ARRAYS, array)
      ? new TYPED_ARRAYS[array](decode(base64))
      : part;
  });
}
