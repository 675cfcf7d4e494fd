import { range } from 'd3';
import { expect, test } from 'vitest';
import { analyseFiles, formatAlertCsv, listStepLines } from '../testing/engine';
import {
  createAttackRows,
  createNoiseRows,
  listNodeStates,
  listRaisedChains,
  MINUTES_PER_DAY,
  PLANT_INVENTORY,
  repeatEveryMinutes,
} from '../testing/small-plant';

const ATTACK_START = 3 * MINUTES_PER_DAY;
const ATTACK = createAttackRows(ATTACK_START, 9);
const BACKGROUND = [...createNoiseRows(7), ...repeatEveryMinutes(180, 7, 'TCP retransmission', 'jump', 'web', 'low')];
const analyseWeek = (rows) => analyseFiles(formatAlertCsv([...BACKGROUND, ...rows]), PLANT_INVENTORY);
const repeatAfterHours = (hours, rows) =>
  hours.flatMap((hour) => rows.map(([minute, ...rest]) => [minute + 60 * hour, ...rest]));

test.each([[[0, 22, 44]], [[0, 24, 48]], [[0, 20, 51, 70]]])(
  'an attack that comes again after %j hours is one raised chain',
  async (hours) => {
    const report = await analyseWeek(repeatAfterHours(hours, ATTACK));
    expect(listRaisedChains(report).map(({ nodes }) => nodes.length)).toEqual([hours.length * ATTACK.length]);
  },
);

test('the same steps every night since the export began are a habit', async () => {
  const job = createAttackRows(120, 9).slice(3, 5);
  const report = await analyseWeek(repeatAfterHours([0, 24, 48, 72, 96, 120, 144], job));
  expect(report.chains).toEqual([]);
  expect(listNodeStates(report, 'PsExec service')).toEqual(['greyed']);
});

test('an attack is raised whole on devices that each raise a dozen mild one-off alerts a day', async () => {
  const oddities = ['desk', 'jump', 'eng'].flatMap((host, i) =>
    repeatEveryMinutes(120, 7).map(([minute], rule) => [minute + 30 + 7 * i, `Rule ${rule}`, '', host, 'low']),
  );
  const report = await analyseWeek([...oddities, ...createAttackRows(ATTACK_START, 50)]);
  const [chain] = listRaisedChains(report);
  const threats = report.nodes.filter(({ id }) => chain.nodes.includes(id)).map(({ threat }) => threat);
  expect(threats).toEqual(ATTACK.map(([, threat]) => threat));
});

test('a nightly job stays greyed beside an attack, but not one that began with it', async () => {
  const createJob = (firstDay) =>
    range(firstDay, 7).map((day) => [day * MINUTES_PER_DAY + 110, 'SMB exploit', 'jump', 'web']);
  const countShown = async (job) =>
    (await analyseWeek([...ATTACK, ...job])).nodes.filter(
      ({ threat, state }) => threat === 'SMB exploit' && state === 'observed',
    ).length;
  expect(await countShown(createJob(0))).toBe(0);
  expect(await countShown(createJob(3))).toBe(4);
});

const PERSISTENT_ATTACK = range(30).flatMap((i) => createAttackRows(4 * MINUTES_PER_DAY + 70 * i, 9));

test('an attack whose every step is reported 30 times is one chain on devices that were watched before', async () => {
  const polling = repeatEveryMinutes(180, 7, 'TCP retransmission', 'eng', 'plc', 'low');
  const report = await analyseWeek([...polling, ...PERSISTENT_ATTACK]);
  expect(listRaisedChains(report).map(({ nodes }) => nodes.length)).toEqual([PERSISTENT_ATTACK.length]);
});

test('on devices that were silent, the chain has each step and no repeat is greyed', async () => {
  const report = await analyseFiles(formatAlertCsv([...createNoiseRows(7), ...PERSISTENT_ATTACK]), PLANT_INVENTORY);
  expect(new Set(listStepLines(report)).size).toBe(ATTACK.length);
  expect(report.chains[0].score).toBeGreaterThan(0.5);
  for (const [, threat] of ATTACK) expect(listNodeStates(report, threat)).toEqual(['observed']);
});
