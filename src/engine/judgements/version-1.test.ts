import { expect, test } from 'vitest';
import { checkedCase } from '../../storage/schema';
import { alertTable, caseOf, tools, uploadsOf } from '../../testing/engine';
import { ATTACK, verdictsIn } from '../../testing/triage';
import { Case } from '../case';
import { QUERIES } from '../queries';
import { bundleOf, documentOf } from '../stored';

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
  const { picture } = await caseOf(...files);
  const journal = actions.map((action, i) => ({ id: `${i}`, at: i, by: '', note: '', summary: '', action }));
  const stored = checkedCase({ ...(await bundleOf(picture)).stored, version: 1, journal });
  return Case.open(tools, documentOf(stored), picture.sources);
}
const alerts = (rows = ATTACK, options?, start?) => ({ name: 'alerts.csv', text: alertTable(rows, start), options });
const THIRD = ['-', '-', 'escalated', '-'];

test.each([
  ['as it was', [alerts()], EXPLOIT],
  ['whose threat is named otherwise today', [alerts()], { ...EXPLOIT, threat: 'SMB exploit on 10.0.2.1' }],
  ['whose ends are turned round today', [alerts()], { ...EXPLOIT, source: EXPLOIT.target, target: EXPLOIT.source }],
  ['whose file was given a clock offset since', [alerts(ATTACK, { clockOffset: 200_000 })], EXPLOIT],
  ['whose file has another name', [{ ...alerts(), name: 'other.csv' }], EXPLOIT],
  ['on a signature', [alerts()], { threat: 'smb exploit', start: at(0), end: at(20) }],
])('a verdict of version 1 %s gets its alerts, and no later ones', async (_, files, match) => {
  const open = await fromVersion1(files, escalated(match));
  expect(await verdictsIn(open)).toEqual(THIRD);
  const [{ name, options }] = files;
  await open.add(uploadsOf([{ name: 'late', text: alertTable([[12.5, ...ATTACK[2].slice(1)]]), options }]));
  await open.configure(name, { ...options, zone: 'Asia/Tokyo' });
  expect(await verdictsIn(open)).toEqual(['-', '-', 'escalated', '-', '-']);
});

test('one whose file was replaced by another day’s waits for its own', async () => {
  const open = await fromVersion1([alerts(ATTACK, {}, at(24 * 60))], escalated(EXPLOIT));
  expect(await verdictsIn(open)).toEqual(Array(4).fill('-'));
  await open.add(uploadsOf([alerts()]));
  expect((await verdictsIn(open)).slice(0, 4)).toEqual(THIRD);
});

test('device edits of version 1 come through whole, and then let later scans in', async () => {
  const inventory = 'name,ip,type,os,ports\npc,10.0.1.1,workstation,Windows 7,445 3389\n';
  const device = { site: '', names: ['desk', 'pc'], addresses: ['10.0.1.1'], type: 'HMI', ports: [445] };
  const open = await fromVersion1([alerts(), inventory], { type: 'device', device });
  expect(QUERIES.device(open.picture, 'desk').entry).toEqual(device);
  await open.add(uploadsOf([{ name: 'scan', text: 'name,ip,zone,ports\npc,10.0.1.1,office,22 3389\n' }]));
  expect(QUERIES.device(open.picture, 'desk').entry).toEqual({ ...device, zone: 'office', ports: [22, 445] });
});
