import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../model/limits';
import { createTestCase, formatAlertCsv } from '../../testing/engine';
import { exportMemoryText, shiftToDay } from '../../testing/memory';
import { createAttackRows, PLANT_INVENTORY } from '../../testing/small-plant';
import { findNodeId, queryInboxRows, recordCommand, recordVerdict } from '../../testing/triage';
import { QUERIES } from '../queries';

const ATTACKER = '203.0.113.1';
const BYSTANDER = '198.51.100.9';

const getTopId = (open) => queryInboxRows(open)[0].id;
const confirm = (open) => recordVerdict(open, 'true-positive', { items: [getTopId(open)] });
const listBlocks = (open) =>
  QUERIES.response(open.snapshot, getTopId(open), Infinity).measures.flatMap(({ type, title }) =>
    type === 'block' ? title : [],
  );
const listCompromised = ({ snapshot }) => snapshot.feedback.compromised.flatMap(({ asset }) => asset.ids);

const openDay = (day, rows, ...memory) =>
  createTestCase(formatAlertCsv(shiftToDay(day, rows)), PLANT_INVENTORY, ...memory);
const openNextDay = async (before, day, rows) => openDay(day, rows, await exportMemoryText(before));

const ODD_ROWS = [[60, 'Odd event', '', 'eng', 'low']];

test('a confirmed attacker is still to be blocked when nothing links the next day’s alerts to its steps', async () => {
  const first = await openDay(0, createAttackRows(600, 5));
  await confirm(first);
  const later = await openNextDay(first, 30, ODD_ROWS);
  expect(listBlocks(later)).toEqual([`Block ${ATTACKER}`]);

  const { asset } = later.snapshot.feedback.compromised.find((other) => other.asset.ids.includes(ATTACKER));
  await recordCommand(later, { type: 'clear', assets: [asset] });
  expect(listBlocks(later)).toEqual([]);
});

test('a confirmed attacker is recalled before what is merely rare inside the site', async () => {
  const { earlierSteps } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { earlierSteps }));
  Object.assign(LIMITS, { earlierSteps: 7 });
  const first = await openDay(0, [[5, 'TCP retransmission', 'desk2', 'web', 'low'], ...createAttackRows(600, 5)]);
  await confirm(first);
  expect(listBlocks(await openNextDay(first, 1, ODD_ROWS))).toEqual([`Block ${ATTACKER}`]);
});

test('a way in that the confirmed chain did not have is neither blocked nor marked in the next case', async () => {
  const first = await openDay(0, [[603, 'SMB exploit', BYSTANDER, 'desk'], ...createAttackRows(600, 5)]);
  await recordCommand(first, {
    type: 'detach',
    subjects: { nodes: [await findNodeId(first, `SMB exploit ${BYSTANDER}`)] },
  });
  await confirm(first);
  expect(listBlocks(first)).toEqual([`Block ${ATTACKER}`]);

  const second = await openNextDay(first, 1, [[60, 'Credential dumping', '', 'eng']]);
  expect(listBlocks(second)).toEqual([`Block ${ATTACKER}`]);
  await confirm(second);
  expect(listCompromised(second)).not.toContain(BYSTANDER);
  const third = await openNextDay(second, 2, [[60, 'Credential dumping', '', 'eng']]);
  expect(listBlocks(third)).toEqual([`Block ${ATTACKER}`]);
});

test('a verdict on one step leaves the chain its way in', async () => {
  const first = await openDay(0, createAttackRows(600, 5));
  await recordVerdict(first, 'true-positive', { nodes: [await findNodeId(first, 'Encoded PowerShell')] });
  const second = await openNextDay(first, 1, [
    [60, 'S7 CPU stop', 'eng', 'plc', 'critical'],
    [70, 'Credential dumping', '', 'desk'],
  ]);
  expect(listBlocks(second)).toEqual([`Block ${ATTACKER}`]);
});
