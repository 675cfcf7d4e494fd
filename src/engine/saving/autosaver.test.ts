import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import '../../storage/storable';
import { createCaseDocument } from '../case';
import { Autosaver } from './autosaver';

vi.stubGlobal('navigator', {});
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function createTypist() {
  const written = [];
  const states = [];
  const storage = { isWritable: true, openRecords: () => undefined, save: ({ drafts }) => written.push(drafts.note) };
  const autosaver = new Autosaver(storage, ({ state }) => states.push(state));
  async function pass(ms) {
    await vi.advanceTimersByTimeAsync(ms);
    await vi.dynamicImportSettled();
  }
  async function type(text) {
    for (let length = 1; length <= text.length; length++) {
      autosaver.typingPause.noteKeystroke();
      const document = { ...createCaseDocument(), drafts: { note: text.slice(0, length) } };
      autosaver.scheduleSave({ document, sources: [] }, true);
      await pass(200);
    }
  }
  return { autosaver, written, states, type, pass };
}

test('typing is written once it pauses, and is not called saved before', async () => {
  const { written, states, type, pass } = createTypist();
  await type('Called');
  expect([written, states.at(-1)]).toEqual([[], 'saving']);
  await pass(300);
  expect([written, states.at(-1)]).toEqual([['Called'], 'saved']);
});

test('typing that never pauses is written every three seconds', async () => {
  const { written, type } = createTypist();
  await type('x'.repeat(35));
  expect(written.map(({ length }) => length)).toEqual([15, 30]);
});

test('a submission ends the wait', async () => {
  const { autosaver, written, type } = createTypist();
  await type('Called');
  autosaver.typingPause.noteSubmission();
  await autosaver.waitUntilIdle();
  expect(written).toEqual(['Called']);
});
