import { Gunzip } from 'fflate';
import { createCRC32 } from 'hash-wasm';

/** Small, since each piece may unpack to a thousand times its size at once. */
const CHUNK_BYTES = 2 ** 16;
const TRAILER_BYTES = 8;
/** Enough to reach back over the longest header to the trailer before it. */
const KEPT_BYTES = 2 ** 17;

/**
 * Unpacks gzip files that were joined end to end (RFC 1952, section 2.2), which a browser's own decompressor refuses.
 * fflate reads them, but leaves their checksums to us.
 */
export async function gunzipMembers(blob: Blob): Promise<ReadableStream<Uint8Array>> {
  const checksum = await createCRC32();
  const gunzip = new Gunzip();
  /** The latest packed bytes, which end at `position` in the file. */
  let recent = new Uint8Array();
  let position = 0;
  /** How much the current member has unpacked to. */
  let size = 0;
  const unpacked: Uint8Array[] = [];

  function checkMember(end: number): void {
    const trailer = new DataView(recent.buffer, recent.length - (position - end) - TRAILER_BYTES);
    const isWhole =
      trailer.getUint32(0, true) === parseInt(checksum.digest(), 16) && trailer.getUint32(4, true) === size % 2 ** 32;
    if (!isWhole) throw new Error('A member does not match its trailer.');
    size = 0;
    checksum.init();
  }
  gunzip.onmember = checkMember;
  gunzip.ondata = (bytes) => {
    checksum.update(bytes);
    size += bytes.length;
    unpacked.push(bytes);
  };

  const unpacker = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      recent = joinBytes([recent.subarray(-KEPT_BYTES), chunk]);
      position += chunk.length;
      gunzip.push(chunk);
      // As one chunk, since a logger may write a member for each line.
      controller.enqueue(joinBytes(unpacked.splice(0)));
    },
    flush: () => checkMember(position),
  });
  return streamInChunks(blob).pipeThrough(unpacker);
}

function joinBytes(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

function streamInChunks(blob: Blob): ReadableStream<Uint8Array> {
  let position = 0;
  return new ReadableStream({
    async pull(controller) {
      if (position >= blob.size) return controller.close();
      controller.enqueue(new Uint8Array(await blob.slice(position, (position += CHUNK_BYTES)).arrayBuffer()));
    },
  });
}
