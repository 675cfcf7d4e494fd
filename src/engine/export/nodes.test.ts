import { expect, test } from 'vitest';
import { writeEnd, writeIdStart, writeStart } from '../../export/exporter';
import { generateSamplePlant } from '../../sample';
import { createTestCase, decodeChunks, exportReport } from '../../testing/engine';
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
  function writeLists(out, node) {
    out.writeText(JSON.stringify(node.listEntities()));
    node.forEachRecord((source, record) => out.writeText(` ${source} ${record}`));
  }
  function template(traits) {
    templates++;
    const shared = JSON.stringify({ ...traits, id: 0, start: 0, end: 0, entities: 0 });
    return [writeIdStart, writeStart, writeEnd, shared, writeLists, '\n'];
  }
  const { snapshot } = open;
  const { count } = snapshot.analysis.bursts;
  const listLines = (chosen?) =>
    decodeChunks(formatNodes(snapshot, template, chosen))
      .trimEnd()
      .split('\n');
  const lone = listLines().filter((line) => !line.includes('"chain":'));
  expect(templates).toBeLessThan(0.8 * count);
  const steps = Array.from({ length: count }, (_, burst) => snapshot.getStep(burst));
  const alone = listLines([{ steps: steps.filter((step) => !snapshot.findChainByStep(step)), links: [] }]);
  expect(lone.sort()).toEqual(alone.sort());
});
