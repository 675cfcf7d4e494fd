import { wrap, type Remote } from 'comlink';
import type { WorkerApi, WorkerRole } from './main';
import { startScript } from './script';

/** Starts a worker. `onFailure` is called if its code cannot be loaded, or if it crashes. */
export function spawnWorker<R extends WorkerRole>(
  role: R,
  onFailure: () => void,
): { remote: Remote<WorkerApi<R>>; stop: () => void } {
  const worker = startScript(role);
  const { port1, port2 } = new MessageChannel();
  worker.onerror = onFailure;
  worker.postMessage(null, [port2]);
  return { remote: wrap(port1), stop: () => worker.terminate() };
}
