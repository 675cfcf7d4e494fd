import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { queryTelemetrySurvey, queryPredictionExplanation } from '../engine/detection/queries';
import { toTelemetryTable } from '../engine/detection/pairs';
import { SAMPLES } from '../engine/sources/samples';
import { computeClassifierMetrics } from '../learn/metrics';
import { createRandom } from '../learn/random';
import { hasModelShape, modelSchema } from '../learn/schema';
import { getCsvColumn, formatCsv, predictAsCsv, trainDetectorInCase } from '../testing/detectors';
import { createTestCase, corpus, exportReport, listStepLines, toUploads } from '../testing/engine';
import { generateBlobs } from '../testing/learn';
import { FAMILY_IDS, listGridCandidates } from './automl/families';
import { fitCandidate, runTrial } from './automl/trial';
import { readDetector, writeDetector } from './file';
import { RecentTraffic } from './inputs/recent-traffic';

const START = Date.UTC(2026, 2, 2);
const formatSecond = (seconds) => new Date(START + 1000 * seconds).toISOString();
const UNLIMITED = { seed: 1, until: Infinity };

/** Synthetic flows in which an attack is large and slow. */
function generateFlows(count, seed, extra = () => ({})) {
  const random = createRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const isAttack = random() < 0.3;
    const [bytes, seconds] = [900, 9].map((scale) => Math.round(scale * (random() + 0.8 * isAttack) * 100) / 100);
    const ends = { src: `10.0.0.${1 + Math.floor(5 * random())}`, dst: '10.0.1.1' };
    return {
      time: formatSecond(i),
      ...ends,
      bytes,
      seconds,
      ...extra(isAttack, i, random),
      label: isAttack ? 'flood' : 'normal',
    };
  });
}

test.each(FAMILY_IDS)('%s learns three clear classes, and gives a model that may be stored', async (family) => {
  const candidate = listGridCandidates(family)[0];
  const { confusion } = await runTrial(candidate, generateBlobs(600, 1), generateBlobs(300, 2), UNLIMITED);
  expect(computeClassifierMetrics(confusion).accuracy).toBeGreaterThan(0.95);
  const { model } = await fitCandidate(candidate, generateBlobs(90, 1), UNLIMITED);
  expect(hasModelShape(modelSchema.parse(model), [0, 0, 0, 3], 3)).toBe(true);
});

describe('honest evaluation', () => {
  test('shuffled labels score at chance, also where rows repeat', async () => {
    const random = createRandom(5);
    const rows = Array.from({ length: 500 }, () => ({
      a: random(),
      b: random(),
      c: random(),
      label: random() < 0.5 ? 'normal' : 'dos',
    }));
    const { confusion, learned } = await trainDetectorInCase(
      await createTestCase(formatCsv([...rows, ...rows, ...rows])),
      ['file1'],
      // These learn rows by heart, so they would gain most from a copy on both sides of a split.
      { families: ['forest', 'neighbours', 'leaf-wise'] },
    );
    expect(Math.abs(computeClassifierMetrics(confusion).accuracy - 0.5)).toBeLessThan(0.15);
    expect(learned.findings.leaderboard[0].macroF1).toBeLessThan(0.6);
  });

  test('ids, addresses, clocks and other labels are no features, and a giveaway is named', async () => {
    const extra = (isAttack, i, random) => ({
      flow_id: Math.floor(1e6 * random()),
      uptime: 50 + i,
      peer: `10.9.0.${i % 7}`,
      src_port: 40_000 + (i % 90),
      ended: formatSecond(i + 1),
      verdict: isAttack ? 'bad' : 'fine',
      attack_cat: i % 2 ? 'a' : 'b',
      entropy: isAttack + random() / 2,
      protocol: i % 3 ? 'tcp' : 'udp',
    });
    const { columns } = queryTelemetrySurvey(
      (await createTestCase(formatCsv(generateFlows(300, 1, extra).map((row) => ({ label: row.label, ...row })))))
        .snapshot,
      'file1',
    );
    const listNames = (test) => columns.filter(test).map(({ name }) => name);
    expect(listNames(({ use }) => use === 'number' || use === 'category')).toEqual([
      'bytes',
      'seconds',
      'entropy',
      'protocol',
    ]);
    expect(listNames(({ giveaway }) => giveaway)).toEqual(['verdict', 'entropy']);
  });

  test('counts over the last seconds match their definition', async () => {
    const records = fc.array(fc.record({ at: fc.nat(30), src: fc.nat(3), dst: fc.nat(3) }), {
      minLength: 2,
      maxLength: 40,
    });
    await fc.assert(
      fc.asyncProperty(records, async (rows) => {
        const text = formatCsv(
          rows.map(({ at, src, dst }) => ({ time: formatSecond(at), src: `h${src}`, dst: `h${dst}`, x: 1 })),
        );
        const context = new RecentTraffic({
          table: toTelemetryTable(
            (await createTestCase({ text, options: { holds: 'telemetry' } })).snapshot.sources[0],
          ),
        });
        const recent = (row) => rows.filter(({ at, src }) => src === row.src && at <= row.at && at >= row.at - 5);
        expect([...context.countRecords(5, 'source')]).toEqual(rows.map((row) => recent(row).length));
        expect([...context.countDistinct(5, 'source', 'target')]).toEqual(
          rows.map((row) => new Set(recent(row).map(({ dst }) => dst)).size),
        );
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});

describe('a trained detector', async () => {
  const fresh = generateFlows(200, 2);
  const open = await createTestCase(formatCsv(generateFlows(400, 1)), formatCsv(fresh));
  const detector = await trainDetectorInCase(open, ['file1'], { budget: 60 });
  const expected = getCsvColumn(await predictAsCsv(open, 'file2'), 1);
  async function predictText(text) {
    await open.putGeneratedFile(toUploads([{ name: 'new', text, options: { holds: 'telemetry' } }])[0]);
    return predictAsCsv(open, 'new');
  }

  test('has tried every family, and finds new attacks', () => {
    expect(detector.learned.findings.leaderboard).toHaveLength(14);
    expect(expected.filter((label, i) => label === fresh[i].label).length).toBeGreaterThan(185);
  });

  test('is the same for the same seed', async () => {
    const again = await trainDetectorInCase(await createTestCase(formatCsv(generateFlows(400, 1))), ['file1'], {
      budget: 60,
    });
    expect([detector.training.wasCut, again.training.wasCut, again.learned.model]).toEqual([
      false,
      false,
      detector.learned.model,
    ]);
  });

  test('ignores labels, and the order and case of columns', async () => {
    const changed = fresh.map(({ time, src, dst, bytes, seconds }) => ({
      Seconds: seconds,
      BYTES: bytes,
      dst,
      src,
      time,
      label: 'normal',
    }));
    expect(getCsvColumn(await predictText(formatCsv(changed)), 1)).toEqual(expected);
  });

  test('gives a line for a record that cannot be read, and names a missing column', async () => {
    const csv = await predictText(
      formatCsv(fresh.slice(0, 40)).replace(`\n${formatSecond(1)},`, `\n${formatSecond(1)},x,y,`),
    );
    expect([getCsvColumn(csv, 0).length, getCsvColumn(csv, 0)[1], getCsvColumn(csv, 1)[1]]).toEqual([40, '2', '']);
    await expect(predictText(formatCsv(fresh.map(({ bytes: _, ...row }) => row)))).rejects.toThrow(
      'it has no column “bytes”',
    );
  });

  test('says why it fired', async () => {
    const { label, reasons } = await queryPredictionExplanation(
      open.snapshot,
      'model',
      'file2',
      expected.indexOf('flood') + 1,
    );
    expect([label, ['bytes', 'seconds'].includes(reasons[0].feature), reasons[0].share > 0]).toEqual([
      'flood',
      true,
      true,
    ]);
  });

  test('survives its file', async () => expect(await readDetector(await writeDetector(detector))).toEqual(detector));
});

test('a damaged, looping or newer detector is refused', async () => {
  const { text } = SAMPLES.plant.files().find(({ name }) => name === 'sample-detector');
  await expect(createTestCase(text.slice(0, 5000))).rejects.toThrow('damaged or cut off');
  await expect(createTestCase(text.replace('"version":1', '"version":99'))).rejects.toThrow('newer Greychain');
  await expect(createTestCase(text.replace('"kind":"automl"', '"kind":"toString"'))).rejects.toThrow(
    'damaged detector (learned: kind',
  );
  const detector = await readDetector(new Blob([text]));
  detector.learned.model.trees[0].child[0] = 0;
  await expect(writeDetector(detector)).rejects.toThrow('do not fit together');
});

test('labels that are formulas stay text', async () => {
  const open = await createTestCase(formatCsv(generateFlows(100, 1)).replaceAll('flood', '=cmd|calc'));
  await trainDetectorInCase(open, ['file1'], { families: ['tree'] });
  const csv = await predictAsCsv(open, 'file1');
  expect(csv).toContain('=cmd|calc');
  expect(csv).not.toMatch(/(^|,)"?=/m);
});

test('tables are joined on device and time, through the inventory’s names', async () => {
  const random = createRandom(1);
  const states = Array.from({ length: 400 }, (_, i) => ({ at: 20 * i, host: i % 2, isBusy: random() < 0.4 }));
  const logs = states.map(({ at, host, isBusy }) => ({
    time: formatSecond(at),
    host: `plc${host}`,
    cpu: 50 * isBusy + 40 * random(),
    fan: random(),
  }));
  const traffic = states.map(({ at, host, isBusy }) => ({
    time: formatSecond(at + 5),
    dst: `10.0.0.${host + 1}`,
    bytes: random(),
    label: isBusy ? 'miner' : 'normal',
  }));
  const open = await createTestCase(formatCsv(traffic), formatCsv(logs), 'name,ip\nplc0,10.0.0.1\nplc1,10.0.0.2\n');
  const { confusion, features } = await trainDetectorInCase(open, ['file1', 'file2'], { families: ['forest'] });
  expect(features).toContainEqual({ type: 'number', column: 'cpu', of: 'target' });
  expect(computeClassifierMetrics(confusion).accuracy).toBeGreaterThan(0.95);
  await open.remove('file2');
  await expect(predictAsCsv(open, 'file1')).rejects.toThrow('needs a second table');
});

describe('in the sample plant', () => {
  const files = SAMPLES.plant.files();
  const findRecoveredHop = (report) =>
    report.nodes.find(({ state, source }) => state === 'recovered' && source === 'jump');

  test('telemetry supports the recovered hop, and the detector’s alerts then replace it', async () => {
    const open = await createTestCase(...files);
    expect(findRecoveredHop(await exportReport(open))).toMatchObject({
      evidence: [],
      hypothesis: { support: [{ flagged: [{ label: 'Lateral movement', count: 3 }] }] },
    });
    await open.add(toUploads([await predictAsCsv(open, 'sample-flows.csv', false, 'sample-detector')]));
    const report = await exportReport(open);
    expect(listStepLines(report)).toContain('Lateral movement (detector) jump>eng-02');
    expect(findRecoveredHop(report)).toBeUndefined();
  });

  test('telemetry that shows nothing says so', async () => {
    const quiet = files.map((file) =>
      file.name === 'sample-flows.csv'
        ? {
            ...file,
            text: file.text.replace(/(10\.40\.2\.11,10\.40\.3\.13),smb.*/g, '$1,rdp,800,400000,6000000,11000'),
          }
        : file,
    );
    expect(findRecoveredHop(await exportReport(await createTestCase(...quiet))).reasons[1]).toMatch(
      /^Telemetry shows nothing/,
    );
  });

  test('a detector’s rows of the matrix are Algorithm 1 on its means', async () => {
    const { analysis, sources } = (await createTestCase(...files)).snapshot;
    const { threats, devices, normal } = sources.find(({ detector }) => detector).detector.threatModel.profiles;
    const { columns, distances } = analysis.matrix;
    const row = analysis.threats.findIndex(({ name }) => name === 'Beacon (detector)') * columns.length;
    const getDistance = (name) => distances[row + columns.findIndex((other) => other.name === name)];
    const { means } = threats.find(({ label }) => label === 'Beacon');
    const measureDistance = (usual) => means.reduce((sum, mean, k) => sum + Math.abs(mean - usual[k]), 0);
    // The file server is the only one of its type, and no flow goes to the VPN gateway.
    expect(getDistance('files') / getDistance('portal')).toBeCloseTo(
      measureDistance(devices.find(({ device }) => device === '10.40.1.41').means) / measureDistance(normal),
      3,
    );
  });
});

describe.skipIf(!corpus)('public data trains as it is', () => {
  const load = (name) => createTestCase({ text: readFileSync(`${corpus}/data/telemetry/${name}`) });

  test('the gas pipeline', async () => {
    // The clock stands still, so that a busy machine cannot cut the small budget short.
    vi.setSystemTime(Date.now());
    onTestFinished(() => void vi.useRealTimers());
    const settings = { budget: 6, families: ['forest'] };
    const { classes, confusion } = await trainDetectorInCase(
      await load('gas-pipeline-2014.arff.gz'),
      ['file1'],
      settings,
    );
    expect(classes.join('')).toBe('01234567');
    expect(computeClassifierMetrics(confusion).accuracy).toBeGreaterThan(0.9);
  });

  test('X-IIoTID, whose leaks are caught', async () => {
    const open = await load('x-iiotid-sample.csv.gz');
    const { training } = await trainDetectorInCase(open, ['file1'], { budget: 1, families: ['tree'] });
    for (const leak of ['Scr_IP', 'class2', 'class3'])
      expect(training.notes.join()).toContain(`“${leak}” gives the label away`);
    const offered = queryTelemetrySurvey(open.snapshot, 'file1').columns.filter(({ use }) =>
      ['number', 'category'].includes(use),
    );
    expect(offered.length).toBeGreaterThan(30);
    expect(offered.filter(({ name }) => /_IP|class|Date|Timestamp/.test(name))).toEqual([]);
  });
});

test('a last feature that looks like a label is still read in a file that has none', async () => {
  const rows = Array.from({ length: 200 }, (_, i) => ({
    a: i % 7,
    b: i % 11,
    c: i % 13,
    status: i % 5,
    label: i % 5 > 2 ? 'dos' : 'normal',
  }));
  const open = await createTestCase(formatCsv(rows), formatCsv(rows.map(({ label: _, ...row }) => row)));
  await trainDetectorInCase(open, ['file1'], { families: ['tree'] });
  expect(getCsvColumn(await predictAsCsv(open, 'file2'), 1)).toEqual(rows.map(({ label }) => label));
});
