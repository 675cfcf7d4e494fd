const CHUNK_LENGTH = 2 ** 20;
/** Text is encoded several times faster in pieces that fit the processor's cache. */
const PIECE_LENGTH = 2 ** 13;
const MAX_BYTES_PER_CHARACTER = 3;

/** Joins short texts into pieces of about a megabyte. */
export function* joinIntoChunks(texts: Iterable<string>, length = CHUNK_LENGTH): Generator<string> {
  let chunk = '';
  for (const text of texts) {
    chunk += text;
    if (chunk.length < length) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Short texts as UTF-8, in pieces of about a megabyte. */
export function* encodeIntoChunks(texts: Iterable<string>): Generator<Uint8Array<ArrayBuffer>> {
  const encoder = new TextEncoder();
  let chunk = new Uint8Array(CHUNK_LENGTH);
  let used = 0;
  for (const piece of joinIntoChunks(texts, PIECE_LENGTH)) {
    const maxBytes = MAX_BYTES_PER_CHARACTER * piece.length;
    if (used + maxBytes > chunk.length) {
      yield chunk.subarray(0, used);
      chunk = new Uint8Array(Math.max(CHUNK_LENGTH, maxBytes));
      used = 0;
    }
    used += encoder.encodeInto(piece, chunk.subarray(used)).written;
  }
  yield chunk.subarray(0, used);
}
