import { range } from 'd3';
import { describe, expect, test } from 'vitest';
import { QUERIES } from '../engine/queries';
import { formatAlertCsv, analyseFiles, createTestCase, exportAsText, exportReport } from '../testing/engine';
import {
  createAttackRows,
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listRaisedChains,
  listNodeStates,
} from '../testing/small-plant';

const listGreyedThreats = ({ nodes }) => [
  ...new Set(nodes.filter(({ state }) => state === 'greyed').map(({ threat }) => threat)),
];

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

  test.each([2, 3, 4, 5, 6, 8, 12])('an attack whose every step is reported %i times, over hours', async (times) => {
    const attack = range(times).flatMap((i) => createAttackRows(4 * MINUTES_PER_DAY + 70 * i, 9));
    const report = await analyseFiles(formatAlertCsv([...createNoiseRows(7), ...attack]), PLANT_INVENTORY);
    expect(listGreyedThreats(report)).toEqual(['TCP retransmission']);
    expect(listRaisedChains(report).flatMap(({ nodes }) => nodes).length).toBeGreaterThanOrEqual(attack.length);
  });

  test('what keeps coming to a controller that was silent, while its neighbour was watched', async () => {
    const habit = repeatEveryMinutes(90, 7, 'TCP retransmission', 'eng', 'plc', 'low');
    const requests = range(20).map((i) => [4 * MINUTES_PER_DAY + 70 * i, 'Odd request', 'eng', 'safety', 'medium']);
    const inventory = `${PLANT_INVENTORY}safety,10.0.4.2,Safety controller,firmware,1,cell,1502\n`;
    const report = await analyseFiles(formatAlertCsv([...createNoiseRows(7), ...habit, ...requests]), inventory);
    expect(listGreyedThreats(report)).toEqual(['TCP retransmission']);
  });

  test('a device that tries one thing on a few others, over hours', async () => {
    const tries = ['desk2', 'dc', 'jump', 'eng'].map((target, i) => [
      4 * MINUTES_PER_DAY + 150 * i,
      'PsExec service',
      'desk',
      target,
    ]);
    const habits = ['dc', 'jump'].flatMap((host) =>
      repeatEveryMinutes(200, 7, 'TCP retransmission', host, 'web', 'low'),
    );
    const report = await analyseFiles(formatAlertCsv([...createNoiseRows(7), ...habits, ...tries]), PLANT_INVENTORY);
    expect(listGreyedThreats(report)).toEqual(['TCP retransmission']);
    expect(report.nodes.find(({ threat }) => threat === 'PsExec service').reasons.join()).toContain(
      'new and not a habit',
    );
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
  ['just before something unusual on its sender', [[6 * MINUTES_PER_DAY + 10, 'Credential dumping', '', '10.0.3.1']]],
  [
    'in the hours before its sender’s log is cleared',
    [[6 * MINUTES_PER_DAY + 700, 'Event log cleared', '', '10.0.3.1']],
  ],
  ['after a habitual login from a suspect', [[6 * MINUTES_PER_DAY - 50, 'New scheduled task', '', '10.0.2.1']]],
])('a habitual command is not greyed %s', async (_, unusual) => {
  const commands = repeatEveryMinutes(180, 9, 'Modbus write single coil', '10.0.3.1', '10.0.4.1');
  const logins = commands.map(([minute]) => [minute - 30, 'RDP logon', '10.0.2.1', '10.0.3.1', 'low']).slice(1);
  const { nodes } = await analyseFiles(formatAlertCsv([...commands, ...logins, ...unusual]));
  const kept = nodes.filter(({ threat, state }) => threat === commands[0][1] && state !== 'greyed');
  expect(kept[0]?.start).toBe('2026-03-08T00:01:00.000Z');
});

test('no call to a raised chain’s outside address is greyed, however long a device has made them', async () => {
  const calls = (host, server) => repeatEveryMinutes(180, 6, 'Periodic beacon to a rare domain', host, server);
  const attack = [
    ...createAttackRows(4 * MINUTES_PER_DAY, 9),
    [4 * MINUTES_PER_DAY + 12, 'C2 traffic', 'desk', '203.0.113.9'],
  ];
  const rows = [...createNoiseRows(6), ...calls('dc', '203.0.113.9'), ...calls('web', '203.0.113.200'), ...attack];
  const { nodes } = await analyseFiles(formatAlertCsv(rows), PLANT_INVENTORY);
  const listStates = (server) =>
    listNodeStates({ nodes: nodes.filter(({ target }) => target === server) }, calls()[0][1]);
  expect([listStates('203.0.113.9'), listStates('203.0.113.200')]).toEqual([['observed'], ['greyed']]);
});

test.each(['attack 2', 'R2L', 'Class 3'])('a detector’s “%s” on many hosts at once is not greyed', async (label) => {
  const threat = `${label} (detector)`;
  const rows = Array.from({ length: 200 }, (_, i) => [i / 6, threat, `10.0.1.${i + 1}`, `10.0.2.${(i % 20) + 1}`]);
  expect(listNodeStates(await analyseFiles(formatAlertCsv(rows)), threat)).toEqual(['observed']);
});

test('a habitual command is not greyed after a login from a device whose log is then cleared', async () => {
  const commands = repeatEveryMinutes(180, 9, 'Modbus write single coil', '10.0.3.1', '10.0.4.1');
  const logins = repeatEveryMinutes(MINUTES_PER_DAY, 9, 'RDP logon', '10.0.2.1', '10.0.3.1', 'low');
  const clearing = [6 * MINUTES_PER_DAY + 30, 'Event log cleared', '', '10.0.2.1'];
  const { nodes } = await analyseFiles(formatAlertCsv([...commands, ...logins, clearing]));
  const kept = nodes.filter(({ threat, state }) => threat === commands[0][1] && state !== 'greyed');
  expect(kept[0]?.start).toBe('2026-03-08T00:01:00.000Z');
});

test('a sweep from inside is greyed as a scanner’s habit, but not as a device’s first', async () => {
  const sweep = (day, source) =>
    Array.from({ length: 60 }, (_, i) => [
      day * MINUTES_PER_DAY + i / 10,
      'Port scan',
      source,
      `10.0.9.${i + 1}`,
      'low',
    ]);
  const nightly = Array.from({ length: 8 }, (_, day) => sweep(day, '10.0.1.50')).flat();
  const { nodes } = await analyseFiles(formatAlertCsv([...nightly, ...sweep(5.5, '10.0.1.77')]));
  const listStates = (host) => listNodeStates({ nodes: nodes.filter(({ source }) => source === host) }, 'Port scan');
  expect([listStates('10.0.1.50'), listStates('10.0.1.77')]).toEqual([['greyed'], ['observed']]);
});

test('the other threats that a source tried on the same target are a reason', async () => {
  const attempt = (signature, target) => [3 * MINUTES_PER_DAY, signature, 'desk', target];
  const others = ['SQL injection', 'SSH brute force'].map((signature) => attempt(signature, 'web'));
  const rows = [...createNoiseRows(5), ...others, attempt('Port scan', 'web'), attempt('Port scan', 'dc')];
  const { nodes } = await analyseFiles(formatAlertCsv(rows), PLANT_INVENTORY);
  const listReasons = (host) => nodes.find(({ threat, target }) => threat === 'Port scan' && target === host).reasons;
  expect(listReasons('web')).toContain('Its source tried 2 other threats on this target, each just once.');
  expect(listReasons('dc').join()).not.toContain('Its source tried');
});
