import { ByteWriter } from '../../export/byte-writer';
import type { ExportPiece } from '../../export/exporter';

const CHUNK_LENGTH = 2 ** 20;

/** Joins short texts into pieces of about a megabyte. */
export function* joinIntoChunks(texts: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const text of texts) {
    chunk += text;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Texts and bytes as UTF-8, with short texts joined into chunks. */
export function* encodeIntoChunks(pieces: Iterable<ExportPiece>): Generator<Uint8Array<ArrayBuffer>> {
  const out = new ByteWriter();
  for (const piece of pieces) {
    if (typeof piece === 'string') out.writeText(piece);
    else yield* [out.take(), piece].filter(({ length }) => length);
    if (out.isFull) yield out.take();
  }
  yield out.take();
}
