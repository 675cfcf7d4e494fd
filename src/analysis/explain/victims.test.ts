import { expect, test } from 'vitest';
import { QUERIES } from '../../engine/queries';
import { formatAlertCsv, createTestCase } from '../../testing/engine';
import { recordCommand, ATTACK_ROWS, queryInboxRows, listAlertRows } from '../../testing/triage';

/** All the alerts as one chain, whatever the model would link. */
async function createItem(rows) {
  const open = await createTestCase(formatAlertCsv(rows));
  const nodes = [...new Set((await listAlertRows(open)).map(({ node }) => node.id))];
  if (queryInboxRows(open)[0]?.detail !== `${nodes.length} steps`)
    await recordCommand(open, { type: 'merge', subjects: { nodes } });
  return QUERIES.inboxItem(open.snapshot, queryInboxRows(open)[0].id);
}

const flood = (target, severity) => [30, 'Denial of service attempt', '10.0.2.1', target, severity];

test.each([
  ['one that its sensor rates high', [flood('10.0.3.1', 'high')], 'denial of service on 10.0.3.1'],
  ['not a medium one that nothing backs', [flood('10.0.3.1', 'medium')], 'credential theft on 10.0.2.1'],
  [
    'not one sprayed over a network',
    [1, 2, 3, 4, 5].map((i) => flood(`10.0.3.${i}`, 'high')),
    'credential theft on 10.0.2.1',
  ],
])('a title takes a graver step: %s', async (_, more, ending) =>
  expect((await createItem([...ATTACK_ROWS, ...more])).title).toBe(`Phishing on 10.0.1.1, then ${ending}`),
);

test('victims are in the order of their first real hit, with their ways in, and an outside address is none', async () => {
  const { victims, origins } = await createItem([
    ...ATTACK_ROWS,
    [7, 'Port scan', '10.0.1.1', '10.0.3.1'],
    [8, 'Beacon to a known C2 server', '10.0.1.1', '198.51.100.9'],
    [25, 'SMB exploit', '10.0.2.1', '10.0.3.1'],
  ]);
  expect(origins).toEqual([{ name: '203.0.113.1', kind: 'outside' }]);
  expect(victims.map(({ name, waysIn }) => `${waysIn.map(({ from }) => from)} > ${name}`)).toEqual([
    '203.0.113.1 > 10.0.1.1',
    '10.0.1.1 > 10.0.2.1',
    '10.0.1.1,10.0.2.1 > 10.0.3.1',
  ]);
});

test('a summary is in whole phrases, and counts a step that only repeats', async () => {
  const summarise = async (rows) => (await createItem(rows)).account;
  const stop = (minute) => [minute, 'S7 CPU stop', '10.0.3.1', '10.0.4.1'];
  expect(await summarise([[0, 'SMB exploit', '10.0.1.1', '10.0.3.1'], stop(5)])).toBe(
    'It starts at 2026-03-02 00:00 UTC with exploitation from 10.0.1.1 to 10.0.3.1. Then, 5 minutes after the start, there is a stop or mode change from 10.0.3.1 to 10.0.4.1.',
  );
  expect(await summarise([0, 20, 40].map(stop))).toContain('comes 2 more times, the last 40 minutes after the start.');
});
