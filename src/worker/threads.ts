import { Pool } from '../engine/detection/threads';
import { spawn } from './spawn';

const MOST_THREADS = 8;

/** Lends a pool of threads for as long as the work takes. Aborting the signal stops them at once. */
export const onThreads = <T>(work: (pool: Pool) => Promise<T>, signal?: AbortSignal): Promise<T> =>
  Pool.lend(
    Math.min(MOST_THREADS, navigator.hardwareConcurrency || 2),
    (fail) => {
      const { remote, stop } = spawn('thread', () =>
        fail(new Error('A thread failed. It may have run out of memory.')),
      );
      return { call: (name, args) => remote(name, args), stop };
    },
    work,
    signal,
  );
