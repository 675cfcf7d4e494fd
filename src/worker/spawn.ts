import { wrap, type Remote } from 'comlink';
import type { Player, Role } from './main';
import { startScript } from './script';

/** Starts a worker. `onFailure` is called if its code cannot be loaded, or if it crashes. */
export function spawn<R extends Role>(role: R, onFailure: () => void): { remote: Remote<Player<R>>; stop: () => void } {
  const [worker, { port1, port2 }] = [startScript(role), new MessageChannel()];
  worker.onerror = onFailure;
  worker.postMessage(null, [port2]);
  return { remote: wrap(port1), stop: () => worker.terminate() };
}
