import { InputError } from '../model/errors';
import type { FeedConnection } from './transport';
import { sleep } from './wait';

/** A failure that may pass, so that it is worth trying again. An `InputError` is one that will not. */
export class RetryableError extends Error {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

/** Repeats the work until it succeeds, is stopped or fails for good. The wait doubles until the work makes progress. */
export async function retry<T>(connection: FeedConnection, work: (noteProgress: () => void) => Promise<T>): Promise<T> {
  const { signal, timing } = connection;
  let failures = 0;
  for (;;) {
    try {
      return await work(() => (failures = 0));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof InputError) throw error;
      const { message, retryAfterMs } =
        error instanceof RetryableError ? error : new RetryableError(`It cannot be read (${String(error)}).`);
      connection.report('retrying', message);
      const backoffMs = Math.min(timing.longestRetryMs, timing.firstRetryMs * 2 ** failures++);
      await sleep(Math.max(backoffMs, retryAfterMs), signal);
    }
  }
}
