// Helpers for blobs, and for our subclasses of `Blob`, which read a dropped file's copy or an open file descriptor.

const CHUNK_BYTES = 2 ** 19;

/** The browser's error for a file that was moved, deleted or written to after it was chosen. */
export const isUnreadable = (error: unknown): boolean =>
  error instanceof DOMException && ['NotReadableError', 'NotFoundError'].includes(error.name);

export const createUnreadableError = (message: string): DOMException => new DOMException(message, 'NotReadableError');

/** In a browser, even making a slice is a trip to another process. */
export const sliceBlob = (blob: Blob, start: number, end: number): Blob =>
  start === 0 && end >= blob.size ? blob : blob.slice(start, end);

const HEAD_BYTES = 2 ** 21;
let latest: { blob: WeakRef<Blob>; head: Uint8Array<ArrayBuffer> } | undefined;

/**
 * Recognising a file takes a dozen looks at its start, and in a browser each read is a trip to another process.
 * Those looks share their bytes, so whoever would change them must take a copy.
 */
export async function readBytes(blob: Blob, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  if (Math.min(end, blob.size) > HEAD_BYTES) return new Uint8Array(await blob.slice(start, end).arrayBuffer());
  if (latest?.blob.deref() !== blob) {
    const head = new Uint8Array(await sliceBlob(blob, 0, HEAD_BYTES).arrayBuffer());
    latest = { blob: new WeakRef(blob), head };
  }
  return latest.head.subarray(start, end);
}

/** A small file is read whole, which takes fewer trips than a slice and its stream, and none if it has just been read. */
export function streamRange(blob: Blob, start: number, end: number): ReadableStream<Uint8Array<ArrayBuffer>> {
  if (blob.size > HEAD_BYTES) return sliceBlob(blob, start, end).stream();
  const range = computeSliceBounds(blob.size, start, end);
  return streamBytes(range.end - range.start, async (buffer, position) => {
    const chunk = await readBytes(blob, start + position, start + position + buffer.length);
    if (!chunk.length) throw createUnreadableError('A file was cut short while it was being read.');
    buffer.set(chunk);
    return chunk.length;
  });
}

export const readText = async (blob: Blob, start: number, end: number): Promise<string> =>
  new TextDecoder().decode(await readBytes(blob, start, end));

/** Where `Blob.slice(start, end)` begins and ends in a blob of this size. */
export function computeSliceBounds(size: number, start = 0, end = size): { start: number; end: number } {
  const clamp = (index: number): number => (index < 0 ? Math.max(0, size + index) : Math.min(size, index));
  return { start: clamp(start), end: Math.max(clamp(start), clamp(end)) };
}

/** A stream like a blob's. `fill` writes at least one byte from that position into the buffer, and says how many. */
export function streamBytes(
  size: number,
  fill: (buffer: Uint8Array, position: number) => Promise<number>,
  cancel?: () => Promise<void>,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  let position = 0;
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: CHUNK_BYTES,
    cancel,
    async pull(controller) {
      const request = controller.byobRequest;
      if (!request?.view) return;
      if (position === size) {
        controller.close();
        return request.respond(0);
      }
      const { buffer, byteOffset, byteLength } = request.view;
      const count = await fill(new Uint8Array(buffer, byteOffset, Math.min(byteLength, size - position)), position);
      position += count;
      request.respond(count);
    },
  });
}

/** The same bytes in a blob that no longer depends on a file. Of the ways to copy one, this takes the least CPU time. */
export const copyBlob = (blob: Blob): Promise<Blob> => new Response(blob.stream()).blob();

/** A blob of all that `produce` writes. It goes through a stream, since each `new Blob` waits for another process. */
export async function collectBlob(
  type: string | undefined,
  produce: (write: (chunk: Uint8Array) => Promise<void>) => Promise<void>,
): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  const writer = writable.getWriter();
  // The producer may write its next chunk over this one.
  const writing = produce((chunk) => writer.write(chunk.slice())).then(() => writer.close());
  const [blob] = await Promise.all([new Response(readable).blob(), writing]).finally(() => void writer.abort());
  return blob.slice(0, blob.size, type);
}
