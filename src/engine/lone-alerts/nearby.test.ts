import { expect, test } from 'vitest';
import { createTestCase, exportReport, formatAlertCsv, toUploads } from '../../testing/engine';
import { exportMemoryText } from '../../testing/memory';
import {
  createAttackRows,
  createNoiseRows,
  listNodeStates,
  MINUTES_PER_DAY,
  PLANT_INVENTORY,
  repeatEveryMinutes,
} from '../../testing/small-plant';
import { queryInboxRows, recordVerdict } from '../../testing/triage';
import { QUERIES } from '../queries';

const COMMAND = 'Modbus write multiple registers';
const MIDNIGHT = 6 * MINUTES_PER_DAY;
const ROUTINE = [...createNoiseRows(7), ...repeatEveryMinutes(30, 7, COMMAND, 'eng', 'plc')];
const formatBetween = (rows, from, to) =>
  formatAlertCsv([...ROUTINE, ...rows].filter(([minute]) => minute >= from && minute < to));

// Its three steps are all in the office, and end 42 minutes before midnight.
const OFFICE_ATTACK = createAttackRows(MIDNIGHT - 60, 9).slice(0, 3);
const openAttackedCase = () => createTestCase(formatBetween(OFFICE_ATTACK, 0, MIDNIGHT), PLANT_INVENTORY);

test('habitual commands around a chain’s steps are listed with it, neither greyed nor judged with it', async () => {
  const open = await openAttackedCase();
  const [row, ...others] = queryInboxRows(open, 'open');
  expect([row.detail, others]).toEqual(['3 steps, 4 nearby', []]);
  const { nearbyNodes } = QUERIES.inboxItem(open.snapshot, row.id);
  expect(nearbyNodes).toMatchObject(Array(4).fill({ threat: COMMAND, state: 'observed' }));
  expect((await exportReport(open)).chains[0].nearby).toEqual(nearbyNodes.map(({ id }) => id));

  await recordVerdict(open, 'false-positive', { items: [row.id] });
  expect(queryInboxRows(open, 'open')).toEqual([]);
  expect(QUERIES.node(open.snapshot, nearbyNodes[0].id)).toMatchObject({
    itemId: row.id,
    state: 'observed',
    judgement: undefined,
  });

  await open.add(toUploads([{ name: 'later', text: formatBetween([], MIDNIGHT, MIDNIGHT + 120) }]));
  expect(queryInboxRows(open, 'open').map(({ title }) => title)).toEqual([COMMAND]);
});

test('they get a row once the chain is confirmed, and in a time range that leaves the chain out', async () => {
  const open = await openAttackedCase();
  const period = { start: Date.UTC(2026, 2, 7, 23, 25), end: Date.UTC(2026, 2, 8) };
  const inPeriod = QUERIES.inbox(open.snapshot, { show: 'open', by: '', limit: 9, period });
  expect([inPeriod.chains, inPeriod.lone.map(({ title }) => title)]).toEqual([[], [COMMAND]]);
  await recordVerdict(open, 'true-positive', { items: [queryInboxRows(open, 'open')[0].id] });
  expect(queryInboxRows(open, 'open').map(({ title }) => title)).toContain(COMMAND);
});

test('a suspect device’s commands do not leave with a chain that is dismissed', async () => {
  const suspect = [MIDNIGHT - 600, 'Credential dumping', '', 'eng', 'high'];
  const open = await createTestCase(formatBetween([suspect, ...OFFICE_ATTACK], 0, MIDNIGHT), PLANT_INVENTORY);
  await recordVerdict(open, 'false-positive', { items: [queryInboxRows(open, 'open')[0].id] });
  const row = queryInboxRows(open, 'open').find(({ title }) => title === COMMAND);
  expect(QUERIES.inboxItem(open.snapshot, row.id).nodes).toHaveLength(20);
});

test('a chain at the end of one case keeps the commands at the start of the next in view', async () => {
  const memory = await exportMemoryText(await openAttackedCase());
  const next = await createTestCase(formatBetween([], MIDNIGHT, MIDNIGHT + 600), PLANT_INVENTORY, memory);
  expect(listNodeStates(await exportReport(next), COMMAND)).toEqual(['observed', 'greyed']);
});

test('a suspect device’s commands stay in view for twelve hours, also in the next case', async () => {
  const suspect = [[MIDNIGHT - 120, 'Credential dumping', '', 'eng', 'high']];
  const memory = await exportMemoryText(await createTestCase(formatBetween(suspect, 0, MIDNIGHT), PLANT_INVENTORY));
  const next = await createTestCase(formatBetween([], MIDNIGHT, Infinity), PLANT_INVENTORY, memory);
  const kept = (await exportReport(next)).nodes.filter(({ state }) => state === 'observed');
  expect(kept.map(({ threat }) => threat)).toEqual(Array(20).fill(COMMAND));
});
