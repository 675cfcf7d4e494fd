import { expect, test } from 'vitest';
import { PendingCalls } from './pending-calls';

const NO_ANSWER = new Promise(() => undefined);

test('the end of a thread fails the calls that wait for it and all later ones, with its first cause', async () => {
  const calls = new PendingCalls();
  expect(await calls.track(Promise.resolve(7))).toBe(7);
  const waiting = calls.track(NO_ANSWER);
  calls.fail(new Error('no memory'));
  calls.fail(new Error('it ended'));
  await expect(waiting).rejects.toThrow('no memory');
  await expect(calls.track(NO_ANSWER)).rejects.toThrow('no memory');
  expect(calls.isEmpty).toBe(true);
});
