import { describe, expect, test } from 'vitest';
import { QUERIES } from '../engine/queries';
import { generateSamplePlant } from '../sample';
import {
  formatAlertCsv,
  analyseFiles,
  createTestCase,
  exportAsText,
  exportReport,
  listStepLines,
} from '../testing/engine';
import {
  createAttackRows,
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listRaisedChains,
  listNodeStates,
} from '../testing/small-plant';

const csv = (header, rows) =>
  `${header}\n${rows.map(([minute, ...cells]) => [new Date(Date.UTC(2026, 2, 2) + minute * 60_000).toISOString(), ...cells].join()).join('\n')}\n`;

describe('what does not become normal by going on', () => {
  test.each([
    ['Cobalt Strike beacon', 'desk', '203.0.113.9', 'critical'],
    ['Modbus write from an unauthorised host', '10.0.4.66', 'plc', 'high'],
  ])('%s is one raised chain, with nothing greyed', async (...row) => {
    const series = repeatEveryMinutes(10, 5, ...row);
    const report = await analyseFiles(formatAlertCsv([...createNoiseRows(5), ...series]), PLANT_INVENTORY);
    expect(listNodeStates(report, row[0])).toEqual(['observed']);
    expect(listRaisedChains(report).map(({ nodes }) => nodes.length)).toEqual([series.length]);
  });

  test('an attack that is repeated the next day', async () => {
    const report = await analyseFiles(
      formatAlertCsv([
        ...createNoiseRows(6),
        ...createAttackRows(2 * MINUTES_PER_DAY, 9),
        ...createAttackRows(3 * MINUTES_PER_DAY + 120, 9),
      ]),
      PLANT_INVENTORY,
    );
    expect(listRaisedChains(report).flatMap(({ nodes }) => nodes).length).toBeGreaterThanOrEqual(14);
  });

  test('an attack that takes a step a day is not greyed', async () => {
    const report = await analyseFiles(
      formatAlertCsv([...createNoiseRows(14), ...createAttackRows(4 * MINUTES_PER_DAY, MINUTES_PER_DAY)]),
      PLANT_INVENTORY,
    );
    expect(report.nodes.filter(({ threat, state }) => state === 'greyed' && threat !== 'TCP retransmission')).toEqual(
      [],
    );
    expect(listRaisedChains(report)).toHaveLength(1);
  });

  test('five steps that the site has never seen, a day apart on one quiet device, are one chain', async () => {
    const steps = [
      ['Malicious macro executed', '', 'desk'],
      ['C2 beacon detected', 'desk', '203.0.113.9'],
      ['Scheduled task persistence', '', 'desk'],
      ['Credential dumping', '', 'desk'],
      ['Event log cleared', '', 'desk'],
    ].map((step, day) => [(3 + day) * MINUTES_PER_DAY, ...step]);
    const report = await analyseFiles(formatAlertCsv([...createNoiseRows(9), ...steps]), PLANT_INVENTORY);
    expect(listRaisedChains(report).map(({ nodes }) => nodes.length)).toEqual([steps.length]);
  });

  test('ransomware on many hosts at once', async () => {
    const hosts = Array.from({ length: 300 }, (_, i) => [
      3 * MINUTES_PER_DAY + i,
      'Ransomware note written',
      '',
      `host${i}`,
    ]);
    expect(
      listNodeStates(await analyseFiles(formatAlertCsv([...createNoiseRows(5), ...hosts])), 'Ransomware note written'),
    ).toEqual(['observed']);
  });
});

describe('volume', () => {
  const quiet = [...createNoiseRows(5), ...createAttackRows(3 * MINUTES_PER_DAY, 9)];
  const stepsWith = async (rows) => {
    const report = await analyseFiles(formatAlertCsv([...quiet, ...rows]), PLANT_INVENTORY);
    return listRaisedChains(report).map((_, rank) => listStepLines(report, rank));
  };

  test('a flood from forged sources on another day changes nothing', async () => {
    const flood = Array.from({ length: 5000 }, (_, i) => [
      MINUTES_PER_DAY + i / 100,
      'SYN flood',
      `198.18.${i >> 8}.${i & 255}`,
      'web',
    ]);
    expect(await stepsWith(flood)).toContainEqual((await stepsWith([]))[0]);
  });

  test('a scan of every device at the same time is a chain of its own', async () => {
    const targets = [
      'desk',
      'desk2',
      'dc',
      'web',
      'jump',
      'eng',
      'plc',
      ...Array.from({ length: 60 }, (_, i) => `10.0.1.${20 + i}`),
    ];
    const scan = targets.flatMap((target, i) =>
      ['Port scan', 'SMB exploit'].map((name) => [3 * MINUTES_PER_DAY + i, name, '10.0.1.250', target]),
    );
    expect(await stepsWith(scan)).toContainEqual((await stepsWith([]))[0]);
  });

  test('60,000 signatures that differ only by an id are one threat', async () => {
    const rows = Array.from({ length: 60_000 }, (_, i) => [i / 100, `Odd packet seen (id ${100_000 + i})`, 'a', 'b']);
    expect((await analyseFiles(formatAlertCsv(rows))).matrix.threats).toEqual(['Odd packet seen (id <id>)']);
  });

  test('a signature keeps its words until a second spelling comes, in any file', async () => {
    const [one, other] = ['ws-01', 'ws-02'].map((host) => formatAlertCsv([[0, `Log cleared on ${host}`, '', host]]));
    expect((await analyseFiles(one)).matrix.threats).toEqual(['Log cleared on ws-01']);
    expect((await analyseFiles(one, other)).matrix.threats).toEqual(['Log cleared on <name>']);
  });
});

test.each([
  ['SSH brute force', 22, '10.0.0.9>10.0.0.1'],
  ['Modbus exception response', 502, '10.0.0.9>10.0.0.1'],
  ['Drive-by download', 80, '10.0.0.1>10.0.0.9'],
  ['Port scan', 53, '10.0.0.1>10.0.0.9'],
])('%s from port %i to a client’s port reads %s', async (signature, port, ends) => {
  const { nodes } = await analyseFiles(
    csv('time,signature,src_ip,src_port,dest_ip,dest_port', [[0, signature, '10.0.0.1', port, '10.0.0.9', 51234]]),
  );
  expect(nodes.map(({ source, target }) => `${source}>${target}`)).toEqual([ends]);
});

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

test('a rule with an end date changes nothing after it', async () => {
  const rows = [
    ...createNoiseRows(5),
    [MINUTES_PER_DAY, 'SMB exploit', 'desk', 'dc'],
    [4 * MINUTES_PER_DAY, 'SMB exploit', 'desk2', 'dc'],
  ];
  const open = await createTestCase(formatAlertCsv(rows), PLANT_INVENTORY);
  const before = await exportReport(open);
  const [first, later] = before.nodes.filter(({ threat }) => threat === 'SMB exploit');
  const draft = {
    node: first.id,
    keeps: { threat: true, source: false, target: true },
    start: 0,
    end: Date.UTC(2026, 2, 4),
  };
  await open.recordCommand({ type: 'rule', draft }, { by: '', note: '', at: 1 });
  const after = await exportReport(open);
  expect(after.nodes.filter(({ threat }) => threat === 'SMB exploit')).toEqual([
    expect.objectContaining({ state: 'greyed' }),
    later,
  ]);
  expect(after.matrix).toEqual(before.matrix);
});

describe('hops', () => {
  test('none is drawn where an alert shows it, however habitual', async () => {
    const routine = repeatEveryMinutes(200, 5, 'RDP logon', 'desk', 'jump', 'low');
    const steps = createAttackRows(3 * MINUTES_PER_DAY, 9).with(3, [
      3 * MINUTES_PER_DAY + 27,
      'RDP logon',
      'desk',
      'jump',
      'low',
    ]);
    const found = listStepLines(
      await analyseFiles(formatAlertCsv([...createNoiseRows(5), ...routine, ...steps]), PLANT_INVENTORY),
    );
    expect(found).toContain('RDP logon desk>jump');
    expect(found.filter((step) => step.endsWith('recovered'))).toEqual([]);
  });

  test('none leads into an attacker’s own machine', async () => {
    const sweep = (source, start, name) =>
      Array.from({ length: 30 }, (_, i) => [start + i / 10, name, source, `10.0.1.${i + 1}`]);
    const rows = [
      sweep('10.0.254.1', 0, 'Port scan'),
      sweep('10.0.254.1', 9, 'SMB exploit'),
      sweep('10.0.254.2', 14, 'Port scan'),
      [[18, 'Executable file download', '10.0.254.2', '10.0.1.3']],
      sweep('10.0.254.2', 20, 'SSH brute force'),
    ];
    const report = await analyseFiles(formatAlertCsv(rows.flat()));
    expect(listRaisedChains(report).length).toBeGreaterThan(0);
    expect(report.nodes.filter(({ state }) => state === 'recovered')).toEqual([]);
  });
});

describe('a stale inventory', () => {
  test.each(['TriStation program append', 'Modbus write single coil'])('does not grey %s', async (name) => {
    expect(
      listNodeStates(
        await analyseFiles(
          formatAlertCsv([...createNoiseRows(5), [MINUTES_PER_DAY, name, 'eng', 'desk2']]),
          PLANT_INVENTORY,
        ),
        name,
      ),
    ).toEqual(['observed']);
  });

  test('has its contradicted rows listed, and the matrix takes nothing from them', async () => {
    const rows = [
      ...createNoiseRows(5),
      ...repeatEveryMinutes(90, 5, 'Modbus write single coil', 'eng', 'desk2'),
      [MINUTES_PER_DAY, 'LSASS memory dumped', '', 'web'],
    ];
    const open = await createTestCase(formatAlertCsv(rows), PLANT_INVENTORY);
    const report = await exportReport(open);
    expect(report.warnings).toEqual([
      'The inventory has desk2 as: Workstation. But it is routinely the target of “Modbus write single coil”, as a controller is.',
      'The inventory says that web runs Debian 12, but it raised “LSASS memory dumped”, which needs Windows.',
    ]);
    expect(report.nodes.find(({ threat }) => threat.startsWith('LSASS'))).toMatchObject({
      state: 'observed',
      level: 'Medium',
    });
    const listed = QUERIES.devices(open.snapshot, 'contradicted', '', { from: 0, count: 9 }).rows;
    expect(listed.map(({ name, conflict }) => [name, conflict])).toEqual([
      ['desk2', report.warnings[0]],
      ['web', report.warnings[1]],
    ]);
  });
});

test('with too little history, the page and the reports say so', async () => {
  const short = await createTestCase(formatAlertCsv(createNoiseRows(1)));
  const long = await createTestCase(formatAlertCsv(createNoiseRows(4)));
  const { historyWarning } = QUERIES.overview(short.snapshot);
  expect(historyWarning).toMatch(/^There is too little history to know what is normal/);
  expect((await exportReport(short)).warnings).toEqual([historyWarning]);
  expect(await exportAsText(short, 'html')).toContain(historyWarning);
  expect([(await exportReport(long)).warnings, QUERIES.overview(long.snapshot).historyWarning]).toEqual([
    [],
    undefined,
  ]);
});

test.each([
  ['Modbus exception response', 'dc', 'Low'],
  ['S7 CPU stop', '(outside)', 'Low'],
  ['S7 CPU stop', 'pasteur-plc-02', 'High'],
  ['Credential dumping from LSASS', 'pasteur-plc-02', 'Low'],
  ['Credential dumping from LSASS', 'dc', 'High'],
])('in the sample, %s on %s is %s', async (threat, device, level) => {
  const { threats, devices, levels } = (await analyseFiles(...generateSamplePlant())).matrix;
  expect(levels[threats.indexOf(threat)][devices.indexOf(device)]).toBe(level);
});

test('a hostile alert that its device has raised only twice before is not greyed, however many others raise it', async () => {
  const others = ['desk2', 'dc', 'jump'].flatMap((host) => repeatEveryMinutes(500, 9, 'Credential dumping', '', host));
  const own = [1.2, 4.5, 7.9].map((day) => [day * MINUTES_PER_DAY, 'Credential dumping', '', 'eng']);
  const { nodes } = await analyseFiles(formatAlertCsv([...createNoiseRows(9), ...others, ...own]), PLANT_INVENTORY);
  const states = (host) =>
    nodes.filter((node) => node.threat === 'Credential dumping' && node.target === host).map(({ state }) => state);
  expect(states('eng')).toEqual(['observed', 'observed', 'observed']);
  expect(states('dc')).toContain('greyed');
});

test('in a short capture, a high-severity alert is not greyed because a few others raise it too', async () => {
  const rows = [1, 2, 3].map((host) => [15 * host, 'Odd program opens a connection', `fe80::${host}`, 'ff02::fb']);
  expect(listNodeStates(await analyseFiles(formatAlertCsv(rows)), rows[0][1])).toEqual(['observed']);
});

test('ransomware that comes three times, at the same hour, is no schedule', async () => {
  const rows = [0, 30, 60].map((day) => [day * MINUTES_PER_DAY, 'Ransomware note found', '', 'desk']);
  expect(listNodeStates(await analyseFiles(formatAlertCsv(rows)), rows[0][1])).toEqual(['observed']);
});

test('a habitual command is not greyed after something unusual on its sender, even with no chain and no inventory', async () => {
  const commands = repeatEveryMinutes(180, 9, 'Modbus write single coil', '10.0.3.1', '10.0.4.1');
  const entry = [6 * MINUTES_PER_DAY, 'Telnet login with default password', '10.0.1.1', '10.0.3.1'];
  const { nodes } = await analyseFiles(formatAlertCsv([...commands, entry]));
  const kept = nodes.filter(({ threat, state }) => threat === commands[0][1] && state !== 'greyed');
  expect(kept.map(({ start }) => start.slice(8, 16))).toEqual(['08T00:01', '08T03:01', '08T06:01', '08T09:01']);
});

test.each([
  ['just before something unusual on its sender', [[6 * MINUTES_PER_DAY + 10, 'Event log cleared', '', '10.0.3.1']]],
  ['after a habitual login from a suspect', [[6 * MINUTES_PER_DAY - 50, 'New scheduled task', '', '10.0.2.1']]],
])('a habitual command is not greyed %s', async (_, unusual) => {
  const commands = repeatEveryMinutes(180, 9, 'Modbus write single coil', '10.0.3.1', '10.0.4.1');
  const logins = commands.map(([minute]) => [minute - 30, 'RDP logon', '10.0.2.1', '10.0.3.1', 'low']).slice(1);
  const { nodes } = await analyseFiles(formatAlertCsv([...commands, ...logins, ...unusual]));
  const kept = nodes.filter(({ threat, state }) => threat === commands[0][1] && state !== 'greyed');
  expect(kept[0]?.start).toBe('2026-03-08T00:01:00.000Z');
});
