const CHUNK_LENGTH = 2 ** 20;

/** Joins short texts into pieces of about a megabyte. */
export function* joinIntoChunks(texts: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const text of texts) {
    if ((chunk += text).length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
