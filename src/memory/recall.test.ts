import { expect, onTestFinished, test } from 'vitest';
import { learnCase, writeMemory } from '../engine/memory';
import { QUERIES } from '../engine/queries';
import { warmUpMemory } from '../engine/runtime/warm-up';
import { LIMITS } from '../model/limits';
import { noCheckpoint } from '../model/task';
import { generateSamplePlant } from '../sample';
import { formatAlertCsv, analyseFiles, createTestCase, formatNodeLine, exportReport } from '../testing/engine';
import { feedDays, formatDay, listDaysUpTo } from '../testing/feed-days';
import { exportMemoryText } from '../testing/memory';
import {
  createAttackRows,
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listRaisedChains,
  listNodeStates,
} from '../testing/small-plant';
import { queryInboxRows, recordCommand, recordVerdict } from '../testing/triage';

const createNightlyRows = (days) => repeatEveryMinutes(MINUTES_PER_DAY, days, 'Encoded PowerShell', '', 'desk2');

test('a day with the memory is greyed as it would be with the earlier files in the case', async () => {
  const rows = [
    ...createNoiseRows(6),
    ...createNightlyRows(6),
    [5 * MINUTES_PER_DAY + 600, 'Credential dumping', '', 'dc'],
  ];
  const { reports, last } = await feedDays(rows, listDaysUpTo(5));
  const whole = await analyseFiles(formatAlertCsv(rows), PLANT_INVENTORY);
  expect(last.nodes.map(formatNodeLine)).toEqual(whole.nodes.slice(-last.nodes.length).map(formatNodeLine));
  expect(listNodeStates(reports[0], 'Encoded PowerShell')).toEqual(['observed']);
  expect(listNodeStates(last, 'Encoded PowerShell')).toEqual(['greyed']);
  expect([reports[0].warnings.length, last.warnings.length]).toEqual([1, 0]);
});

test('a campaign of one step a day, fed one day at a time, ends as one chain', async () => {
  const steps = createAttackRows(5 * MINUTES_PER_DAY + 600, MINUTES_PER_DAY);
  const { reports, last } = await feedDays([...createNoiseRows(12), ...steps], listDaysUpTo(11));
  const [chain, ...others] = listRaisedChains(last);
  expect(others).toEqual([]);
  expect(chain.nodes.map((id) => last.nodes.find((node) => node.id === id).threat)).toEqual(['S7 CPU stop']);
  expect(chain.earlier.map(({ threat }) => threat)).toEqual(steps.slice(0, -1).map(([, threat]) => threat));
  expect(chain.account).toContain('It continues 6 steps of earlier cases');
  steps.forEach(([, threat], i) => expect(listNodeStates(reports[5 + i], threat)).toEqual(['observed']));
});

test('an attack that comes every day is not learned as normal', async () => {
  const days = [5, 6, 7, 8, 9, 10, 11];
  const { reports } = await feedDays(
    [...createNoiseRows(12), ...days.flatMap((day) => createAttackRows(day * MINUTES_PER_DAY + 600, 9))],
    listDaysUpTo(11),
  );
  for (const day of days) {
    expect(
      reports[day].nodes.filter(({ threat, state }) => state === 'greyed' && threat !== 'TCP retransmission'),
    ).toEqual([]);
    expect(listRaisedChains(reports[day]).flatMap(({ nodes }) => nodes).length).toBeGreaterThanOrEqual(7);
  }
});

test('a chain of an earlier day is not raised again by a quiet one', async () => {
  const { reports } = await feedDays(
    [...createNoiseRows(7), ...createAttackRows(5 * MINUTES_PER_DAY + 600, 9)],
    listDaysUpTo(6),
  );
  expect(reports.map((report) => listRaisedChains(report).length)).toEqual([0, 0, 0, 0, 0, 1, 0]);
});

test('a file that is added again is not its own history', async () => {
  const { reports } = await feedDays(
    [...createNoiseRows(6), ...createAttackRows(5 * MINUTES_PER_DAY + 600, 9)],
    [...listDaysUpTo(5), 5, 5],
  );
  const [once, , thrice] = reports.slice(-3);
  expect(thrice.nodes).toEqual(once.nodes);
  expect(thrice.chains).toEqual(once.chains);
});

test('a confirmed attack’s file that is added again changes no byte of the memory', async () => {
  const alerts = formatAlertCsv([...createNoiseRows(1), ...createAttackRows(600, 9)]);
  const open = await createTestCase(alerts, PLANT_INVENTORY);
  await recordVerdict(open, 'true-positive', { items: [queryInboxRows(open)[0].id] });
  const memory = await exportMemoryText(open);
  expect(JSON.parse(memory).compromises).not.toEqual([]);
  expect(await exportMemoryText(await createTestCase(alerts, PLANT_INVENTORY, memory))).toBe(memory);
});

test('a surge that is added again is not the measure of what is usual', async () => {
  const onDay = (day, count) =>
    Array.from({ length: count }, (_, i) => [day * MINUTES_PER_DAY + 600 + i / 10, 'Odd event', '', 'dc', 'medium']);
  const rows = [...createNoiseRows(6), ...onDay(3, 1), ...onDay(4, 1), ...onDay(5, 40)];
  const { reports } = await feedDays(rows, [...listDaysUpTo(5), 5]);
  const [once, twice] = reports.slice(-2).map(({ nodes }) => nodes.find(({ threat }) => threat === 'Odd event'));
  expect(once.reasons).toContain('It has 40 times as many alerts as is usual for this threat.');
  expect(twice).toEqual(once);
});

test('what was learned of addresses holds for their devices once an inventory names them', async () => {
  const rows = [
    ...repeatEveryMinutes(90, 6, 'TCP retransmission', '10.0.1.1', '10.0.1.3', 'low'),
    ...repeatEveryMinutes(MINUTES_PER_DAY, 6, 'Port scan', '10.0.1.3', '10.0.1.4'),
  ];
  const history = await createTestCase(formatAlertCsv(rows.filter(([minute]) => minute < 5 * MINUTES_PER_DAY)));
  const report = await analyseFiles(
    formatDay(rows, 5),
    PLANT_INVENTORY,
    await writeMemory(learnCase(history.snapshot)).text(),
  );
  expect(report.nodes.map(formatNodeLine)).toContain('Port scan web>dc greyed');
});

test('the memory of one site says nothing of another', async () => {
  const rows = [...createNoiseRows(6), ...createNightlyRows(6)];
  const { memory } = await feedDays(rows, listDaysUpTo(4));
  const report = await analyseFiles({ text: formatDay(rows, 5), options: { site: 'north' } }, PLANT_INVENTORY, memory);
  expect(listNodeStates(report, 'Encoded PowerShell')).toEqual(['observed']);
});

test('a chain keeps its steps of earlier cases when the analyst detaches one of today’s', async () => {
  const steps = createAttackRows(6 * MINUTES_PER_DAY - 100, 30);
  const { memory } = await feedDays([...createNoiseRows(7), ...steps], listDaysUpTo(5));
  const today = steps.filter(([minute]) => minute >= 6 * MINUTES_PER_DAY);
  const open = await createTestCase(formatAlertCsv(today), PLANT_INVENTORY, memory);
  const [before] = (await exportReport(open)).chains;
  await recordCommand(open, { type: 'detach', subjects: { nodes: [before.nodes.at(-1)] } });
  const [after] = (await exportReport(open)).chains;
  expect([after.nodes, after.earlier]).toEqual([before.nodes.slice(0, -1), before.earlier]);
  expect(after.earlier).toHaveLength(steps.length - today.length);
});

test('a confirmed chain marks the hosts of its earlier steps, also if one of today’s was judged false', async () => {
  const steps = createAttackRows(6 * MINUTES_PER_DAY - 100, 30);
  const { memory } = await feedDays([...createNoiseRows(7), ...steps], listDaysUpTo(5));
  const today = steps.filter(([minute]) => minute >= 6 * MINUTES_PER_DAY);
  const open = await createTestCase(formatAlertCsv(today), PLANT_INVENTORY, memory);
  const [chain] = (await exportReport(open)).chains;
  await recordVerdict(open, 'false-positive', { nodes: [chain.nodes.at(-1)] });
  await recordVerdict(open, 'true-positive', { items: [chain.id] });
  expect(QUERIES.compromised(open.snapshot, {}).flatMap(({ asset }) => asset.ids)).toContain(steps[0][2]);
});

test('an earlier step keeps its size, its account and its file', async () => {
  const header = 'time,signature,source,target,user,file_name\n';
  const guesses = Array.from(
    { length: 30 },
    (_, i) => `2026-03-02T10:00:${10 + i}Z,SSH brute force,desk,web,ana,x.exe\n`,
  );
  const memory = await exportMemoryText(await createTestCase(header + guesses.join(''), PLANT_INVENTORY));
  const next = `${header}2026-03-03T10:00:00Z,Credential dumping,,dc,CORP\\Ana,\n`;
  const { past, entities } = (await createTestCase(next, PLANT_INVENTORY, memory)).snapshot.analysis;
  expect([...past.bursts.alerts.subarray(past.stepsFrom)]).toEqual([30]);
  const named = entities.listInBurst(past.stepsFrom);
  expect(named.map((id) => entities.getEntity(id).value)).toEqual(['ana', 'x.exe']);
  expect(entities.listInBurst(0)).toEqual(named.slice(0, 1));
});

test('a slow attack’s own steps do not make its device look noisy', async () => {
  const steps = ['Malicious macro', 'Encoded PowerShell', 'Credential dumping', 'Event log cleared'];
  const rows = steps.map((threat, i) => [(4 + i) * MINUTES_PER_DAY + 600, threat, '', 'desk']);
  const { memory } = await feedDays([...createNoiseRows(8), ...rows], listDaysUpTo(6));
  const { analysis } = (await createTestCase(formatDay(rows, 7), PLANT_INVENTORY, memory)).snapshot;
  expect(analysis.baseline.computeNoveltyRate(analysis.actors[0])).toBe(0);
});

test('a busy site’s older days still show that a rare job is not new', async () => {
  const { recalledSightings } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { recalledSightings }));
  Object.assign(LIMITS, { recalledSightings: 1 });
  const rows = [
    ...createNoiseRows(31),
    ...repeatEveryMinutes(10 * MINUTES_PER_DAY, 40, 'Port scan', 'web', 'dc', 'low'),
  ];
  const history = await createTestCase(
    formatAlertCsv(rows.filter(([at]) => at < 30 * MINUTES_PER_DAY)),
    PLANT_INVENTORY,
  );
  const open = await createTestCase(formatDay(rows, 30), PLANT_INVENTORY, await exportMemoryText(history));
  const { nodes } = await exportReport(open);
  expect(listNodeStates({ nodes }, 'Port scan')).toEqual(['greyed']);
  expect(
    open.snapshot.analysis.past.days.slice(3, -LIMITS.recalledDays).flatMap(({ series }) => [...series]),
  ).toHaveLength(2);
});

test('the warm-up analyses the sample with earlier days and earlier steps', async () => {
  const open = await createTestCase(...generateSamplePlant().map(({ text }) => text));
  await warmUpMemory(open, noCheckpoint);
  const { bursts, stepsFrom, days } = open.snapshot.analysis.past;
  expect(days.filter(({ series }) => series.length).length).toBeGreaterThanOrEqual(5);
  expect(bursts.start.length).toBeGreaterThan(stepsFrom);
});
