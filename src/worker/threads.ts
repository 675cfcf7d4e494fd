import { ThreadPool } from '../engine/detection/threads';
import { spawnWorker } from './spawn';

const MAX_THREADS = 8;

/** Lends a pool of threads for as long as the work takes. Aborting the signal stops them at once. */
export const withBrowserThreadPool = <T>(work: (pool: ThreadPool) => Promise<T>, signal?: AbortSignal): Promise<T> =>
  ThreadPool.withPool(
    Math.min(MAX_THREADS, navigator.hardwareConcurrency || 2),
    (fail) => {
      const { remote, stop } = spawnWorker('thread', () =>
        fail(new Error('A thread failed. It may have run out of memory.')),
      );
      return { call: (name, args) => remote(name, args), stop };
    },
    work,
    signal,
  );
