import { csvFormatRows, csvParseRows } from 'd3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generateSamplePlant } from '../sample';
import { formatAlertCsv, analyseFiles, listStepLines } from '../testing/engine';

const DAY = 86_400_000;
const SAMPLE_START = Date.UTC(2026, 4, 4);
const raisedSteps = (report) =>
  report.chains.flatMap(({ score }, rank) => (score >= 0.5 ? [listStepLines(report, rank)] : []));

/** Alerts of another network, with signatures of their own, before, during and after the sample's days. */
const stranger = fc.constantFrom('172.20.0.1', '172.20.0.2', '172.20.7.3', 'far', 'away', '100.1.2.3');
const unrelatedAlerts = fc.array(
  fc.tuple(
    fc.oneof(fc.integer({ min: -20_000, max: 40_000 }), fc.integer({ min: 5280, max: 5420 })),
    fc.constantFrom(
      'Web shell upload',
      'Ransomware note',
      'Telnet brute force',
      'Emotet check-in',
      'Rule 7',
      'Disk full',
    ),
    fc.oneof(fc.constant(''), stranger),
    stranger,
    fc.constantFrom('low', 'critical'),
  ),
  { minLength: 1, maxLength: 400, size: 'max' },
);

test('alerts that share no entity or signature with a chain leave it raised, with the same steps', async () => {
  const alone = new Map();
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 3 }), unrelatedAlerts, async (seed, rows) => {
      if (!alone.has(seed)) alone.set(seed, raisedSteps(await analyseFiles(...generateSamplePlant(seed))));
      expect(alone.get(seed)).toHaveLength(1);
      expect(
        raisedSteps(await analyseFiles(...generateSamplePlant(seed), formatAlertCsv(rows, SAMPLE_START))),
      ).toContainEqual(alone.get(seed)[0]);
    }),
    { seed: 3, numRuns: 12, endOnFailure: true },
  );
});

test('a longer capture at the same rate of noise loses no chain and no hop', () => {
  /** Five more days of the same plant, with other random noise and no attack, moved by whole periods. */
  function moreDays(seed, period) {
    const [header, ...rows] = csvParseRows(generateSamplePlant(100 * seed + period, false)[0].text);
    return csvFormatRows([
      header,
      ...rows.map(([time, ...rest]) => [new Date(Date.parse(time) + 5 * period * DAY).toISOString(), ...rest]),
    ]);
  }
  return fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 50 }),
      fc.nat(3),
      fc.integer({ min: 1, max: 3 }),
      async (seed, before, after) => {
        const periods = Array.from({ length: before + after + 1 }, (_, i) => i - before).filter(Boolean);
        const [short] = raisedSteps(await analyseFiles(...generateSamplePlant(seed)));
        const [long] = raisedSteps(
          await analyseFiles(...generateSamplePlant(seed), ...periods.map((period) => moreDays(seed, period))),
        );
        const hops = (steps) =>
          steps.filter((step) => / \S+>\S+ recovered$/.test(step)).map((step) => step.split(' ').at(-2));
        expect(hops(long)).toEqual(expect.arrayContaining(hops(short)));
        expect(long).toEqual(
          expect.arrayContaining(['Credential dumping from LSASS >desk-17', 'S7 CPU stop eng-02>pasteur-plc-02']),
        );
      },
    ),
    { seed: 3, numRuns: 6 },
  );
});
