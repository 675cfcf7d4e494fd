// In a browser, each look at a file and each copy of one takes several trips to another process. For a small file those
// cost more than its bytes do, so it is read once, whole.

const MAX_FILE_BYTES = 2 ** 21;
/** The files of a drop stay in memory until the case is saved. */
const MAX_DROP_BYTES = 2 ** 28;
/** One at a time mostly waits, and hundreds at once take twice the CPU time. */
const PARALLEL_READS = 8;

/** Gives no promise for a file that is too large, and no bytes for one that has changed. */
export type SmallFileReader = (file: Blob) => Promise<Uint8Array<ArrayBuffer> | undefined> | undefined;

async function readWhole(file: Blob): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const buffer = await file.arrayBuffer().catch(() => undefined);
  return buffer?.byteLength === file.size ? new Uint8Array(buffer) : undefined;
}

/** For the files of one drop. */
export function createSmallFileReader(room = MAX_DROP_BYTES): SmallFileReader {
  const turns: Promise<unknown>[] = Array.from({ length: PARALLEL_READS }, () => Promise.resolve());
  return (file) => {
    if (file.size > Math.min(MAX_FILE_BYTES, room)) return undefined;
    room -= file.size;
    const bytes = Promise.resolve(turns.shift()).then(() => readWhole(file));
    turns.push(bytes);
    return bytes;
  };
}
