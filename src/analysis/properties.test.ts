import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkChains, mapRecordsToNodes } from '../testing/report';
import { generateSamplePlant } from '../sample';
import { formatAlertCsv, analyseFiles } from '../testing/engine';

fc.configureGlobal({ seed: 5, numRuns: 120 });

const START = Date.UTC(2026, 2, 2);
const WEEK = 7 * 86_400_000;
const INVENTORY =
  'name,ip,type,os,zone\na,10.0.0.1,Workstation,Windows,x\nb,10.0.0.2,Jump host,Windows,y\nc,10.0.0.3,PLC,,z\nd,10.0.0.4,Server,Linux,x\n';
const ENDS = ['a', 'b', '10.0.0.3', 'd', 'e', '10.0.0.9', '203.0.113.1', '203.0.113.2'];
const SIGNATURES = [
  'Port scan',
  'SMB exploit',
  'RDP logon',
  'Phishing',
  'Beacon',
  'Credential dumping',
  'S7 CPU stop',
  'Modbus write',
  'Brute force',
  'R1',
  'R2',
  'Policy',
];

// Few distinct times, so that there are many ties, in a few clusters, so that there are chains.
const minute = fc.tuple(fc.nat(3), fc.nat(12)).map(([cluster, step]) => 700 * cluster + step * step * 0.5);
const alert = fc.tuple(
  minute,
  fc.constantFrom(...SIGNATURES),
  fc.constantFrom('', '', ...ENDS),
  fc.constantFrom(...ENDS),
  fc.constantFrom('low', 'high', ''),
);
const alerts = fc.array(alert, { minLength: 2, maxLength: 90, size: 'max' });

/** Everything but the record numbers and the files. */
const result = ({ matrix, nodes, chains }) => ({
  matrix,
  chains,
  nodes: nodes.map(({ evidence, ...node }) => ({
    ...node,
    records: evidence.flatMap(({ records }) => records).length,
  })),
});

test('every record is in exactly one node, and chains are connected and never run back in time', async () => {
  let chains = 0;
  let recovered = 0;
  await fc.assert(
    fc.asyncProperty(alerts, async (rows) => {
      const report = await analyseFiles(formatAlertCsv(rows), INVENTORY);
      checkChains(report);
      expect(mapRecordsToNodes(report, rows.length)).toHaveLength(rows.length);
      chains += report.chains.length;
      recovered += report.nodes.filter(({ state }) => state === 'recovered').length;
    }),
    { numRuns: 200 },
  );
  expect(Math.min(chains, recovered)).toBeGreaterThan(20);
});

test('the result does not depend on the order of rows', () =>
  fc.assert(
    fc.asyncProperty(
      alerts.chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length }))),
      async ([rows, shuffled]) => {
        const [header, ...devices] = INVENTORY.trim().split('\n');
        expect(result(await analyseFiles(formatAlertCsv(shuffled), [header, ...devices.reverse()].join('\n')))).toEqual(
          result(await analyseFiles(formatAlertCsv(rows), INVENTORY)),
        );
      },
    ),
    { numRuns: 120 },
  ));

test('nor on cutting a file by time into several, given in any order', () =>
  fc.assert(
    fc.asyncProperty(alerts, minute, minute, async (rows, first, second) => {
      const pieces = [2, 0, 1].map((piece) =>
        rows.filter(([at]) => Number(at >= first) + Number(at >= second) === piece),
      );
      expect(result(await analyseFiles(...pieces.map((piece) => formatAlertCsv(piece)), INVENTORY))).toEqual(
        result(await analyseFiles(formatAlertCsv(rows), INVENTORY)),
      );
    }),
  ));

test('nor on shifting all times by whole weeks', () => {
  function shape(report, shift) {
    const places = new Map(report.nodes.map(({ id }, i) => [id, i]));
    const nodes = report.nodes.map(({ threat, source, target, state, start, end }) => [
      threat,
      source,
      target,
      state,
      Date.parse(start) - shift,
      Date.parse(end) - shift,
    ]);
    return [
      report.matrix,
      nodes,
      report.chains.map(({ score, edges }) => [
        score,
        edges.map(({ from, to, reason }) => [places.get(from), places.get(to), reason]),
      ]),
    ];
  }
  return fc.assert(
    fc.asyncProperty(alerts, fc.integer({ min: -500, max: 500 }), async (rows, weeks) => {
      expect(shape(await analyseFiles(formatAlertCsv(rows, START + weeks * WEEK), INVENTORY), weeks * WEEK)).toEqual(
        shape(await analyseFiles(formatAlertCsv(rows), INVENTORY), 0),
      );
    }),
  );
});

test('the sample plant gives the same result backwards', async () => {
  const [{ text }, inventory] = generateSamplePlant();
  const [header, ...rows] = text.trim().split('\n');
  expect(result(await analyseFiles(`${[header, ...rows.reverse()].join('\n')}\n`, inventory))).toEqual(
    result(await analyseFiles(text, inventory)),
  );
});
