// The engine's side of the worker that computes the matrix.
import type { Grader } from '../engine/tools';
import { cancelled } from '../model/task';
import { spawn } from './spawn';

interface Running {
  grade: Grader;
  rehearse: () => Promise<void>;
  stopIfBusy: () => void;
}

let running: Running | undefined;

/** Starts it, unless it is running. */
export function grader(): Running {
  if (running) return running;
  let reject: (error: Error) => void;
  const failed = new Promise<never>((_, fail) => (reject = fail));
  failed.catch(() => undefined);
  let asked = 0;
  function end(error: Error): void {
    running = undefined;
    stop();
    reject(error);
  }
  const { remote, stop } = spawn('compute', () => end(new Error('TensorFlow.js could not be loaded.')));
  return (running = {
    grade(input) {
      asked++;
      return Promise.race([remote.grade(input), failed]).finally(() => asked--);
    },
    rehearse: () => remote.rehearse(),
    stopIfBusy: () => void (asked && end(cancelled())),
  });
}

/** A matrix that never comes would hold up every later one. The next starts a new worker. */
export const stopBusyGrader = (): void => running?.stopIfBusy();
