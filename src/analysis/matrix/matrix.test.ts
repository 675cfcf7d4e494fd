import * as tf from '@tensorflow/tfjs';
import { describe, expect, test } from 'vitest';
import { runAtOnce } from '../../model/task';
import { resizeMatrix } from '../../table/matrices';
import { formatAlertCsv, analyseFiles, createTestCase, exportReport, tools } from '../../testing/engine';
import example from '../../testing/gra-example.json';
import { toGraInput } from '../../testing/gra';
import { computeGrades } from './gra';

function expectClose(actual, expected) {
  expect(actual).toHaveLength(expected.flat().length);
  expected.flat().forEach((value, i) => expect(Math.abs(actual[i] - value)).toBeLessThan(1e-5));
}

test('the worked example is matched on wasm, with either reference', async () => {
  const overall = await tools.grade(toGraInput(example, 'overall'));
  expect(overall.backend).toBe('wasm');
  expectClose(overall.distances, example.distances);
  expectClose(overall.normalised, example.normalised);
  expectClose(overall.grades, example.gradesOverallReference);
  expectClose((await tools.grade(toGraInput(example, 'device'))).grades, example.gradesPerDeviceReference);
});

test('tiles add up to the whole', async () => {
  const threats = 3;
  const devices = 70_000;
  const features = 40;
  const [A, E] = [threats, devices].map((rows) =>
    Float32Array.from({ length: rows * features }, (_, i) => ((i * 7919) % 101) / 101),
  );
  const { distances } = await tools.grade({ threats, devices, features, A, E, rho: 0.5, reference: 'overall' });
  for (const [i, j] of [
    [0, 0],
    [1, 52_428],
    [1, 52_429],
    [2, 69_999],
  ]) {
    const terms = Array.from({ length: features }, (_, k) => Math.abs(A[i * features + k] - E[j * features + k]));
    expect(distances[i * devices + j]).toBeCloseTo(
      terms.reduce((a, b) => a + b),
      4,
    );
  }
});

test.each(['overall', 'device'])('the padding for WebGL changes no grade, with the reference %s', async (reference) => {
  const fill = (length, step) => Float32Array.from({ length }, (_, i) => 0.1 + ((i * step) % 101) / 101);
  const shape = { threats: 65, devices: 7, features: 3 };
  const input = {
    ...shape,
    A: fill(65 * 3, 7919),
    E: fill(7 * 3, 613),
    novelty: fill(65 * 7, 53),
    exposure: fill(65 * 7, 37),
    rho: 0.5,
    reference,
  };
  const { neutralGrade, distances, normalised, grades } = await tools.grade(input);

  const size = { threats: 512, devices: 2048 };
  const [neutral, ...cells] = tf.tidy(() => runAtOnce(computeGrades(input, size)).map((tensor) => tensor.dataSync()));
  expectClose(neutral, [neutralGrade]);
  for (const [i, plain] of [distances, normalised, grades].entries())
    expectClose(resizeMatrix(cells[i], size.devices, shape.threats, shape.devices), [...plain]);
});

test('a flat matrix does not divide by zero', async () => {
  const { grades } = await tools.grade(toGraInput({ rho: 0.5, attacks: [[1], [1]], devices: [[1], [1]] }, 'overall'));
  expect([...grades]).toEqual([1, 1, 1, 1]);
});

describe('from alerts and an inventory', () => {
  const computeLevels = async (signature, inventory) => {
    const { matrix } = await analyseFiles(
      formatAlertCsv([[0, signature, '', 'a']]),
      `name,type,os,ports,cves\n${inventory.join('\n')}\n`,
    );
    return matrix.levels[0];
  };

  test('exposure scales the cell, and a missing fact is never Low', async () => {
    const devices = ['a,,Windows 7,,CVE-2017-0144', 'b,,Debian,,', 'c,,Windows 11,80,', 'd,,,,'];
    expect(await computeLevels('SMB exploit CVE-2017-0144', devices)).toEqual([
      'High',
      'Low',
      'Low',
      expect.not.stringMatching('Low'),
    ]);
    expect(await computeLevels('S7 CPU stop', ['a,PLC,,,', 'b,Workstation,,,', 'c,HMI,,,'])).toEqual([
      'High',
      'Low',
      expect.any(String),
    ]);
  });

  test('row scaling does not erase a row’s size', async () => {
    expect(await computeLevels('SMB worm CVE-2017-0144', ['a,,,,CVE-2017-0144', 'b,,,,CVE-2017-0144'])).toEqual([
      'High',
      'High',
    ]);
    expect(await computeLevels('S7 CPU stop', ['a,Workstation,,,', 'b,Server,,,'])).toEqual(['Low', 'Low']);
  });
});

test('from alerts alone, a threat is Low where it is the device’s habit', async () => {
  const habit = Array.from({ length: 40 }, (_, i) => [100 * i, 'Odd packet', '', 'a']);
  const { matrix } = await analyseFiles(
    formatAlertCsv([...habit, ...[...'bcdef'].map((host) => [5, 'Other', '', host])]),
  );
  expect(matrix.levels[matrix.threats.indexOf('Odd packet')].slice(0, 2)).toEqual(['Low', 'Medium']);
});

describe('among devices of one type', () => {
  const cameras = Array.from({ length: 20 }, (_, i) => `camera${i}`);
  const printers = Array.from({ length: 20 }, (_, i) => `printer${i}`);
  const inventory = [
    'name,type',
    ...cameras.map((name) => `${name},Camera`),
    ...printers.map((name) => `${name},Printer`),
  ];
  async function computeLastLevels(rows) {
    const { matrix } = await analyseFiles(formatAlertCsv(rows), inventory.join('\n'));
    return ['camera19', 'printer19'].map((name) => matrix.levels[0][matrix.devices.indexOf(name)]);
  }

  test('a threat that the others show now and then is Low on the last one too', async () => {
    const rows = cameras.slice(0, -1).map((name, i) => [400 * i, 'Odd packet', '', name]);
    expect(await computeLastLevels(rows)).toEqual(['Low', expect.not.stringMatching('Low')]);
  });

  test.each([
    ['comes on the others at once', (name, i) => [i, 'Odd packet', '', name]],
    ['one device sweeps over the others', (name, i) => [4 * i, 'Odd packet', 'printer0', name]],
    ['is never normal', (name, i) => [400 * i, 'Cobalt Strike beacon', '', name]],
  ])('a threat that %s is no habit', async (_, createRow) => {
    expect(await computeLastLevels(cameras.slice(0, -1).map(createRow))).not.toContain('Low');
  });
});

test('a command that a few of hundreds of controllers have seen is still High on the others', async () => {
  const plcs = Array.from({ length: 500 }, (_, i) => `plc${i}`);
  const desks = Array.from({ length: 500 }, (_, i) => `desk${i}`);
  const inventory = ['name,type', ...plcs.map((name) => `${name},PLC`), ...desks.map((name) => `${name},Workstation`)];
  const rows = plcs.slice(0, 10).map((name, i) => [400 * i, 'S7 CPU stop', desks[i], name]);
  const { matrix } = await analyseFiles(formatAlertCsv(rows), inventory.join('\n'));
  expect(matrix.levels[0][matrix.devices.indexOf('plc499')]).toBe('High');
});

test('a smaller ρ gives more contrast, and leaves the levels alone', async () => {
  const open = await createTestCase(formatAlertCsv([[0, 'S7 CPU stop', '', 'a']]), 'name,type\na,PLC\nb,Workstation\n');
  const before = (await exportReport(open)).matrix;
  await open.change({ settings: { rho: 0.1, reference: 'overall' } });
  const after = (await exportReport(open)).matrix;
  expect([before.grades, after.grades]).toEqual([[[1, 0.3333]], [[1, 0.0909]]]);
  expect(after.levels).toEqual(before.levels);
});

test('a supplied matrix may be partial, by type, or turned round', async () => {
  const files = [formatAlertCsv([[0, 'Odd', '', 'a']]), 'name,type\na,PLC\nb,PLC\nc,HMI\n'];
  expect((await analyseFiles(...files, 'threat,b,PLC\nodd,High,Low\n')).matrix.levels).toEqual([
    ['Low', 'High', 'Medium'],
  ]);
  expect((await analyseFiles(...files, 'device,Odd\nc,High\n')).matrix.levels).toEqual([['Medium', 'Medium', 'High']]);
});
