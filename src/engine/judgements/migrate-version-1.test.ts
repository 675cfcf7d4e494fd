import { expect, test } from 'vitest';
import { parseStoredCase } from '../../storage/schema';
import { formatAlertCsv, createTestCase, tools, toUploads } from '../../testing/engine';
import { ATTACK_ROWS, listAlertVerdicts } from '../../testing/triage';
import { Case } from '../case';
import { QUERIES } from '../queries';
import { buildCaseBundle, toCaseDocument } from '../saving/stored-case';

const at = (minute) => Date.UTC(2026, 2, 2) + minute * 60_000;
const end = (id) => ({ site: '', ids: [id] });
const EXPLOIT = {
  threat: 'SMB exploit',
  source: end('10.0.1.1'),
  target: end('10.0.2.1'),
  start: at(12),
  end: at(12),
  alert: { source: 'alerts.csv', record: 3 },
};
const escalated = (...steps) => ({ type: 'verdict', verdict: 'escalated', steps, chains: [] });

async function fromVersion1(files, ...actions) {
  const { snapshot } = await createTestCase(...files);
  const journal = actions.map((action, i) => ({ id: `${i}`, at: i, by: '', note: '', summary: '', action }));
  const stored = parseStoredCase({ ...(await buildCaseBundle(snapshot)).stored, version: 1, journal });
  return Case.open(tools, toCaseDocument(stored), snapshot.sources);
}
const alerts = (rows = ATTACK_ROWS, options?, start?) => ({
  name: 'alerts.csv',
  text: formatAlertCsv(rows, start),
  options,
});
const THIRD = ['-', '-', 'escalated', '-'];

test.each([
  ['as it was', [alerts()], EXPLOIT],
  ['whose threat is named otherwise today', [alerts()], { ...EXPLOIT, threat: 'SMB exploit on 10.0.2.1' }],
  ['whose ends are turned round today', [alerts()], { ...EXPLOIT, source: EXPLOIT.target, target: EXPLOIT.source }],
  ['whose file was given a clock offset since', [alerts(ATTACK_ROWS, { clockOffset: 200_000 })], EXPLOIT],
  ['whose file has another name', [{ ...alerts(), name: 'other.csv' }], EXPLOIT],
  ['on a signature', [alerts()], { threat: 'smb exploit', start: at(0), end: at(20) }],
])('a verdict of version 1 %s gets its alerts, and no later ones', async (_, files, match) => {
  const open = await fromVersion1(files, escalated(match));
  expect(await listAlertVerdicts(open)).toEqual(THIRD);
  const [{ name, options }] = files;
  await open.add(toUploads([{ name: 'late', text: formatAlertCsv([[12.5, ...ATTACK_ROWS[2].slice(1)]]), options }]));
  await open.configure(name, { ...options, zone: 'Asia/Tokyo' });
  expect(await listAlertVerdicts(open)).toEqual(['-', '-', 'escalated', '-', '-']);
});

test('one whose file was replaced by another day’s waits for its own', async () => {
  const open = await fromVersion1([alerts(ATTACK_ROWS, {}, at(24 * 60))], escalated(EXPLOIT));
  expect(await listAlertVerdicts(open)).toEqual(Array(4).fill('-'));
  await open.add(toUploads([alerts()]));
  expect((await listAlertVerdicts(open)).slice(0, 4)).toEqual(THIRD);
});

test('device edits of version 1 come through whole, and then let later scans in', async () => {
  const inventory = 'name,ip,type,os,ports\npc,10.0.1.1,workstation,Windows 7,445 3389\n';
  const device = { site: '', names: ['desk', 'pc'], addresses: ['10.0.1.1'], type: 'HMI', ports: [445] };
  const open = await fromVersion1([alerts(), inventory], { type: 'device', device });
  expect(QUERIES.device(open.snapshot, 'desk').entry).toEqual(device);
  await open.add(toUploads([{ name: 'scan', text: 'name,ip,zone,ports\npc,10.0.1.1,office,22 3389\n' }]));
  expect(QUERIES.device(open.snapshot, 'desk').entry).toEqual({ ...device, zone: 'office', ports: [22, 445] });
});
