import { readBytes } from '../../model/blobs';
import type { Inflate } from './inflate';

const HEAD_BYTES = 2 ** 20;
const SAMPLE_BYTES = 4096;

/** Readers work on UTF-8 bytes, so text in UTF-16 or Windows-1252 is converted first. */
export async function convertToUtf8(blob: Blob, collect: Inflate): Promise<Blob> {
  const head = await readBytes(blob, 0, HEAD_BYTES);
  // chardet is slow, and plain ASCII tells it nothing, so its sample starts where that ends.
  const from = head[0] === 0 || head[1] === 0 ? 0 : countAsciiBytes(head);
  if (from === head.length) return blob;
  const { analyse } = await import('chardet');
  const matches = analyse(head.subarray(from & ~1, from + SAMPLE_BYTES));
  // UTF-16 shows in the first character. Further on, its signs may be an alert's own text.
  const possible = from > 1 ? /^UTF-8/ : /^UTF-(8|16)/;
  const charset = matches.find(({ name }) => possible.test(name))?.name ?? 'windows-1252';
  if (charset === 'UTF-8') return blob;
  return collect(
    blob.stream().pipeThrough(new TextDecoderStream(charset)).pipeThrough(new TextEncoderStream()),
    blob.size,
  );
}

function countAsciiBytes(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, 0, bytes.length >> 2);
  let word = 0;
  while (word < words.length && (words[word] & 0x80808080) === 0) word++;
  let count = 4 * word;
  while (count < bytes.length && bytes[count] < 128) count++;
  return count;
}
