import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { supplyReadingThreads } from '../engine/runtime/reading-threads';
import { PendingCalls } from '../model/pending-calls';
import { FileBlob } from './file-blob';
import type { NodeRangeReader } from './reading-thread';
import { watchThread } from './thread-failure';

supplyReadingThreads({
  cores: availableParallelism(),
  start() {
    // The range of a thread that fails is read by the main one.
    const calls = new PendingCalls();
    const worker = watchThread(
      new Worker(new URL(/* @vite-ignore */ 'reading-thread.js', import.meta.url)),
      calls.fail,
    );
    const { open, read } = wrap<NodeRangeReader>(nodeEndpoint(worker));
    return {
      open: (blob, options) => calls.track(open(blob instanceof FileBlob ? blob.toParts() : blob, options)),
      read: (range) => calls.track(read(range)),
      stop: () => void worker.terminate(),
    };
  },
});
