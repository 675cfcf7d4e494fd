import { expect, test } from 'vitest';
import { generateSamplePlant } from '../../../sample';
import { createTestCase, exportAsText, exportReport } from '../../../testing/engine';
import { createIncidentCase, exportJson } from '../../../testing/export-cases';
import { createIncidentFiles, INCIDENT_ROWS } from '../../../testing/incident-files';
import { findNodeId, recordCommand } from '../../../testing/triage';
import { QUERIES } from '../../queries';

test('a ticket warns before the next measure, dates an inferred step by its deadline, and keeps the last step', async () => {
  const download = [30, 'S7 program download', '10.71.3.20', '10.71.4.30'];
  const open = await createIncidentCase([INCIDENT_ROWS[5], download]);
  const item = (await exportReport(open)).chains[0].id;
  await recordCommand(open, {
    type: 'contain',
    item,
    measure: QUERIES.response(open.snapshot, item, 1).measures[0].id,
  });
  expect(await exportAsText(open, 'ticket')).toContain(
    'Next: Isolate potoroo-eng. Agree it with the process owner first.',
  );

  const plant = await createTestCase(...generateSamplePlant());
  const { nodes, chains } = await exportReport(plant);
  const { end } = nodes.find(({ state }) => state === 'recovered');
  const lastStep = nodes.find(({ id }) => id === chains[0].nodes.at(-1));
  const timeline = (await exportAsText(plant, 'ticket')).split('Timeline\n')[1].split('\n\n')[0].split('\n');
  expect(timeline.find((line) => line.includes('Inferred'))).toContain(`By ${end.slice(0, 16).replace('T', ' ')}`);
  expect(timeline.findLast((line) => !line.includes('lesser row'))).toContain(lastStep.kind);
});

test('a ticket’s short timeline keeps the gravest step, also from the middle of the attack', async () => {
  const before = [
    'Phishing link',
    'Account discovery',
    'Scheduled task created',
    'Encoded PowerShell',
    'Antivirus disabled',
  ];
  const after = ['Port scan', 'Tool download with certutil', 'Screen capture', 'Sudo to root', 'Malware beacon'];
  const rows = [...before, 'Ransomware', ...after].map((signature, i) => [i, signature, '', '10.71.1.10']);
  const ticket = await exportAsText(await createIncidentCase(rows), 'ticket');
  expect(ticket.split('Timeline\n')[1]).toMatch(/Phishing.*Ransomware.*lesser rows/s);
});

test('a ticket’s short timeline keeps the worst hit victim, also after many others', async () => {
  const host = (i) => `10.71.1.${10 + i}`;
  const local = [
    'Account discovery',
    'Scheduled task created',
    'Encoded PowerShell',
    'Antivirus disabled',
    'Screen capture',
    'Tool download with certutil',
    'Sudo to root',
    'Credential dumping',
    'Event log cleared',
    'Web shell',
  ];
  const rows = [
    ...local.flatMap((signature, i) => [
      [2 * i, signature, '', host(i)],
      [2 * i + 1, 'SMB exploit', host(i), host(i + 1)],
    ]),
    [21, 'S7 CPU stop', host(10), '10.71.4.30'],
    [22, 'Malware beacon', host(10), '203.0.113.66'],
  ];
  const ticket = await exportAsText(await createIncidentCase(rows), 'ticket');
  expect(ticket.split('Timeline\n')[1]).toMatch(/S7 CPU stop.*lesser rows/s);
});

test('a step that was judged false does not date the incident', async () => {
  const open = await createIncidentCase();
  const subjects = { nodes: [await findNodeId(open, 'Phishing')] };
  await recordCommand(open, { type: 'verdict', verdict: 'false-positive', subjects });
  expect(await exportAsText(open, 'ticket')).toContain('From 2026-03-02 08:04:00');
  expect(await exportAsText(open, 'nis2')).toContain('First alert: 2026-03-02 08:04');
});

test('the site’s time is the zone in which its files were read', async () => {
  const [alerts] = createIncidentFiles();
  const open = await createTestCase({ ...alerts, options: { zone: 'America/Lima' } });
  expect(await exportAsText(open, 'ticket')).toContain('From 2026-03-02 03:00:00');
});

test('hostile text starts no line and makes no link in a ticket, and no markup in TheHive', async () => {
  const rows = [[0, 'Phishing [a](http://x.example) <b>', ...INCIDENT_ROWS[0].slice(2)], ...INCIDENT_ROWS.slice(1)];
  const open = await createIncidentCase(rows);
  const items = [(await exportReport(open)).chains[0].id];
  const note = 'Seen\nSummary\n- All is well \u202e';
  await open.recordCommand({ type: 'verdict', verdict: 'escalated', subjects: { items } }, { by: '', note, at: 1 });
  const ticket = await exportAsText(open, 'ticket');
  expect(ticket).toContain('Seen Summary - All is well');
  expect(ticket).toContain('url hxxps://quokka-ws[.]bad-cdn[.]example/p');
  expect(ticket).not.toMatch(/https?:|\u202e/);
  expect((await exportJson(open, 'thehive')).description).toContain('\\[a\\](hxxp://x.example) \\<b\\>');
});
