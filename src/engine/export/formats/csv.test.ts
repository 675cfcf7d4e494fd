import { csvParseRows } from 'd3';
import { expect, test } from 'vitest';
import { generateSamplePlant } from '../../../sample';
import { analyseFiles, createTestCase, exportAsText, exportReport, formatNodeLine } from '../../../testing/engine';
import { createHostileCase, HOSTILE_TEXTS } from '../../../testing/export-cases';

test('the CSV can be imported again, without its inferred steps', async () => {
  const observed = ({ nodes }) =>
    nodes
      .filter(({ state }) => state !== 'recovered')
      .map((node) => [node.start, formatNodeLine({ ...node, state: 'observed' })].join())
      .sort();
  const plant = await createTestCase(...generateSamplePlant());
  const again = await analyseFiles(await exportAsText(plant, 'csv'), generateSamplePlant()[1]);
  expect(observed(again)).toEqual(observed(await exportReport(plant)));
  expect(again.sources[0]).toMatchObject({ rejected: [], skipped: 1 });
});

test('hostile text starts no formula in the CSV, and comes back unchanged', async () => {
  const text = await exportAsText(await createHostileCase(), 'csv');
  expect(
    csvParseRows(text)
      .flat()
      .filter((cell) => /^[=+@-]/.test(cell)),
  ).toEqual([]);
  expect((await analyseFiles(text)).nodes.map(({ threat }) => threat)).toEqual(HOSTILE_TEXTS);
});
