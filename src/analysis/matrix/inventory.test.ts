import { describe, expect, test } from 'vitest';
import { QUERIES } from '../../engine/queries';
import { generateSamplePlant } from '../../sample';
import { formatAlertCsv, analyseFiles, createTestCase, exportReport } from '../../testing/engine';
import {
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listNodeStates,
} from '../../testing/small-plant';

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
