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
const analyseWith = (rows) =>
  analyseFiles(formatAlertCsv([...createNoiseRows(6), ...createAttackRows(ATTACK_START, 9), ...rows]), PLANT_INVENTORY);

async function listChainsWith(rows) {
  const report = await analyseWith(rows);
  return listRaisedChains(report).map((_, rank) => listStepLines(report, rank));
}

test('a visitor’s laptop that chatters on another day raises no chain', async () => {
  const signatures = ['SSDP discovery', 'NetBIOS name query', 'Dropbox client traffic', 'TLS self-signed certificate'];
  const chatter = Array.from({ length: 24 }, (_, i) => [
    MINUTES_PER_DAY + 17 * i,
    signatures[i % 4],
    '10.0.1.240',
    ['desk2', 'dc', 'web'][i % 3],
    'low',
  ]);
  expect(await listChainsWith(chatter)).toEqual(await listChainsWith([]));
});

const EXPLOITS = ['SQL injection', 'Directory traversal', 'Log4j exploit', 'Shellshock exploit', 'Webshell upload'];

test.each([
  ['named', EXPLOITS.map((name) => `${name} attempt`)],
  ['unreadable', EXPLOITS.map((_, i) => `Rule ${i}`)],
])('nor do the %s exploits that the internet tries on a portal every day', async (_, exploits) => {
  const attempts = Array.from({ length: 48 }, (_, visitor) =>
    [0, 1, 2].map((i) => [180 * visitor + i, exploits[(visitor + i) % 5], `198.18.0.${visitor}`, 'web']),
  );
  expect(await listChainsWith(attempts.flat())).toEqual(await listChainsWith([]));
});

test('nor does a longer run of them, until the portal answers it', async () => {
  const createRun = (visitor, count) =>
    EXPLOITS.slice(0, count).map((name, i) => [500 * visitor + i, `${name} attempt`, `198.18.0.${visitor}`, 'web']);
  const attempts = [...[0, 1, 2, 4, 5, 6, 7].flatMap((visitor) => createRun(visitor, 1)), ...createRun(3, 5)];
  expect(await listChainsWith(attempts)).toEqual(await listChainsWith([]));
  expect(await listChainsWith([...attempts, [1506, 'Reverse shell', 'web', '198.18.0.3']])).toHaveLength(2);
});

test('the habit of a device that the inventory lacks is greyed like any other', async () => {
  const report = await analyseWith(repeatEveryMinutes(360, 6, 'Port scan', '10.0.1.200', 'web'));
  expect(listNodeStates(report, 'Port scan')).toEqual(['greyed']);
});

test('a hostile sweep that takes all night is no habit, and is a chain of its own', async () => {
  const sweep = Array.from({ length: 60 }, (_, i) =>
    ['Port scan', 'SMB exploit'].map((name) => [
      MINUTES_PER_DAY + 12 * (i - 30),
      name,
      '10.0.1.250',
      `10.0.1.${20 + i}`,
    ]),
  );
  const report = await analyseWith(sweep.flat());
  expect(listNodeStates(report, 'Port scan')).toEqual(['observed']);
  expect(report.chains.map(({ nodes }) => nodes.length)).toEqual([7, 120]);
});

test('an unreadable signature is not greyed the first time that a device sends it to a controller', async () => {
  const habits = ['desk', 'desk2', 'jump', 'dc'].flatMap((host) => repeatEveryMinutes(120, 6, 'Rule 36', host, 'plc'));
  const { nodes } = await analyseWith([...habits, [5 * MINUTES_PER_DAY + 700, 'Rule 36', 'web', 'plc']]);
  const getLastState = (host) => nodes.findLast(({ threat, source }) => threat === 'Rule 36' && source === host).state;
  expect([getLastState('web'), getLastState('desk2')]).toEqual(['observed', 'greyed']);
});

test('nor is it as a habit, once something unusual has happened on its source', async () => {
  const habit = repeatEveryMinutes(120, 6, 'Rule 36', 'desk2', 'plc');
  const alarmAt = 5 * MINUTES_PER_DAY;
  const { nodes } = await analyseWith([...habit, [alarmAt, 'Rule 77', '', 'desk2', 'critical']]);
  const states = nodes.filter(({ threat }) => threat === 'Rule 36').map(({ state }) => state);
  expect([states[0], states[alarmAt / 120]]).toEqual(['greyed', 'observed']);
});

test('an attack is raised whole though the catalogue can read none of its signatures', async () => {
  const attack = createAttackRows(ATTACK_START, 9).map(([minute, , ...rest], i) => [minute, `Rule ${i}`, ...rest]);
  const report = await analyseFiles(formatAlertCsv([...createNoiseRows(6), ...attack]), PLANT_INVENTORY);
  expect(listRaisedChains(report).map(({ nodes }) => nodes.length)).toEqual([attack.length]);
});
