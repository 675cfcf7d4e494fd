import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { formatBytes } from '../../model/format';
import { resizeColumn } from '../../table/columns';

/** Where the record being handled lies in its file. One object is reused for all of them. */
export interface RecordPosition {
  line: number;
  offset: number;
  length: number;
}

/** Cuts a file into records. */
export interface Splitter {
  /** Handles the whole records in `bytes`, which start at `offset` in the file, and says how many bytes they took. */
  split(bytes: Uint8Array, offset: number, last: boolean): number;
  /** The line that it has reached. */
  readonly line: number;
}

const CHUNK_BYTES = 2 ** 19;

/** Chromium collects a BYOB reader that only its own pending read refers to, and that read then never ends. */
const activeReaders = new Set<ReadableStreamBYOBReader>();

/** Feeds a file to a splitter, streamed through one buffer: fresh memory for each chunk would cost more than parsing it. */
export async function splitBlob(
  blob: Blob,
  from: number,
  splitter: Splitter,
  afterChunk: (bytesDone: number) => Promise<void> | void = () => undefined,
): Promise<void> {
  const reader = blob.slice(from).stream().getReader({ mode: 'byob' });
  let buffer = new Uint8Array(CHUNK_BYTES);
  let buffered = 0;
  let unsplit = 0;
  let position = from;
  activeReaders.add(reader);
  try {
    for (let last = position >= blob.size; !last;) {
      if (2 * buffered > buffer.length) buffer = resizeColumn(buffer, 2 * buffer.length);
      const { value: chunk = new Uint8Array(), done } = await reader.read(buffer.subarray(buffered));
      buffer = new Uint8Array(chunk.buffer);
      buffered += chunk.length;
      position += chunk.length;
      last = done || position >= blob.size;
      // An unfinished record is scanned again with every chunk, so it waits until it has grown by half.
      if (!last && buffered < 1.5 * unsplit) continue;

      const used = splitter.split(buffer.subarray(0, buffered), position - buffered, last);
      buffer.copyWithin(0, used, buffered);
      unsplit = buffered -= used;
      if (buffered > LIMITS.recordBytes) throw createTooLongError(splitter.line);
      await afterChunk(position);
    }
  } finally {
    activeReaders.delete(reader);
    reader.cancel().catch(() => undefined);
  }
}

const createTooLongError = (line: number): InputError =>
  new InputError(`the record on line ${line} is over the limit of ${formatBytes(LIMITS.recordBytes)}`);
