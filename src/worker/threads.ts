import { wrap } from 'comlink';
import { Pool, type Call } from '../engine/detection/threads';

const MOST_THREADS = 8;

/** Lends a pool of threads for as long as the work takes. Aborting the signal stops them at once. */
export async function onThreads<T>(work: (pool: Pool) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const pool: Pool = new Pool(Math.min(MOST_THREADS, navigator.hardwareConcurrency || 2), () => {
    const worker = new Worker(new URL('./thread.ts', import.meta.url), { type: 'module' });
    worker.onerror = () => pool.close(new Error('A thread failed. It may have run out of memory.'));
    const call = wrap<Call>(worker);
    return { call: (name, args) => call(name, args), stop: () => worker.terminate() };
  });
  signal?.addEventListener('abort', () => pool.close(signal.reason));
  try {
    return await work(pool);
  } finally {
    pool.close();
  }
}
