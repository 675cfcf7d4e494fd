// The engine's side of the worker that computes the matrix.
import type { Grader } from '../engine/runtime/analysis-tools';
import { PendingCalls } from '../model/pending-calls';
import { createCancelledError } from '../model/task';
import { spawnWorker } from './spawn';

class GraderWorker {
  readonly calls = new PendingCalls();
  private readonly worker = spawnWorker('compute', () => this.stop(new Error('TensorFlow.js could not be loaded.')));

  readonly grade: Grader = (input) => this.calls.track(this.worker.remote.grade(input));

  warmUp(): void {
    void this.worker.remote.warmUp();
  }

  stopWarmingUp(): void {
    void this.worker.remote.stopWarmingUp();
  }

  stopIfBusy(): void {
    if (!this.calls.isEmpty) this.stop(createCancelledError());
  }

  private stop(reason: Error): void {
    this.worker.stop();
    this.calls.fail(reason);
  }
}

let current: GraderWorker | undefined;

/** Starts the worker, unless it is running. */
export function ensureGrader(): GraderWorker {
  if (!current || current.calls.hasFailed) current = new GraderWorker();
  return current;
}

/** A matrix that never comes would hold up every later one. The next matrix starts a new worker. */
export const stopBusyGrader = (): void => current?.stopIfBusy();
