import { countUsefulThreads, supplyReadingThreads } from '../engine/runtime/reading-threads';
import { DroppedFile } from '../engine/sources/dropped-file';
import { spawnWorker, type SpawnedWorker } from './spawn';

/** Sent as it is, a dropped file is the one on disk. Once it has been copied, that one may have changed. */
const toSendableBlob = async (blob: Blob): Promise<Blob> =>
  blob instanceof DroppedFile && !blob.backing.isOnDisk ? blob.toPlainBlob() : blob;

// A thread that fails gives no answer, and its range is then read by the engine.
const spawnReader = () => spawnWorker('reader', () => undefined);

const cores = navigator.hardwareConcurrency;
/** The first thread of the next large file. */
let spare: (SpawnedWorker<'reader'> & { warmedUp: Promise<void>; isWarm?: boolean }) | undefined;

export async function warmUpReadingThread(sample: Blob): Promise<void> {
  if (cores < 2) return;
  const reader = spawnReader();
  const started: typeof spare = { ...reader, warmedUp: reader.remote.warmUp(sample) };
  spare = started;
  await started.warmedUp;
  started.isWarm = true;
}

/** A thread that is still warming up would only take a core from files that are too small for it. */
export function stopColdReadingThread(files: Blob[]): void {
  if (spare?.isWarm || files.some(({ size }) => countUsefulThreads(size) > 0)) return;
  spare?.stop();
  spare = undefined;
}

supplyReadingThreads({
  cores,
  start() {
    const { remote, stop, warmedUp } = spare ?? { ...spawnReader(), warmedUp: undefined };
    spare = undefined;
    return {
      async open(blob, options) {
        await warmedUp;
        return remote.open(await toSendableBlob(blob), options);
      },
      read: remote.read,
      stop,
    };
  },
});
