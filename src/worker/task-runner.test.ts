import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Case } from '../engine/case';
import { formatAlertCsv, tools, toUploads } from '../testing/engine';
import { TaskRunner } from './task-runner';

const never = () => new Promise(() => undefined);
let shown;
let tasks;
beforeEach(() => {
  vi.useFakeTimers();
  tasks = new TaskRunner((progress) => (shown = progress?.doing));
});
afterEach(() => vi.useRealTimers());

test('silent work that holds up a change is shown, and cancelling it lets the change through', async () => {
  const stuck = tasks.queueChange(never).catch(({ name }) => name);
  const next = tasks.queueChange(() => 'made');
  await vi.advanceTimersByTimeAsync(3000);
  expect(shown).toBe('Working');
  tasks.cancel();
  await vi.advanceTimersByTimeAsync(1000);
  expect([await stuck, await next, shown]).toEqual(['Cancelled', 'made', undefined]);
});

test('a change overtakes the reading of a file, and leaving the case does not', async () => {
  const order = [];
  void tasks.queueRead(async (checkpoint) => {
    await checkpoint({ doing: 'Reading' });
    await new Promise((resolve) => setTimeout(resolve, 500));
    await tasks.queueChange(() => order.push('file'));
  });
  void tasks.queueExclusive(() => order.push('leave'));
  await vi.advanceTimersByTimeAsync(10);
  void tasks.queueChange(async (checkpoint) => order.push('verdict', await checkpoint({ doing: 'Judging' })));
  await vi.advanceTimersByTimeAsync(10);
  expect(shown).toBe('Reading');
  await vi.advanceTimersByTimeAsync(1000);
  expect(order.filter(Boolean)).toEqual(['verdict', 'file', 'leave']);
});

test('a change that was left behind cannot undo a later one', async () => {
  vi.useRealTimers();
  const open = await Case.open(tools);
  let resume;
  const paused = new Promise((resolve) => (resume = resolve));
  let isPaused = false;
  async function checkpoint({ doing }) {
    if (!doing.startsWith('Folding')) return;
    isPaused = true;
    await paused;
  }
  const late = open.add(toUploads([formatAlertCsv([[0, 'Port scan', '10.0.0.1', '10.0.0.2']])]), [], checkpoint);
  await vi.waitUntil(() => isPaused);
  await open.change({ name: 'Later' });
  resume();
  await expect(late).rejects.toThrow('Cancelled');
  expect(open.snapshot.document.name).toBe('Later');
});
