import { expect, onTestFinished, test } from 'vitest';
import { learnCase, writeMemory } from '../engine/memory';
import { QUERIES } from '../engine/queries';
import { warmUpMemory } from '../engine/runtime/warm-up';
import { LIMITS } from '../model/limits';
import { noCheckpoint } from '../model/task';
import { generateSamplePlant } from '../sample';
import { formatAlertCsv, analyseFiles, createTestCase, formatNodeLine, exportReport } from '../testing/engine';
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
import { readMemory } from './file';

const formatDay = (rows, day) =>
  formatAlertCsv(rows.filter(([minute]) => Math.floor(minute / MINUTES_PER_DAY) === day));

/** Each day as a case of its own, which starts with the memory of those before. */
async function feedDays(rows, days) {
  const reports = [];
  let files = [];
  let memory;
  for (const day of days) {
    const open = await createTestCase(formatDay(rows, day), PLANT_INVENTORY, ...files);
    reports.push(await exportReport(open));
    memory = learnCase(open.snapshot, memory);
    files = [await writeMemory(memory).text()];
  }
  return { reports, last: reports.at(-1), memory: files[0] };
}
const listDaysUpTo = (last) => Array.from({ length: last + 1 }, (_, day) => day);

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

test('what is new and grave stays out of the baseline until it has been closed twice, and what is mild does not', async () => {
  const fromDay = (first, ...series) =>
    repeatEveryMinutes(MINUTES_PER_DAY, 13, ...series).filter(([minute]) => minute >= first * MINUTES_PER_DAY);
  const rows = [
    ...createNoiseRows(13),
    ...fromDay(3, 'Large outbound data transfer', 'dc', '198.51.100.7', 'high'),
    ...fromDay(3, 'Outdated user agent', 'jump', '198.51.100.8', 'low'),
  ];
  const openDays = (from, to, ...memory) =>
    createTestCase(
      formatAlertCsv(
        rows.filter(([minute]) => minute >= from * MINUTES_PER_DAY && minute < (to + 1) * MINUTES_PER_DAY),
      ),
      PLANT_INVENTORY,
      ...memory,
    );
  const open = await openDays(7, 7, await exportMemoryText(await openDays(0, 6)));
  const report = await exportReport(open);
  expect(listNodeStates(report, 'Large outbound data transfer')).toEqual(['observed']);
  expect(listNodeStates(report, 'Outdated user agent')).toEqual(['greyed']);

  const subjects = { threats: ['Large outbound data transfer'] };
  await recordVerdict(open, 'authorised', subjects);
  const later = await openDays(8, 11, await exportMemoryText(open));
  const listLastStates = async (before) =>
    listNodeStates(await exportReport(await openDays(12, 12, await exportMemoryText(before))), subjects.threats[0]);
  expect(await listLastStates(later)).toEqual(['observed']);
  await recordVerdict(later, 'authorised', subjects);
  expect(await listLastStates(later)).toEqual(['greyed']);
});

test('a daily job that began after a long quiet is new until it has been closed twice, and then for good', async () => {
  const job = repeatEveryMinutes(MINUTES_PER_DAY, 30, 'Encoded PowerShell', '', 'desk2', 'medium').slice(10);
  const rows = [...createNoiseRows(30), ...job];
  async function openDays(from, to, before) {
    const own = rows.filter(([minute]) => minute >= from * MINUTES_PER_DAY && minute < (to + 1) * MINUTES_PER_DAY);
    return createTestCase(formatAlertCsv(own), PLANT_INVENTORY, ...(before ? [await exportMemoryText(before)] : []));
  }
  const listLastStates = async (before) =>
    listNodeStates(await exportReport(await openDays(29, 29, await openDays(16, 28, before))), 'Encoded PowerShell');
  const first = await openDays(0, 14);
  await recordVerdict(first, 'authorised', { threats: ['Encoded PowerShell'] });
  const second = await openDays(15, 15, first);
  expect(await listLastStates(second)).toEqual(['observed']);
  await recordVerdict(second, 'authorised', { threats: ['Encoded PowerShell'] });
  expect(await listLastStates(second)).toEqual(['greyed']);
});

test('one verdict on the alerts of many days teaches nothing', async () => {
  const EXPLOIT = 'SMB exploit';
  const exploits = repeatEveryMinutes(MINUTES_PER_DAY, 10, EXPLOIT, 'desk2', 'dc', 'high').slice(4);
  const rows = [...createNoiseRows(10), ...exploits];
  const open = await createTestCase(formatAlertCsv(rows.filter(([at]) => at < 9 * MINUTES_PER_DAY)), PLANT_INVENTORY);
  await recordVerdict(open, 'false-positive', { threats: [EXPLOIT] });
  // It is still one if it is undone and given again after the memory has learned it.
  const learned = learnCase(open.snapshot);
  await recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1).id });
  await recordVerdict(open, 'false-positive', { threats: [EXPLOIT] });
  const next = await createTestCase(formatDay(rows, 9), PLANT_INVENTORY, await exportMemoryText(open, learned));
  expect(listNodeStates(await exportReport(next), EXPLOIT)).toEqual(['observed']);
  expect(next.snapshot.feedback.dismissals).toEqual([]);
  expect(next.snapshot.analysis.past.oftenDismissed.size).toBe(0);
});

test('two verdicts that the memory has learned are one again when the second is undone', async () => {
  const EXPLOIT = 'SMB exploit';
  const exploits = repeatEveryMinutes(MINUTES_PER_DAY, 10, EXPLOIT, 'desk2', 'dc', 'high').slice(4);
  const rows = [...createNoiseRows(10), ...exploits];
  const open = await createTestCase(formatAlertCsv(rows.filter(([at]) => at < 9 * MINUTES_PER_DAY)), PLANT_INVENTORY);
  const ids = (await exportReport(open)).nodes.filter(({ threat }) => threat === EXPLOIT).map(({ id }) => id);
  await recordVerdict(open, 'false-positive', { nodes: ids.slice(0, -1) });
  await recordVerdict(open, 'false-positive', { nodes: ids.slice(-1) });
  const learned = learnCase(open.snapshot);
  const listNextStates = async () =>
    listNodeStates(
      await analyseFiles(formatDay(rows, 9), PLANT_INVENTORY, await exportMemoryText(open, learned)),
      EXPLOIT,
    );
  expect(await listNextStates()).toEqual(['greyed']);
  await recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1).id });
  expect(await listNextStates()).toEqual(['observed']);
});

test('a memory that does not say which verdicts closed its series still opens', async () => {
  const { memory } = await feedDays(createNoiseRows(2), listDaysUpTo(1));
  const file = JSON.parse(memory);
  delete file.series.dismissedBy;
  expect(await readMemory(new Blob([JSON.stringify(file)]))).toEqual(await readMemory(new Blob([memory])));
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

test('false positives at one site are not held against another site’s alerts', async () => {
  const atSite = (site, day, ...hosts) => ({
    text: formatAlertCsv(hosts.map((host, i) => [day * MINUTES_PER_DAY + 600 * i, `Odd event ${'AB'[i]}`, '', host])),
    options: { site },
  });
  let memory = [];
  for (const day of [0, 1]) {
    const open = await createTestCase(atSite('north', day, `pc${day}`, `server${day}`), ...memory);
    await recordVerdict(open, 'false-positive', { items: queryInboxRows(open).map(({ id }) => id) });
    memory = [await exportMemoryText(open)];
  }
  const { snapshot } = await createTestCase(atSite('north', 2, 'pc2'), atSite('south', 2, 'pc3'), ...memory);
  expect([...snapshot.analysis.past.oftenDismissed.values()]).toEqual([['north'], ['north']]);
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

test('two false positives on one target release it alone, and two on different targets release them all', async () => {
  const EXPLOIT = 'SMB exploit';
  const exploits = ['dc', 'jump', 'eng'].flatMap((target) =>
    repeatEveryMinutes(MINUTES_PER_DAY, 10, EXPLOIT, 'desk2', target, 'high').slice(4),
  );
  const rows = [...createNoiseRows(10), ...exploits];
  async function listNormalTargets(dismissals) {
    let memory = (await feedDays(rows, listDaysUpTo(3))).memory;
    let open;
    for (let day = 4; day < 10; day++) {
      open = await createTestCase(formatDay(rows, day), PLANT_INVENTORY, memory);
      const { nodes } = await exportReport(open);
      const node = nodes.find(({ threat, target }) => threat === EXPLOIT && target === dismissals[day]);
      if (node) await recordVerdict(open, 'false-positive', { nodes: [node.id] });
      memory = await exportMemoryText(open);
    }
    return QUERIES.deviceBaselines(open.snapshot, 'desk2').find(({ threat }) => threat === EXPLOIT)?.peers;
  }
  expect(await listNormalTargets({})).toBeUndefined();
  expect(await listNormalTargets({ 4: 'dc' })).toBeUndefined();
  expect(await listNormalTargets({ 4: 'dc', 5: 'dc' })).toEqual(['dc']);
  expect((await listNormalTargets({ 4: 'dc', 5: 'jump' })).sort()).toEqual(['dc', 'eng', 'jump']);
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

test('what was closed as harmless on two earlier days shares the last row, unless it can change a controller', async () => {
  const createRows = (day) =>
    [
      ['Credential dumping', '', `pc${day}`, 'high'],
      ['Scheduled task created', '', `server${day}`, 'medium'],
      ['S7 program download', `eng${day}`, 'plc', 'high'],
    ].map((row, i) => [day * MINUTES_PER_DAY + 400 * i + 100 * day, ...row]);
  async function listTitles(verdicts, attack = [], confirmedTitle?) {
    let { memory } = await feedDays(createNoiseRows(4), listDaysUpTo(3));
    for (const [i, verdict] of verdicts.entries()) {
      const open = await createTestCase(formatAlertCsv(createRows(4 + i)), PLANT_INVENTORY, memory);
      await recordVerdict(open, verdict, { items: queryInboxRows(open).map(({ id }) => id) });
      memory = await exportMemoryText(open);
    }
    const open = await createTestCase(
      formatAlertCsv([...createRows(4 + verdicts.length), ...attack]),
      PLANT_INVENTORY,
      memory,
    );
    expect((await exportReport(open)).nodes.map(({ state }) => state)).not.toContain('greyed');
    const confirmed = queryInboxRows(open).find(({ title }) => title === confirmedTitle);
    if (confirmed) await recordVerdict(open, 'true-positive', { items: [confirmed.id] });
    return queryInboxRows(open).map(({ title }) => title);
  }
  expect(await listTitles(['false-positive'])).toHaveLength(3);
  expect(await listTitles(['false-positive', 'authorised'])).toEqual([
    'S7 program download',
    expect.stringContaining('and 1 more often closed as harmless'),
  ]);
  expect(await listTitles(['false-positive', 'authorised', 'true-positive'])).toHaveLength(3);
  // With a chain on its device, the scheduled task is no longer like the others.
  const attack = ['Encoded PowerShell', 'Event log cleared', 'Ransomware note written'].map((threat, i) => [
    6 * MINUTES_PER_DAY + 1400 + i,
    threat,
    '',
    'server6',
    'critical',
  ]);
  expect((await listTitles(['false-positive', 'authorised'], attack)).join()).not.toContain('often closed');
  // Nor is it once a verdict on a lone alert has marked its device as compromised.
  const lone = [[6 * MINUTES_PER_DAY + 1, 'Odd event', '', 'server6', 'low']];
  expect((await listTitles(['false-positive', 'authorised'], lone)).join()).toContain('often closed');
  expect(await listTitles(['false-positive', 'authorised'], lone, 'Odd event')).toContain('Scheduled task created');
  // Nor is a critical one, or one whose signature has just been confirmed on another device.
  const critical = [[6 * MINUTES_PER_DAY + 1400, 'Credential dumping', '', 'pc9', 'critical']];
  const withCritical = await listTitles(['false-positive', 'authorised'], critical);
  expect(withCritical).toEqual(expect.arrayContaining(['Credential dumping', expect.stringContaining('often closed')]));
  expect(await listTitles(['false-positive', 'authorised'], critical, 'Credential dumping')).not.toContainEqual(
    expect.stringContaining('often closed'),
  );
});

test('the warm-up analyses the sample with earlier days and earlier steps', async () => {
  const open = await createTestCase(...generateSamplePlant().map(({ text }) => text));
  await warmUpMemory(open, noCheckpoint);
  const { bursts, stepsFrom, days } = open.snapshot.analysis.past;
  expect(days.filter(({ series }) => series.length).length).toBeGreaterThanOrEqual(5);
  expect(bursts.start.length).toBeGreaterThan(stepsFrom);
});
