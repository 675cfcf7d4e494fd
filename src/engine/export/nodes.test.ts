import { expect, test } from 'vitest';
import { generateSamplePlant } from '../../sample';
import { createTestCase, exportReport } from '../../testing/engine';
import { recordCommand, recordVerdict } from '../../testing/triage';
import { formatNodes } from './nodes';

test('a repeat that shares its text with an earlier burst has the text that it would have alone', async () => {
  const open = await createTestCase(...generateSamplePlant());
  const greyed = (await exportReport(open)).nodes.filter(({ state }) => state === 'greyed');
  const [judged, ruled] = greyed.slice(greyed.length >> 1);
  await recordVerdict(open, 'false-positive', { nodes: [judged.id] });
  const draft = { node: ruled.id, keeps: { threat: true }, start: Date.parse(ruled.start), end: 2e12 };
  await recordCommand(open, { type: 'rule', draft });

  let templates = 0;
  function template(traits) {
    templates++;
    return ({ id, start, end, entities, evidence }) =>
      JSON.stringify({ ...traits, id, start, end, entities, evidence });
  }
  const { snapshot } = open;
  const { count } = snapshot.analysis.bursts;
  const shared = [...formatNodes(snapshot, template)].slice(0, count);
  expect(templates).toBeLessThan(0.8 * count);
  const lone = shared.filter((text) => !JSON.parse(text).chain);
  const steps = Array.from({ length: count }, (_, burst) => snapshot.getStep(burst));
  const alone = steps
    .filter((step) => !snapshot.findChainByStep(step))
    .flatMap((step) => [...formatNodes(snapshot, template, [{ steps: [step], links: [] }])]);
  expect(lone.sort()).toEqual(alone.sort());
});
