// Only the page starts workers, also those that the engine asks for. In Firefox, a worker that calls `new Worker` can
// stay in that call for ever if something is watching the workers, as WebDriver does.
import { wrap, type Remote } from 'comlink';
import type { WorkerApis, WorkerRole } from './api';
import { startScript } from './script';

export interface SpawnedWorker<R extends WorkerRole> {
  remote: Remote<WorkerApis[R]>;
  stop: () => void;
}

/** A browser may end a worker that nothing refers to. */
const runningWorkers = new Set<Worker>();

/** `calls` goes to the worker. On `control`, its owner hears that it has failed, and asks for it to be stopped. */
function startWorkerInPage(role: WorkerRole, [calls, control]: readonly MessagePort[]): void {
  const worker = startScript(role);
  runningWorkers.add(worker);
  worker.onmessage = ({ data, ports }: MessageEvent<WorkerRole>) => startWorkerInPage(data, ports);
  worker.onerror = () => control.postMessage('failed');
  control.onmessage = () => {
    worker.terminate();
    runningWorkers.delete(worker);
  };
  worker.postMessage(null, [calls]);
}

/** Starts a worker, from the page or from another worker. `onFailure` is called if it cannot be loaded, or crashes. */
export function spawnWorker<R extends WorkerRole>(role: R, onFailure: () => void): SpawnedWorker<R> {
  const calls = new MessageChannel();
  const control = new MessageChannel();
  const ports = [calls.port2, control.port2];
  if ('document' in globalThis) startWorkerInPage(role, ports);
  else postMessage(role, { transfer: ports });
  control.port1.onmessage = onFailure;
  return {
    remote: wrap(calls.port1),
    stop() {
      control.port1.postMessage('stop');
      control.port1.close();
    },
  };
}
