import { describe, expect, test } from 'vitest';
import { PAPER_EXAMPLE, generateSamplePlant } from '../sample';
import { formatAlertCsv, analyseFiles, formatNodeLine, listStepLines } from '../testing/engine';

const raised = (report) => report.chains.filter(({ score }) => score >= 0.5);
const findNode = (report, threat) => report.nodes.find((node) => node.threat === threat);

const PLANT = `name,ip,type,os,purdue_level,zone
desk,10.0.1.1,Workstation,Windows 11,4,office
desk2,10.0.1.2,Workstation,Windows 11,4,office
web,10.0.1.3,Server,Debian 12,4,office
jump,10.0.2.1,Jump host,Windows Server 2019,3.5,dmz
eng,10.0.3.1,Engineering workstation,Windows 10,3,operations
plc,10.0.4.1,PLC,firmware,1,cell
plc2,10.0.4.2,PLC,firmware,1,cell
`;
/** Three days in which nothing happens. */
const NOISE = Array.from({ length: 200 }, (_, i) => [
  22 * i,
  'TCP retransmission',
  ['desk', 'desk2', 'eng'][i % 3],
  'web',
  'low',
]);
const atPlant = (rows) =>
  analyseFiles(formatAlertCsv([...NOISE, ...rows.map(([minute, ...rest]) => [2000 + minute, ...rest])]), PLANT);

describe('the paper’s example', () => {
  const withMatrix = (from = '', to = '') => analyseFiles(...PAPER_EXAMPLE.map(({ text }) => text.replace(from, to)));

  test('gives Fig. 7', async () => {
    const report = await withMatrix();
    expect(report.chains).toHaveLength(1);
    expect(listStepLines(report)).toEqual(['Threat2 D3>D5', 'Threat2 D3>D4 recovered', 'Threat3 >D4']);
    expect(report.nodes.filter(({ chain }) => !chain).map(formatNodeLine)).toEqual([
      'Threat3 >D3 greyed',
      'Threat3 >D2',
    ]);
  });

  test('needs no inventory', async () =>
    expect(listStepLines(await analyseFiles(PAPER_EXAMPLE[0], PAPER_EXAMPLE[2]))).toHaveLength(3));

  test('recovers nothing with Threat2 Low on D4', async () => {
    const { nodes } = await withMatrix('Medium,Medium,High,High', 'Medium,Medium,High,Low');
    expect(nodes.filter(({ state }) => state === 'recovered')).toEqual([]);
  });

  test('greys nothing with Threat3 High on D3', async () => {
    const report = await withMatrix('Low,High,Low,High', 'Low,High,High,High');
    expect(report.nodes.filter(({ state }) => state === 'greyed')).toEqual([]);
    expect(listStepLines(report)).toHaveLength(3);
  });
});

test.each([1985, 2016, 2090])('stray alerts dated %i change neither the chain nor the greying', async (year) => {
  const strays = formatAlertCsv(
    [0, 90, 9000, 40_000].map((minute) => [minute, 'Clock not set', '', 'sensor']),
    Date.UTC(year, 0),
  );
  const clean = await analyseFiles(...generateSamplePlant());
  const mixed = await analyseFiles(...generateSamplePlant(), strays);
  const greyed = ({ nodes }) => nodes.filter(({ state, target }) => state === 'greyed' && target !== 'sensor').length;
  expect(raised(mixed)).toHaveLength(1);
  expect(listStepLines(mixed)).toEqual(listStepLines(clean));
  expect(greyed(mixed) / greyed(clean)).toBeCloseTo(1, 2);
});

describe.each([1, 2, 3, 4, 5])('the sample plant with seed %i', (seed) => {
  test('has one raised chain, from the office to the PLC, with its missed hop', async () => {
    const report = await analyseFiles(...generateSamplePlant(seed));
    expect(raised(report)).toHaveLength(1);
    const steps = listStepLines(report);
    expect([steps[0], steps.at(-1)]).toEqual([
      'Mail attachment with a macro 203.0.113.24>desk-17',
      'S7 program download eng-02>pasteur-plc-02',
    ]);
    expect(steps.filter((step) => step.endsWith('recovered'))).toEqual([expect.stringContaining(' jump>eng-02 ')]);
  });

  test('raises nothing in a quiet week', async () =>
    expect(raised(await analyseFiles(...generateSamplePlant(seed, false)))).toEqual([]));
});

test('a chain explains itself from its own nodes', async () => {
  const report = await analyseFiles(...generateSamplePlant());
  const [{ title, account, edges }] = report.chains;
  expect(title).toMatch(/^Phishing on desk-17, then .* on pasteur-plc-02$/);
  expect(account).toContain('No alert shows the hop from jump to eng-02');
  expect(edges.map(({ reason }) => reason)).toContainEqual(
    expect.stringMatching(/^dc was the target, and acts itself \d+ minutes later\.$/),
  );
  const { hypothesis, evidence, start, end } = report.nodes.find(({ state }) => state === 'recovered');
  expect(hypothesis).toEqual({
    confidence: expect.any(Number),
    runnerUp: expect.stringContaining('eng-02'),
    check: expect.stringContaining('On eng-02: '),
  });
  expect([evidence, start < end]).toEqual([[], true]);
});

test('a missing stage on one device is recovered', async () => {
  const report = await atPlant([
    [0, 'Phishing attachment', '203.0.113.1', 'desk'],
    [10, 'Beacon to C2', 'desk', '203.0.113.2'],
    [20, 'Credential dumping', '', 'desk'],
  ]);
  expect(listStepLines(report)).toEqual([
    'Phishing attachment 203.0.113.1>desk',
    'Execution >desk recovered',
    'Beacon to C2 desk>203.0.113.2',
    'Credential dumping >desk',
  ]);
  expect(findNode(report, 'Execution').hypothesis.check).toContain('4688');
});

describe('greying', () => {
  test('a Windows exploit against Linux is greyed and says why, unless its sender is in a chain', async () => {
    expect(findNode(await atPlant([[0, 'EternalBlue exploit', 'desk', 'web']]), 'EternalBlue exploit')).toMatchObject({
      state: 'greyed',
      reasons: expect.arrayContaining(['It works only against Windows, and web runs Debian 12.']),
    });
    const report = await atPlant([
      [0, 'Credential dumping', '', 'desk'],
      [5, 'EternalBlue exploit', 'desk', 'web'],
      [9, 'Beacon to C2', 'desk', '203.0.113.2'],
    ]);
    expect(listStepLines(report)).toContain('EternalBlue exploit desk>web');
  });

  test('a PLC stop never is: alone, habitual, Low in a supplied matrix, on an unknown device, or on an office PC', async () => {
    const stops = Array.from({ length: 30 }, (_, i) => [130 * i, 'PLC STOP', 'eng', 'plc', 'low']);
    for (const files of [
      [formatAlertCsv(stops.slice(0, 1)), PLANT],
      [formatAlertCsv(stops), PLANT, 'threat,plc\nPLC STOP,Low\n'],
      [formatAlertCsv(stops)],
    ]) {
      expect(new Set((await analyseFiles(...files)).nodes.map(({ state }) => state))).toEqual(new Set(['observed']));
    }
    expect(findNode(await atPlant([[0, 'PLC STOP', 'eng', 'desk']]), 'PLC STOP').state).toBe('observed');
  });

  test('an exfiltration that starts late and runs for days is no habit', async () => {
    const report = await atPlant(
      Array.from({ length: 60 }, (_, i) => [35 * i, 'DNS exfiltration', 'desk', '203.0.113.9']),
    );
    expect(report.nodes.filter(({ threat, state }) => threat === 'DNS exfiltration' && state === 'greyed')).toEqual([]);
  });
});

describe('a file that starts two days after the first', () => {
  const recurring = (threat, i, from = 3000) =>
    Array.from({ length: (4400 - from) / 25 }, (_, k) => [from + 25 * k + i, threat, 'eng', 'jump', 'medium']);
  const background = ['Odd flag', 'Short frame', 'Late reply', 'Bad checksum'].flatMap((name, i) => recurring(name, i));
  async function statesWith(rows, threat) {
    const { nodes } = await analyseFiles(formatAlertCsv(NOISE), formatAlertCsv(rows), PLANT);
    return [...new Set(nodes.filter((node) => node.threat === threat).map(({ state }) => state))];
  }

  test('has its own habits if it is a new sensor’s', async () =>
    expect(await statesWith(background, 'Odd flag')).toEqual(['greyed']));

  test('still shows what starts later in it', async () =>
    expect(await statesWith([...background, ...recurring('Strange name', 7, 3800)], 'Strange name')).toEqual([
      'observed',
    ]));

  test('has none if it holds only an attack', async () => {
    const attack = ['DNS exfiltration', 'Beacon to C2', 'Credential dumping', 'Ransomware'];
    expect(
      await statesWith(
        attack.flatMap((name, i) => recurring(name, i)).map((row) => row.with(3, '203.0.113.7')),
        'Beacon to C2',
      ),
    ).toEqual(['observed']);
  });
});

describe('linking', () => {
  const breakIn = [
    [0, 'Encoded PowerShell', '', 'desk'],
    [6, 'Credential dumping', '', 'desk'],
  ];

  test('a chain that reaches a controller outranks an equal one in the office', async () => {
    const chainTo = (from, to, at) => [
      [at, 'Credential dumping', '', from],
      [at + 5, 'Buffer overflow', from, to],
    ];
    const report = await atPlant([...chainTo('desk', 'desk2', 0), ...chainTo('eng', 'plc', 1500)]);
    expect([listStepLines(report, 0)[1], listStepLines(report, 1)[1]]).toEqual([
      'Buffer overflow eng>plc',
      'Buffer overflow desk>desk2',
    ]);
    expect(report.chains[0].score).toBeGreaterThan(report.chains[1].score);
  });

  test('a scan is no way in, so a scanned device that acts needs a hop', async () => {
    const report = await atPlant([
      ...breakIn,
      [10, 'Port scan', 'desk', 'desk2'],
      [20, 'New scheduled task', '', 'desk2', 'medium'],
    ]);
    expect(listStepLines(report).slice(2)).toEqual([
      'Port scan desk>desk2',
      'Lateral movement desk>desk2 recovered',
      'New scheduled task >desk2',
    ]);
  });

  test('an intruder’s RDP joins, and the administrator’s does not', async () => {
    const routine = [-1900, -1400, -700, 800, 1700].map((minute) => [minute, 'RDP logon', 'desk', 'jump', 'low']);
    const report = await atPlant([
      ...routine,
      ...breakIn,
      [12, 'RDP logon', 'desk', 'jump', 'low'],
      [15, 'Event log cleared', '', 'jump'],
    ]);
    expect(listStepLines(report).slice(2)).toEqual(['RDP logon desk>jump', 'Event log cleared >jump']);
  });

  test('sensors’ clocks may be a little apart', async () => {
    const report = await atPlant([
      ...breakIn,
      [10, 'Event log cleared', '', 'jump'],
      [10.5, 'PsExec service', 'desk', 'jump'],
    ]);
    expect(listStepLines(report).slice(2)).toEqual(['Event log cleared >jump', 'PsExec service desk>jump']);
  });
});

describe('files at the edges', () => {
  test.each([3, 45, 600])('only an attack, with %i minutes between steps, still gives its chain', async (pace) => {
    const steps = [
      ['Phishing attachment', '203.0.113.1', '10.0.1.1'],
      ['Encoded PowerShell', '', '10.0.1.1'],
      ['RDP logon', '10.0.1.1', '10.0.2.1'],
      ['Credential dumping', '', '10.0.2.1'],
      ['PsExec service', '10.0.2.1', '10.0.3.1'],
      ['S7 program download', '10.0.3.1', '10.0.4.1'],
    ];
    const alerts = formatAlertCsv(steps.map((step, i) => [pace * i, ...step]));
    for (const report of [await analyseFiles(alerts), await analyseFiles(alerts, PLANT)])
      expect([raised(report).length, listStepLines(report).length]).toEqual([1, 6]);
  });

  test('only an attack, in words that the catalogue does not know', async () => {
    const report = await analyseFiles(
      formatAlertCsv([
        [0, 'R1', 'a', 'b'],
        [5, 'R2', '', 'b'],
        [9, 'R3', 'b', 'c'],
        [20, 'R4', 'c', 'd'],
      ]),
    );
    expect([raised(report).length, listStepLines(report).length]).toEqual([1, 4]);
  });

  test('one alert is worth a look', async () => {
    const { nodes, chains } = await analyseFiles(formatAlertCsv([[0, 'Anything', 'a', 'b', 'low']]));
    expect([nodes.map(formatNodeLine), chains]).toEqual([['Anything a>b'], []]);
  });

  test('a million of one kind are one node', async () => {
    const rows = Array.from({ length: 1_000_000 }, (_, i) => `${1773482400 + (i >> 1)},Odd packet,10.0.0.1,10.0.0.2\n`);
    const { nodes, chains } = await analyseFiles(`time,signature,src,dst\n${rows.join('')}`);
    expect([nodes.map(({ alerts, state }) => [alerts, state]), chains]).toEqual([[[1_000_000, 'greyed']], []]);
  });

  test.each([0.1, 3])(
    'a worm on every device, at one every %d minutes, is one chain with nothing greyed',
    async (pace) => {
      const host = (i) => `10.1.${i >> 8}.${i & 255}`;
      const spread = Array.from({ length: 1500 }, (_, i) => [
        [pace * i, 'SMB worm exploit', host(i >> 1), host(i + 1)],
        [pace * i + 1, 'Ransomware', '', host(i + 1)],
      ]);
      const report = await analyseFiles(formatAlertCsv(spread.flat()));
      expect(report.nodes.filter(({ state }) => state !== 'observed')).toEqual([]);
      expect(raised(report).map(({ nodes }) => nodes.length)).toEqual([3000]);
    },
  );
});
