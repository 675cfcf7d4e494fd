import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter';
import { ThreadPool, type JobRunner, type PoolThread } from '../engine/detection/threads';
import type { RunOnThreads } from '../engine/workspace';
import { watchThread } from './thread-failure';

function startThread(fail: (reason: unknown) => void): PoolThread {
  const worker = watchThread(new Worker(new URL(/* @vite-ignore */ 'thread.js', import.meta.url)), fail);
  const call = wrap<JobRunner>(nodeEndpoint(worker));
  return { call: (name, args) => call(name, args), stop: () => void worker.terminate() };
}

export const withNodeThreadPool: RunOnThreads = (work) =>
  ThreadPool.withPool(availableParallelism(), startThread, work);
