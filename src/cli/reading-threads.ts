import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { supplyReadingThreads } from '../engine/runtime/reading-threads';
import { FileBlob } from './file-blob';
import type { NodeRangeReader } from './reading-thread';

supplyReadingThreads({
  cores: availableParallelism(),
  start() {
    // A thread that fails gives no answer, and its range is then read by the main one.
    const worker = new Worker(new URL(/* @vite-ignore */ 'reading-thread.js', import.meta.url)).on(
      'error',
      () => undefined,
    );
    const { open, read } = wrap<NodeRangeReader>(nodeEndpoint(worker));
    return {
      open: (blob, options) => open(blob instanceof FileBlob ? blob.toParts() : blob, options),
      read,
      stop: () => void worker.terminate(),
    };
  },
});
