import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { queryPredictionExplanation } from '../engine/detection/queries';
import { toTelemetryTable } from '../engine/detection/pairs';
import { computeClassifierMetrics } from '../learn/metrics';
import { createRandom } from '../learn/random';
import { getCsvColumn, formatCsv, predictAsCsv, trainDetectorInCase } from '../testing/detectors';
import { createTestCase } from '../testing/engine';
import { listDeservedReactions } from './drl-gan/rewards';
import { readDetector, writeDetector } from './file';
import { FeatureReader } from './inputs/features';
import { findPredecessorRows, buildSequenceWindows } from './sequence/windows';

const formatMinute = (minutes) => new Date(Date.UTC(2026, 2, 2) + 60_000 * minutes).toISOString();
const loadInputs = async (text) => ({
  table: toTelemetryTable((await createTestCase({ text, options: { holds: 'telemetry' } })).snapshot.sources[0]),
  others: [],
});

// The clock stands still, so that a small budget plans little work and a busy machine cannot cut it short.
beforeAll(() => vi.setSystemTime(Date.now()));
afterAll(() => vi.useRealTimers());

test('a window holds its own pair’s past, and nothing from outside its split', async () => {
  const inputs = await loadInputs(
    formatCsv([...'abaabaa'].map((src, i) => ({ time: formatMinute(i), src, dst: 'plc', x: i }))),
  );
  const { records, rows } = buildSequenceWindows(
    findPredecessorRows(inputs, Uint32Array.of(2, 3, 4, 5, 6)),
    Uint32Array.of(5),
  );
  expect(Array.from(rows, (place) => records[place] ?? '-').join('')).toBe('-----235');
});

test('function codes and payloads become features', async () => {
  const reader = new FeatureReader(
    await loadInputs('protocol,function,payload\nmodbus,16,0x00ff\ndnp3,13,00:01:02:f0\niec104,45,1234\n'),
  );
  const { values, texts } = reader.read({ type: 'operation', column: 'function', protocol: 'protocol' });
  expect(Array.from(values, (value) => texts[value])).toEqual(['write', 'restart', 'write']);
  expect([...reader.read({ type: 'grams', column: 'payload', size: 1, bucket: 0 }).values]).toEqual([0.5, 0.75, 0]);
});

test('sequence finds an attack that only the order of records shows', async () => {
  const random = createRandom(1);
  const lastCodes = [3, 3];
  // A write is an attack when its sender's last record was a diagnosis.
  const rows = Array.from({ length: 2000 }, (_, i) => {
    const src = Math.round(random());
    const code = [3, 8, 16][Math.floor(3 * random())];
    const label = code === 16 && lastCodes[src] === 8 ? 'injection' : 'normal';
    lastCodes[src] = code;
    return { time: formatMinute(i), src: `hmi${src}`, dst: 'plc', function_code: code, size: random(), label };
  });
  const open = await createTestCase(formatCsv(rows));
  const detector = await trainDetectorInCase(open, ['file1'], { kind: 'sequence', budget: 5 });
  expect(computeClassifierMetrics(detector.confusion).macroF1).toBeGreaterThan(0.95);
  expect(await readDetector(await writeDetector(detector))).toEqual(detector);
  const record = rows.findLastIndex(({ label }) => label === 'injection') + 1;
  const { label, attention, reasons } = await queryPredictionExplanation(open.snapshot, 'model', 'file1', record);
  expect([label, attention.at(-1).record, reasons[0].feature]).toEqual([
    'injection',
    record,
    expect.stringContaining('function_code'),
  ]);
});

test('drl-gan fills out a rare class, and reacts by harm', async () => {
  const random = createRandom(2);
  const rows = Array.from({ length: 1500 }, (_, i) => {
    let label = i % 4 === 0 ? 'port scan' : 'normal';
    if (i % 25 === 0) label = 'flood';
    return {
      bytes: random() + 3 * (label === 'flood'),
      ports: random() + 2 * (label === 'port scan'),
      proto: i % 3 ? 'tcp' : 'udp',
      label,
    };
  });
  const open = await createTestCase(formatCsv(rows));
  const detector = await trainDetectorInCase(open, ['file1'], { kind: 'drl-gan', variant: 'gan', budget: 6 });
  expect(detector.learned.findings.comparisons.map(({ label }) => label)).toContain('flood');
  expect(await readDetector(await writeDetector(detector))).toEqual(detector);
  const csv = await predictAsCsv(open, 'file1');
  expect([0, 1, 4].map((row) => [getCsvColumn(csv, 1)[row], getCsvColumn(csv, 7)[row]])).toEqual([
    ['flood', 'critical'],
    ['normal', ''],
    ['port scan', 'medium'],
  ]);
  expect(listDeservedReactions(['normal', 'something new'])).toEqual([0, 2]);
});
