import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { Pool, type Call, type Thread } from '../engine/detection/threads';
import type { OnThreads } from '../engine/workspace';

function startThread(fail: (reason: unknown) => void): Thread {
  const worker = new Worker(new URL(/* @vite-ignore */ 'thread.js', import.meta.url)).on('error', fail);
  const call = wrap<Call>(nodeEndpoint(worker));
  return { call: (name, args) => call(name, args), stop: () => void worker.terminate() };
}

export const lendThreads: OnThreads = (work) => Pool.lend(availableParallelism(), startThread, work);
