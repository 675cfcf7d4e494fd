// The engine's side of the worker that computes the matrix.
import type { Grader } from '../engine/tools';
import { spawn } from './spawn';

let running: { grade: Grader; rehearse: () => Promise<void> } | undefined;

/** Starts it, unless it is running. */
export function grader(): NonNullable<typeof running> {
  if (running) return running;
  let fail: (error: Error) => void;
  const failed = new Promise<never>((_, reject) => (fail = reject));
  failed.catch(() => undefined);
  const { remote } = spawn('compute', () => {
    running = undefined;
    fail(new Error('TensorFlow.js could not be loaded.'));
  });
  return (running = {
    grade: (input) => Promise.race([remote.grade(input), failed]),
    rehearse: () => remote.rehearse(),
  });
}
