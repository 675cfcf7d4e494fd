import { supplyReadingThreads } from '../engine/runtime/reading-threads';
import { spawnWorker } from './spawn';

supplyReadingThreads({
  cores: navigator.hardwareConcurrency,
  start() {
    // A thread that fails gives no answer, and its range is then read by the engine.
    const { remote, stop } = spawnWorker('reader', () => undefined);
    return { open: remote.open, read: remote.read, stop };
  },
});
