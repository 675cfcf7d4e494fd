import { range } from 'd3';
import { describe, expect, test } from 'vitest';
import { analyseFiles, createTestCase, exportAsText, exportReport, listStepLines } from '../testing/engine';
import { MINUTES_PER_DAY } from '../testing/small-plant';

const csv = (header, rows) =>
  `${header}\n${rows.map(([minute, ...cells]) => [new Date(Date.UTC(2026, 2, 2) + minute * 60_000).toISOString(), ...cells].join()).join('\n')}\n`;

describe('entities', () => {
  const HEADER = 'time,signature,severity,src_ip,host,user';
  const takeover = [
    [0, 'Password spraying', 'high', '203.0.113.5', '', 'ana@corp.example'],
    [6, 'Suspicious mail forwarding rule', 'high', '203.0.113.77', '', 'ana@corp.example'],
    [11, 'Credential dumping', 'high', '', 'pc1', 'CORP\\Ana'],
  ];

  test('an account links alerts that have no device in common, and the attacker’s address is no victim', async () => {
    const report = await analyseFiles(csv(HEADER, takeover));
    expect(listStepLines(report)).toEqual([
      'Password spraying 203.0.113.5>ana',
      'Suspicious mail forwarding rule 203.0.113.77>ana',
      'Credential dumping >pc1',
    ]);
    expect(report.chains[0].edges.at(-1).reason).toContain('Both name the account “ana”');
    expect(report.nodes.map(({ entities }) => entities)).toEqual(Array(3).fill([{ type: 'account', value: 'ana' }]));
    expect(report.matrix.devices).toEqual(['pc1', '(accounts)', '(outside)']);
  });

  test('a rare one links steps on two devices that lie a day apart', async () => {
    const steps = [
      ['Suspicious PowerShell', 'pc1'],
      ['Credential dumping', 'pc1'],
      ['Suspicious service installed', 'pc2'],
      ['Event log cleared', 'pc2'],
    ].map(([name, host], day) => [(3 + day) * MINUTES_PER_DAY, name, 'high', '', host, 'ana']);
    const routine = Array.from({ length: 100 }, (_, i) => [120 * i, 'Service restarted', 'low', '', `pc${i % 3}`, '']);
    const { chains } = await analyseFiles(csv(HEADER, [...routine, ...steps]));
    expect(chains.map(({ nodes }) => nodes.length)).toEqual([steps.length]);
  });

  test('one in wider use does not join two attacks that lie a day apart', async () => {
    const createAttack = (host, day, names) =>
      names.map((name, i) => [day * MINUTES_PER_DAY + 5 * i, name, 'high', '', host, 'helpdesk']);
    const attacks = [
      ...createAttack('pc1', 3, ['Suspicious PowerShell', 'Credential dumping', 'Event log cleared']),
      ...createAttack('pc2', 4, ['Suspicious service installed', 'Shadow copies deleted', 'Ransomware note']),
    ];
    const routine = range(20).map((i) => [500 * i, 'Service restarted', 'low', '', `srv${i % 10}`, 'helpdesk']);
    const { chains } = await analyseFiles(csv(HEADER, [...routine, ...attacks]));
    expect(chains.map(({ nodes }) => nodes.length)).toEqual([3, 3]);
  });

  test('they are the same in every file, and reach the CSV and HTML exports', async () => {
    const open = await createTestCase(csv(HEADER, takeover.slice(0, 2)), csv(HEADER, takeover.slice(2)));
    expect(listStepLines(await exportReport(open))).toHaveLength(3);
    for (const format of ['csv', 'html']) expect(await exportAsText(open, format)).toContain('account: ana');
  });

  test('one that is everywhere links nothing', async () => {
    const pair = (user) => [
      [2 * MINUTES_PER_DAY, 'Credential dumping', 'high', '', 'pc1', user],
      [2 * MINUTES_PER_DAY + 3, 'Event log cleared', 'high', '', 'pc2', user],
    ];
    const routine = Array.from({ length: 400 }, (_, i) => [
      15 * i,
      'Service restarted',
      'low',
      '',
      `srv${i % 40}`,
      'SYSTEM',
    ]);
    const chains = async (user) => (await analyseFiles(csv(HEADER, [...routine, ...pair(user)]))).chains.length;
    expect([await chains('ana'), await chains('SYSTEM')]).toEqual([1, 0]);
  });

  test('a rule can test one, and covers only bursts in which every alert names it', async () => {
    const rows = [
      [0, 'backup'],
      [60, 'ana'],
      [120, 'backup'],
      [121, 'ana'],
    ];
    const open = await createTestCase(
      csv(
        HEADER,
        rows.map(([minute, user]) => [minute, 'Shadow copies deleted', 'high', '', 'pc1', user]),
      ),
    );
    const [{ id, entities }] = (await exportReport(open)).nodes;
    const draft = {
      node: id,
      keeps: { threat: true, source: true, target: false },
      conditions: [{ on: 'entity', name: 'account', test: 'is', value: entities[0].value }],
      start: 0,
      end: 2e12,
    };
    await open.recordCommand({ type: 'rule', draft }, { by: '', note: '', at: 1 });
    expect((await exportReport(open)).nodes.map(({ state }) => state)).toEqual(['greyed', 'observed', 'observed']);
    expect(open.snapshot.entries[0].summary).toContain('where the account is “backup”');
  });
});
