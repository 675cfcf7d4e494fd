import { expect, test } from 'vitest';
import { formatAlertCsv, createTestCase, toUploads } from '../../testing/engine';
import { recordCommand, ATTACK_ROWS, findNodeId } from '../../testing/triage';
import { QUERIES } from '../queries';

const INVENTORY = { name: 'devices', text: 'name,ip,type,os,ports\npc,10.0.1.1,workstation,Windows 7,445 3389\n' };
const getEntry = (open, name) => QUERIES.device(open.snapshot, name).entry;
const listed = (open) =>
  QUERIES.devices(open.snapshot, 'listed', '', { from: 0, count: 9 }).rows.map(({ name }) => name);

function edit(open, name, changes) {
  const before = getEntry(open, name);
  return recordCommand(open, { type: 'device', device: { ...before, ...changes }, before });
}

test('each edit of a device counts, also after a rename', async () => {
  const open = await createTestCase(formatAlertCsv(ATTACK_ROWS), INVENTORY);
  await edit(open, 'pc', { zone: 'office' });
  await edit(open, 'pc', { names: ['desk', 'pc'], type: 'HMI' });
  await edit(open, 'desk', { type: 'server', os: undefined });
  await edit(open, 'desk', { names: ['pc', 'desk'] });
  expect(listed(open)).toEqual(['pc']);
  expect(getEntry(open, 'pc')).toMatchObject({ zone: 'office', type: 'server', os: undefined, ports: [445, 3389] });
});

test.each([[['file1']], [['devices']], [['file1', 'devices']], [['devices', 'file1']]])(
  'edits and rules hold while the site of %j is set and changed',
  async (files) => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS), INVENTORY);
    await edit(open, 'pc', { type: 'HMI' });
    for (const site of ['north', 'south']) {
      for (const name of files) await open.configure(name, { site });
      await edit(open, 'pc', { zone: site });
      expect(listed(open)).toEqual(['pc']);
      expect(getEntry(open, 'pc')).toMatchObject({ type: 'HMI', zone: site, os: 'Windows 7' });
      if (site === 'south') continue;
      const draft = {
        node: await findNodeId(open, 'Encoded'),
        keeps: { threat: true, target: true },
        start: 0,
        end: 2e12,
      };
      await recordCommand(open, { type: 'rule', draft });
    }
    expect(QUERIES.rules(open.snapshot)[0].matches.alerts).toBe(1);
  },
);

test('a later scan adds what it finds, but not what the analyst has changed or taken away', async () => {
  const open = await createTestCase(formatAlertCsv(ATTACK_ROWS), INVENTORY);
  await edit(open, 'pc', { os: 'Windows 10', ports: [445, 8080] });
  await edit(open, '10.0.2.1', { names: ['plc'] });
  const scan = 'ip,os,zone,ports,cves\n10.0.1.1,Windows XP,office,22 3389,CVE-2017-0144\n10.0.2.1,VxWorks,cell,502,\n';
  await open.add(toUploads([{ name: 'scan', text: scan }]));
  expect(getEntry(open, 'pc')).toMatchObject({
    os: 'Windows 10',
    zone: 'office',
    ports: [22, 445, 8080],
    cves: ['CVE-2017-0144'],
  });
  expect(getEntry(open, 'plc')).toMatchObject({ addresses: ['10.0.2.1'], os: 'VxWorks', ports: [502] });
});

test('an address can be moved from one device to another', async () => {
  const open = await createTestCase(
    formatAlertCsv(ATTACK_ROWS),
    'name,ip,type\npc,10.0.1.1,workstation\nplc,10.0.2.1,PLC\n',
  );
  await edit(open, 'pc', { addresses: ['10.0.1.2'] });
  await edit(open, 'plc', { addresses: ['10.0.1.1'] });
  expect(['pc', 'plc'].map((name) => getEntry(open, name).addresses)).toEqual([['10.0.1.2'], ['10.0.1.1']]);
});
