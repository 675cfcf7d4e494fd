// The engine's side of the worker that computes the matrix.
import type { Grader } from '../engine/runtime/analysis-tools';
import { createCancelledError } from '../model/task';
import { spawnWorker } from './spawn';

interface GraderWorker {
  grade: Grader;
  rehearse: () => Promise<void>;
  stopIfBusy: () => void;
}

let graderWorker: GraderWorker | undefined;

/** Starts it, unless it is running. */
export function ensureGrader(): GraderWorker {
  if (graderWorker) return graderWorker;
  let reject: (error: Error) => void;
  const failed = new Promise<never>((_, fail) => (reject = fail));
  failed.catch(() => undefined);
  let pendingCount = 0;
  function end(error: Error): void {
    graderWorker = undefined;
    stop();
    reject(error);
  }
  const { remote, stop } = spawnWorker('compute', () => end(new Error('TensorFlow.js could not be loaded.')));
  return (graderWorker = {
    grade(input) {
      pendingCount++;
      return Promise.race([remote.grade(input), failed]).finally(() => pendingCount--);
    },
    rehearse: () => remote.rehearse(),
    stopIfBusy: () => void (pendingCount && end(createCancelledError())),
  });
}

/** A matrix that never comes would hold up every later one. The next starts a new worker. */
export const stopBusyGrader = (): void => graderWorker?.stopIfBusy();
