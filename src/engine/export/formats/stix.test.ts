import { expect, test } from 'vitest';
import { createJudgedCase, exportJson } from '../../../testing/export-cases';

test('verdicts are opinions and notes on the steps that they are about', async () => {
  const { objects } = await exportJson(await createJudgedCase(), 'stix');
  const stop = objects.find(({ name }) => name === '[False positive] S7 PLC stop command');
  expect(stop.labels).toContain('false-positive');
  expect(objects.filter(({ object_refs }) => object_refs?.includes(stop.id))).toMatchObject([
    { type: 'opinion', opinion: 'strongly-disagree', authors: ['ana'], object_refs: [stop.id] },
    { type: 'note', content: 'A planned test', created: '2026-03-02T12:00:00.000Z' },
  ]);
  expect(objects.find(({ opinion }) => opinion === 'strongly-agree').object_refs).toHaveLength(7);
});
