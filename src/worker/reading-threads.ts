import { supplyReadingThreads } from '../engine/runtime/reading-threads';
import { DroppedFile } from '../engine/sources/dropped-file';
import { spawnWorker } from './spawn';

/** Sent as it is, a dropped file is the one on disk. Once it has been copied, that one may have changed. */
const toSendableBlob = async (blob: Blob): Promise<Blob> =>
  blob instanceof DroppedFile && !blob.backing.isOnDisk ? blob.toPlainBlob() : blob;

supplyReadingThreads({
  cores: navigator.hardwareConcurrency,
  start() {
    // A thread that fails gives no answer, and its range is then read by the engine.
    const { remote, stop } = spawnWorker('reader', () => undefined);
    return { open: async (blob, options) => remote.open(await toSendableBlob(blob), options), read: remote.read, stop };
  },
});
