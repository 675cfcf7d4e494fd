import { expect, test } from 'vitest';
import { createJudgedCase, exportJson } from '../../../testing/export-cases';

test('verdicts are notes', async () => {
  const notes = (await exportJson(await createJudgedCase(), 'afb')).objects
    .filter(({ id }) => id === 'note')
    .map(({ properties }) => Object.fromEntries(properties));
  expect(notes.map(({ content }) => content)).toEqual([
    'True positive, by ana at 2026-03-02 12:00 UTC: Rang the control room',
    'False positive, by ana at 2026-03-02 12:00 UTC: A planned test',
  ]);
});
