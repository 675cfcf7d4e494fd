import { expect, test } from 'vitest';
import { createTestCase, formatAlertCsv } from '../../testing/engine';
import { ATTACK_ROWS, queryInboxRows, recordVerdict } from '../../testing/triage';
import { writeAlerts } from '../../testing/incident-files';
import { QUERIES } from '.';
import { prepareQueries } from './prepare';

test('a host’s page counts the accounts in all of its alerts, over several files', async () => {
  const createFile = (start, count) =>
    `time,signature,host,user\n${Array.from({ length: count }, (_, i) => `${start + i},Login,pc,${i % 3 ? 'ana' : 'bob'}\n`).join('')}`;
  const { snapshot } = await createTestCase(createFile(1773482400, 6000), createFile(1773582400, 300));
  const { related } = await QUERIES.entity(snapshot, { type: 'device', value: 'pc' });
  expect(related.map(({ pivot, alerts }) => [pivot.value, alerts])).toEqual([
    ['ana', 4200],
    ['bob', 2100],
  ]);
});

test('a host that only reports being scanned is not at risk', async () => {
  const { snapshot } = await createTestCase(formatAlertCsv([...ATTACK_ROWS, [3, 'Port scan', '', '10.0.7.7']]));
  const names = QUERIES.shift(snapshot, '').devices.map(({ name }) => name);
  expect(names.sort()).toEqual(['10.0.1.1', '10.0.2.1']);
});

test('what an analyst escalates leads the devices at risk, however low it is rated', async () => {
  const open = await createTestCase(
    formatAlertCsv([
      [0, 'Removable media mounted', '', '10.0.7.7', 'low'],
      [3000, 'Removable media mounted', '', '10.0.7.7', 'low'],
      [9000, 'Credential dumping', '', '10.9.8.8'],
    ]),
  );
  const findFirst = () => QUERIES.shift(open.snapshot, '').devices[0].name;
  expect(findFirst()).toBe('10.9.8.8');
  const { id } = queryInboxRows(open).find(({ title }) => title.includes('media'));
  await recordVerdict(open, 'escalated', { items: [id] });
  expect(findFirst()).toBe('10.0.7.7');
});

test('every rehearsed query works, since the page would hide a failure', async () => {
  const { snapshot } = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  await expect(prepareQueries(snapshot)).resolves.toBeUndefined();
});

test('on an entity’s page, many hashes do not crowd out an account', async () => {
  const rows = Array.from({ length: 30 }, (_, i) => [
    i,
    'Malware',
    '',
    'pc',
    i ? '' : 'ana',
    '',
    `${i % 10}a`.repeat(32),
  ]);
  const { snapshot } = await createTestCase(writeAlerts(rows));
  const { related } = await QUERIES.entity(snapshot, { type: 'device', value: 'pc' });
  expect(related.map(({ pivot }) => pivot.type)).toEqual(['hash', 'hash', 'hash', 'account']);
});
