import { streamRange } from '../../model/blobs';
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

/** From `start` up to, but without, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** Cuts a file into records. */
export interface Splitter {
  /** Handles the whole records in `bytes`, which start at `offset` in the file, and says how many bytes they took. */
  split(bytes: Uint8Array, offset: number, last: boolean): number;
  /** The line that it has reached. */
  line: number;
  /** It has stopped where no record can start, as in the envelope around a list of JSON. */
  readonly isOutsideRecords?: boolean;
}

type ChunkListener = (bytesDone: number) => Promise<void> | void;

const CHUNK_BYTES = 2 ** 19;

/** Chromium collects a BYOB reader that only its own pending read refers to, and that read then never ends. */
const activeReaders = new Set<ReadableStreamBYOBReader>();

/** Feeds a file to a splitter, from an offset to its end. */
export async function splitBlob(
  blob: Blob,
  start: number,
  splitter: Splitter,
  afterChunk?: ChunkListener,
): Promise<void> {
  await splitRange(blob, { start, end: blob.size }, splitter, afterChunk);
}

/**
 * Feeds a range of a file to a splitter, and gives the offset at which its whole records end.
 * It streams through one buffer, since fresh memory for each chunk would cost more than parsing it.
 * Meanwhile the range's end may be brought forward, to any offset past the last that `afterChunk` was told.
 */
export async function splitRange(
  blob: Blob,
  range: ByteRange,
  splitter: Splitter,
  afterChunk?: ChunkListener,
  chunkBytes = CHUNK_BYTES,
): Promise<number> {
  const { start, end } = range;
  const reader = streamRange(blob, start, end).getReader({ mode: 'byob' });
  let buffer = new Uint8Array(Math.min(chunkBytes, Math.max(1, end - start)));
  let buffered = 0;
  let unsplit = 0;
  let position = start;
  activeReaders.add(reader);
  try {
    for (let isDone = position >= end; !isDone;) {
      if (2 * buffered > buffer.length) buffer = resizeColumn(buffer, 2 * buffer.length);
      const { value: chunk = new Uint8Array(), done } = await reader.read(buffer.subarray(buffered));
      buffer = new Uint8Array(chunk.buffer);
      const length = Math.min(chunk.length, range.end - position);
      buffered += length;
      position += length;
      isDone = done || position >= range.end;
      // An unfinished record is scanned again with every chunk, so it waits until it has grown by half.
      if (!isDone && buffered < 1.5 * unsplit) continue;

      const used = splitter.split(buffer.subarray(0, buffered), position - buffered, isDone && range.end >= blob.size);
      buffer.copyWithin(0, used, buffered);
      unsplit = buffered -= used;
      if (buffered > LIMITS.recordBytes) throw createTooLongError(splitter.line);
      await afterChunk?.(position);
    }
    return position - buffered;
  } finally {
    activeReaders.delete(reader);
    reader.cancel().catch(() => undefined);
  }
}

const createTooLongError = (line: number): InputError =>
  new InputError(`the record on line ${line} is over the limit of ${formatBytes(LIMITS.recordBytes)}`);
