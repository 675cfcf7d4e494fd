// The engine's side of the worker that computes the matrix.
import type { Grader } from '../engine/runtime/analysis-tools';
import { createCancelledError } from '../model/task';
import { spawnWorker } from './spawn';

class GraderWorker {
  isStopped = false;
  private readonly worker = spawnWorker('compute', () => this.stop(new Error('TensorFlow.js could not be loaded.')));
  /** A stopped worker never answers, so the calls that wait for it are failed from here. */
  private readonly pendingRejections = new Set<(reason: Error) => void>();

  readonly grade: Grader = (input) =>
    new Promise((resolve, reject) => {
      this.pendingRejections.add(reject);
      void this.worker.remote
        .grade(input)
        .then(resolve, reject)
        .finally(() => this.pendingRejections.delete(reject));
    });

  warmUp(): void {
    void this.worker.remote.warmUp();
  }

  stopWarmingUp(): void {
    void this.worker.remote.stopWarmingUp();
  }

  stopIfBusy(): void {
    if (this.pendingRejections.size) this.stop(createCancelledError());
  }

  private stop(reason: Error): void {
    this.isStopped = true;
    this.worker.stop();
    for (const reject of this.pendingRejections) reject(reason);
  }
}

let current: GraderWorker | undefined;

/** Starts the worker, unless it is running. */
export function ensureGrader(): GraderWorker {
  if (!current || current.isStopped) current = new GraderWorker();
  return current;
}

/** A matrix that never comes would hold up every later one. The next matrix starts a new worker. */
export const stopBusyGrader = (): void => current?.stopIfBusy();
