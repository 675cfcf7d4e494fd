import { describe, expect, test } from 'vitest';
import { formatAlertCsv, analyseFiles, listStepLines } from '../testing/engine';
import {
  createAttackRows,
  MINUTES_PER_DAY,
  createNoiseRows,
  PLANT_INVENTORY,
  listRaisedChains,
} from '../testing/small-plant';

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

  test.each([1, 12, 40])('a scan of a device every %i minutes at the same time is a chain of its own', async (pace) => {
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
      ['Port scan', 'SMB exploit'].map((name) => [3 * MINUTES_PER_DAY + (i - 5) * pace, name, '10.0.1.250', target]),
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
    `time,signature,src_ip,src_port,dest_ip,dest_port\n2026-03-02T00:00:00Z,${signature},10.0.0.1,${port},10.0.0.9,51234\n`,
  );
  expect(nodes.map(({ source, target }) => `${source}>${target}`)).toEqual([ends]);
});
