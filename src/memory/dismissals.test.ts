import { expect, test } from 'vitest';
import { learnCase } from '../engine/memory';
import { QUERIES } from '../engine/queries';
import { formatAlertCsv, analyseFiles, createTestCase, exportReport } from '../testing/engine';
import { feedDays, formatDay, listDaysUpTo } from '../testing/feed-days';
import { exportMemoryText } from '../testing/memory';
import {
  MINUTES_PER_DAY,
  repeatEveryMinutes,
  createNoiseRows,
  PLANT_INVENTORY,
  listNodeStates,
} from '../testing/small-plant';
import { queryInboxRows, recordCommand, recordVerdict } from '../testing/triage';
import { readMemory } from './file';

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
      const judged = nodes.filter(({ threat, target }) => threat === EXPLOIT && dismissals[day]?.includes(target));
      if (judged.length) await recordVerdict(open, 'false-positive', { nodes: judged.map(({ id }) => id) });
      memory = await exportMemoryText(open);
    }
    const { bursts, threats, directory, past } = open.snapshot.analysis;
    const accepted = [...bursts.threat.subarray(0, bursts.count).entries()]
      .filter(([at, id]) => threats[id].name === EXPLOIT && past.isAccepted(id, bursts.source[at], bursts.target[at]))
      .map(([at]) => directory.name(bursts.target[at]));
    const normal = QUERIES.deviceBaselines(open.snapshot, 'desk2').find(({ threat }) => threat === EXPLOIT)?.peers;
    // What is no longer new is also what is no longer held back.
    expect(accepted.sort()).toEqual(normal?.toSorted() ?? []);
    return normal;
  }
  expect(await listNormalTargets({})).toBeUndefined();
  expect(await listNormalTargets({ 4: 'dc' })).toBeUndefined();
  expect(await listNormalTargets({ 4: 'dc', 5: 'dc' })).toEqual(['dc']);
  expect((await listNormalTargets({ 4: 'dc', 5: 'jump' })).sort()).toEqual(['dc', 'eng', 'jump']);
  expect(await listNormalTargets({ 4: ['dc', 'jump'] })).toBeUndefined();
  for (const again of ['dc', 'jump']) expect(await listNormalTargets({ 4: ['dc', 'jump'], 5: again })).toHaveLength(3);
});

test('a true positive on what two verdicts had released holds it back again', async () => {
  const EXPLOIT = 'SMB exploit';
  const exploits = repeatEveryMinutes(MINUTES_PER_DAY, 10, EXPLOIT, 'desk2', 'dc', 'high').slice(4);
  const rows = [...createNoiseRows(10), ...exploits];
  let { memory } = await feedDays(rows, listDaysUpTo(3));
  const verdicts = { 4: 'false-positive', 5: 'false-positive', 8: 'true-positive' };
  const isNormalByDay = {};
  for (let day = 4; day < 9; day++) {
    const open = await createTestCase(formatDay(rows, day), PLANT_INVENTORY, memory);
    if (verdicts[day]) await recordVerdict(open, verdicts[day], { threats: [EXPLOIT] });
    memory = await exportMemoryText(open);
    isNormalByDay[day] = QUERIES.deviceBaselines(open.snapshot, 'desk2').some(({ threat }) => threat === EXPLOIT);
  }
  expect(isNormalByDay).toMatchObject({ 7: true, 8: false });
});

test('often closed alerts from a raised chain’s devices share a row of their own, until the chain is confirmed', async () => {
  const signatures = ['Rare user agent', 'Unusual memory use', 'New value in access log'];
  const createRows = (day, host) =>
    signatures.map((name, i) => [day * MINUTES_PER_DAY + 900 + 200 * i, name, '', host, 'low']);
  let { memory } = await feedDays(createNoiseRows(4), listDaysUpTo(3));
  for (const day of [4, 5]) {
    const open = await createTestCase(formatAlertCsv(createRows(day, `pc${day}`)), PLANT_INVENTORY, memory);
    await recordVerdict(open, 'false-positive', { threats: signatures });
    memory = await exportMemoryText(open);
  }
  const attack = ['Encoded PowerShell', 'Event log cleared', 'Ransomware note written'].map((threat, i) => [
    6 * MINUTES_PER_DAY + i,
    threat,
    '',
    'victim',
    'critical',
  ]);
  const rows = [...createRows(6, 'victim'), ...createRows(6, 'bystander'), ...attack];
  const open = await createTestCase(formatAlertCsv(rows), PLANT_INVENTORY, memory);
  const [chain, ...lone] = queryInboxRows(open, 'open');
  expect(lone).toMatchObject([
    { title: expect.stringContaining('and 2 more from a raised chain’s devices'), detail: 'on victim · 3 bursts' },
    { title: expect.stringContaining('and 2 more often closed as harmless'), detail: 'on bystander · 3 bursts' },
  ]);
  await recordVerdict(open, 'true-positive', { items: [chain.id] });
  const onVictim = queryInboxRows(open, 'open').filter(({ detail }) => detail === 'on victim');
  expect(onVictim.map(({ title }) => title).sort()).toEqual(signatures.toSorted());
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
