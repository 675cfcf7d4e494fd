import type { Worker } from 'node:worker_threads';
import { InputError } from '../model/errors';

/** As an `InputError`, it is printed without a stack. */
export const createThreadError = (cause: unknown): InputError =>
  new InputError(`a computing thread failed: ${cause instanceof Error ? cause.message : String(cause)}`);

/** A thread that throws or ends will never answer the calls that wait for it. */
export function watchThread(worker: Worker, fail: (error: InputError) => void): Worker {
  return worker
    .on('error', (error) => fail(createThreadError(error)))
    .on('exit', (code) => fail(createThreadError(`it ended early, with status ${code}`)));
}
