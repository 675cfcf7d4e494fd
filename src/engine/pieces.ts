const PIECE_LENGTH = 2 ** 20;

/** Joins short texts into pieces of about a megabyte. */
export function* inPieces(texts: Iterable<string>): Generator<string> {
  let piece = '';
  for (const text of texts) {
    if ((piece += text).length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}
