// Helpers for our subclasses of `Blob`, which read a dropped file's copy or an open file descriptor.

const CHUNK_BYTES = 2 ** 19;

/** The browser's error for a file that was moved, deleted or written to after it was chosen. */
export const isUnreadable = (error: unknown): boolean =>
  error instanceof DOMException && ['NotReadableError', 'NotFoundError'].includes(error.name);

export const createUnreadableError = (message: string): DOMException => new DOMException(message, 'NotReadableError');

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
