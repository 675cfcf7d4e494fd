import type { ThreadSupply } from '../engine/runtime/reading-threads';
import { DroppedFile } from '../engine/sources/dropped-file';
import { PendingCalls } from '../model/pending-calls';
import { spawnWorker } from './spawn';

/** Sent as it is, a dropped file is the one on disk. Once it has been copied, that one may have changed. */
const toSendableBlob = async (blob: Blob): Promise<Blob> =>
  blob instanceof DroppedFile && !blob.backing.isOnDisk ? blob.toPlainBlob() : blob;

export const browserReadingThreads: ThreadSupply = {
  cores: navigator.hardwareConcurrency,
  start() {
    // The range of a thread that fails is read by the engine.
    const calls = new PendingCalls();
    const { remote, stop } = spawnWorker('reader', () => calls.fail(new Error('A reading thread has failed.')));
    return {
      open: async (blob, options) => calls.track(remote.open(await toSendableBlob(blob), options)),
      read: (range) => calls.track(remote.read(range)),
      stop,
    };
  },
};
