import { describe, expect, test } from 'vitest';
import { formatAlertCsv, analyseFiles, listStepLines } from '../../testing/engine';
import {
  createAttackRows,
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listRaisedChains,
} from '../../testing/small-plant';

describe('hops', () => {
  test('none is drawn where an alert shows it, however habitual', async () => {
    const routine = repeatEveryMinutes(200, 5, 'RDP logon', 'desk', 'jump', 'low');
    const steps = createAttackRows(3 * MINUTES_PER_DAY, 9).with(3, [
      3 * MINUTES_PER_DAY + 27,
      'RDP logon',
      'desk',
      'jump',
      'low',
    ]);
    const found = listStepLines(
      await analyseFiles(formatAlertCsv([...createNoiseRows(5), ...routine, ...steps]), PLANT_INVENTORY),
    );
    expect(found).toContain('RDP logon desk>jump');
    expect(found.filter((step) => step.endsWith('recovered'))).toEqual([]);
  });

  test('none leads into an attacker’s own machine', async () => {
    const sweep = (source, start, name) =>
      Array.from({ length: 30 }, (_, i) => [start + i / 10, name, source, `10.0.1.${i + 1}`]);
    const rows = [
      sweep('10.0.254.1', 0, 'Port scan'),
      sweep('10.0.254.1', 9, 'SMB exploit'),
      sweep('10.0.254.2', 14, 'Port scan'),
      [[18, 'Executable file download', '10.0.254.2', '10.0.1.3']],
      sweep('10.0.254.2', 20, 'SSH brute force'),
    ];
    const report = await analyseFiles(formatAlertCsv(rows.flat()));
    expect(listRaisedChains(report).length).toBeGreaterThan(0);
    expect(report.nodes.filter(({ state }) => state === 'recovered')).toEqual([]);
  });
});
