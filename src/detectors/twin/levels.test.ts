import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createGaussian, createRandom } from '../../learn/random';
import { InputError } from '../../model/errors';
import { getCsvColumn, formatCsv, predictAsCsv, trainDetectorInCase } from '../../testing/detectors';
import { createTestCase, toUploads } from '../../testing/engine';
import { writeDetector } from '../file';
import { findAbnormalSpans } from './window';

describe('the edges of trouble', () => {
  const steps = (...parts) => Float32Array.from(parts.flatMap(([length, value]) => Array(length).fill(value)));
  const find = (values) => findAbnormalSpans([values], 8).map(({ from, to }) => [from, to]);

  test('are those of the samples, not of their mean', () => {
    expect(find(steps([50, 0], [30, 1.2], [50, 0]))).toEqual([[50, 80]]);
    expect(find(steps([50, 0], [30, 90], [50, 0], [30, 90], [50, 0]))).toEqual([
      [50, 80],
      [130, 160],
    ]);
  });

  test('a shift that stays in bounds is none', () => expect(find(steps([50, 0], [300, 0.9]))).toEqual([]));

  test('what is left after strong trouble is excused only for a while', () => {
    const spans = find(steps([50, 0], [30, 20], [300, 1.2]));
    expect(spans.at(-1)[1]).toBe(380);
    expect(find(steps([50, 0], [60, 20], [20, 0], [20, 1.4], [50, 0]))).toEqual([[50, 110]]);
  });
});

describe('a twin of a pump, from a record of minutes', async () => {
  /** The casing warms up throughout, and so leaves the range of any short record. */
  function simulateReadings(from, to, change = (_, row) => row) {
    const noise = createGaussian(createRandom(from));
    return formatCsv(
      Array.from({ length: to - from }, (_, i) => {
        const row = {
          casing: 60 + 0.004 * (from + i) + 0.05 * noise(),
          flow: 32 + 0.4 * noise(),
          amps: 5 + 0.2 * noise(),
        };
        return { time: 1_780_000_000 + from + i, ...change(i, row) };
      }),
    );
  }
  const open = await createTestCase(simulateReadings(0, 400, (_, row) => ({ ...row, anomaly: 0, changepoint: 0 })));
  const detector = await trainDetectorInCase(open, ['file1'], { kind: 'twin' });
  async function listFlaggedRows(change?) {
    await open.putGeneratedFile(toUploads([{ name: 'new', text: simulateReadings(400, 1600, change) }])[0]);
    return getCsvColumn(await predictAsCsv(open, 'new'), 1).flatMap((label, row) => (label === 'normal' ? [] : row));
  }

  test('says which tag has not shown its range, and raises nothing as it drifts on', async () => {
    expect(detector.training.notes).toContainEqual(expect.stringContaining('too short to show the range of “casing”,'));
    expect(await listFlaggedRows()).toEqual([]);
  });

  test('takes no label for a tag, even one that is 0 throughout', () =>
    expect(detector.learned.tags.map(({ name }) => name)).toEqual(['casing', 'flow', 'amps']));

  test('finds a lasting shift of twice the noise, from its start to its end', async () => {
    const rows = await listFlaggedRows((i, row) => (i >= 300 && i < 600 ? { ...row, flow: row.flow - 0.8 } : row));
    expect([rows[0], rows.at(-1), rows.length]).toEqual([300, 600, 300].map((near) => expect.closeTo(near, -1.3)));
  });

  test('finds an offset on the tag that wanders', async () => {
    const [first] = await listFlaggedRows((i, row) => (i >= 500 ? { ...row, casing: row.casing - 2 } : row));
    expect(first).toBeCloseTo(500, -1);
  });

  test('is never written if it could not be read', async () => {
    const broken = { ...detector, learned: { ...detector.learned, step: NaN } };
    await expect(writeDetector(broken)).rejects.toThrow('could not be opened again');
  });
});

test('any table gives a twin that runs, or a reason', async () => {
  const SHAPES = [
    () => 0,
    () => 50,
    (i) => 20 + 30 * (1 - Math.exp(-i / 30)),
    (i) => (i < 150 ? 0 : 50),
    (i) => (i === 3 ? 1 : 0),
    (i) => 1e30 * Math.sin(i),
    (i) => 1e-30 * Math.sin(i),
    (i) => (i % 7 ? i : ''),
  ];
  const shape = fc.constantFrom(...SHAPES);
  const check = async (...shapes) => {
    const rows = Array.from({ length: 300 }, (_, Time) => ({
      Time,
      ...Object.fromEntries(['SP', 'Q1', 'T1', 'T2'].map((name, i) => [name, shapes[i](Time)])),
    }));
    const open = await createTestCase({ text: formatCsv(rows), options: { holds: 'telemetry' } });
    try {
      await trainDetectorInCase(open, ['file1'], { kind: 'twin' });
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      expect(error.message).toMatch(/^it has/);
      return;
    }
    expect(getCsvColumn(await predictAsCsv(open, 'file1'), 2).filter((score) => !(score >= 0 && score <= 1))).toEqual(
      [],
    );
  };
  // The example is a step test: the input never moves.
  const examples = [[SHAPES[0], SHAPES[1], SHAPES[2], SHAPES[2]]];
  await fc.assert(fc.asyncProperty(shape, shape, shape, shape, check), {
    seed: 1,
    numRuns: 15,
    examples,
  });
}, 60_000);
