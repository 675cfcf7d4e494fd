import { supplyReadingThreads, type ReadingThread } from '../engine/runtime/reading-threads';
import { DroppedFile } from '../engine/sources/dropped-file';
import { spawnWorker } from './spawn';

/** Sent as it is, a dropped file is the one on disk. Once it has been copied, that one may have changed. */
const toSendableBlob = async (blob: Blob): Promise<Blob> =>
  blob instanceof DroppedFile && !blob.backing.isOnDisk ? blob.toPlainBlob() : blob;

/** With `sample`, the thread first reads that, so that its code is compiled when a file comes. */
function startThread(sample?: Blob): ReadingThread {
  // A thread that fails gives no answer, and its range is then read by the engine.
  const { remote, stop } = spawnWorker('reader', () => undefined);
  const warmedUp = sample && remote.warmUp(sample).catch(() => undefined);
  return {
    async open(blob, options) {
      await warmedUp;
      return remote.open(await toSendableBlob(blob), options);
    },
    read: remote.read,
    stop,
  };
}

const cores = navigator.hardwareConcurrency;
let spare: ReadingThread | undefined;

/** Starts the first thread of the next large file. */
export function warmUpReadingThread(sample: Blob): void {
  if (cores > 1) spare ??= startThread(sample);
}

supplyReadingThreads({
  cores,
  start() {
    const thread = spare ?? startThread();
    spare = undefined;
    return thread;
  },
});
