import { range } from 'd3';
import { expect, test } from 'vitest';
import { createRandom } from '../learn/random';
import { analyseFiles, formatAlertCsv, listStepLines } from '../testing/engine';
import {
  createAttackRows,
  createNoiseRows,
  listNodeStates,
  listRaisedChains,
  MINUTES_PER_DAY,
  PLANT_INVENTORY,
} from '../testing/small-plant';

const DAYS = 7;
const PCS = range(600).map((i) => `pc${i}`);
const INVENTORY =
  PLANT_INVENTORY +
  PCS.map((name, i) => `${name},10.1.${i >> 7}.${1 + (i & 127)},Workstation,Windows 11,4,office,445\n`).join('');

/** Each machine has a habit, and alarming rules misfire all day, each time somewhere else. */
function createBackground() {
  const random = createRandom(7);
  const pickPc = () => PCS[Math.floor(random() * PCS.length)];
  const pickMinute = () => random() * DAYS * MINUTES_PER_DAY;
  return [
    ...createNoiseRows(DAYS),
    ...PCS.flatMap((pc) => range(DAYS).map(() => [pickMinute(), 'Failed logon', '', pc, 'low'])),
    ...range(1500).flatMap(() => [
      [pickMinute(), 'Process injection', '', pickPc()],
      [pickMinute(), 'Suspicious LSASS access', '', pickPc()],
      [pickMinute(), 'SMB exploit attempt', pickPc(), pickPc()],
    ]),
  ];
}

const analyseWith = (rows) => analyseFiles(formatAlertCsv([...createBackground(), ...rows]), INVENTORY);

test('among rules that misfire on hundreds of machines, the attack is the one raised chain', async () => {
  const attack = createAttackRows(3 * MINUTES_PER_DAY, 9);
  const report = await analyseWith(attack);
  expect(listRaisedChains(report)).toHaveLength(1);
  expect(listStepLines(report, 0)).toHaveLength(attack.length);
});

test('a stray alert dated 1985 on one of those machines changes nothing', async () => {
  const attack = createAttackRows(3 * MINUTES_PER_DAY, 9);
  const stray = [-41 * 365 * MINUTES_PER_DAY, 'Failed logon', '', PCS[0], 'low'];
  const listChains = ({ chains }) => chains.map(({ score, nodes }) => [score, nodes.length]);
  const listReasons = ({ nodes }) => nodes.findLast(({ threat }) => threat === 'Process injection').reasons;
  const [clean, withStray] = [await analyseWith(attack), await analyseWith([...attack, stray])];
  expect(listReasons(withStray)).toEqual(listReasons(clean));
  expect(listChains(withStray)).toEqual(listChains(clean));
});

test('a worm that takes days to reach hundreds of machines is not taken for such a rule', async () => {
  const outbreak = range(1, 200).flatMap((victim) => {
    const minute = 2 * MINUTES_PER_DAY + 25 * victim;
    return [
      [minute, 'EternalBlue exploit', PCS[Math.max(0, victim - 1 - (victim % 3))], PCS[victim]],
      [minute + 3, 'Mass file encryption', '', PCS[victim]],
    ];
  });
  const report = await analyseWith(outbreak);
  expect(listNodeStates(report, 'Mass file encryption')).toEqual(['observed']);
  const raised = listRaisedChains(report).flatMap((_, rank) => listStepLines(report, rank));
  expect(raised.filter((line) => line.includes('Mass file encryption')).length).toBeGreaterThan(180);
});
