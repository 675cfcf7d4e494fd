import { expect, test } from 'vitest';
import { createIncidentCase, createJudgedCase, exportJson } from '../../../testing/export-cases';
import { INCIDENT_ROWS } from '../../../testing/incident-files';

test('verdicts are metadata, and a dismissed step scores nothing', async () => {
  const [, ics] = await exportJson(await createJudgedCase(), 'navigator');
  expect(ics.techniques).toMatchObject([
    { techniqueID: 'T0843', score: 1, metadata: [{ value: expect.stringContaining('Rang the control room') }] },
    { techniqueID: 'T0858', score: 0, metadata: [{ value: expect.stringContaining('A planned test') }] },
  ]);
});

test('Navigator is told on the parent to show a sub-technique', async () => {
  const [{ techniques }] = await exportJson(await createJudgedCase(), 'navigator');
  expect(techniques.filter(({ showSubtechniques }) => showSubtechniques)).toContainEqual({
    techniqueID: 'T1059',
    showSubtechniques: true,
  });
  expect(techniques.find(({ techniqueID }) => techniqueID === 'T1059.001').score).toBe(1);
});

test('two domains give a list of two layers that their names tell apart, and one domain gives the layer itself', async () => {
  expect(await exportJson(await createIncidentCase(), 'navigator')).toMatchObject([
    { domain: 'enterprise-attack', name: expect.stringMatching(/^Enterprise: Phishing/) },
    { domain: 'ics-attack', name: expect.stringMatching(/^ICS: Phishing/) },
  ]);
  expect(await exportJson(await createIncidentCase(INCIDENT_ROWS.slice(0, 4)), 'navigator')).toMatchObject({
    domain: 'enterprise-attack',
    name: expect.stringMatching(/^Phishing/),
  });
});
