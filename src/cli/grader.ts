import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import type { Grader } from '../engine/runtime/analysis-tools';

/** tfjs has a thread of its own, so that it loads while the files are read. Only a matrix keeps the process waiting. */
export function startGraderThread(): Grader {
  const worker = new Worker(new URL(/* @vite-ignore */ 'grader-thread.js', import.meta.url));
  const grade = wrap<Grader>(nodeEndpoint(worker));
  // `once` rejects at the thread's first error.
  const failed = once(worker, 'exit').then(() => Promise.reject(new Error('The matrix’s thread has ended.')));
  failed.catch(() => undefined);
  worker.unref();
  return (input) => {
    worker.ref();
    return Promise.race([grade(input), failed]).finally(() => worker.unref());
  };
}
