// Once a chain is confirmed, the routine work of its hosts joins it. That must not change what it says of the attack.
import { beforeAll, expect, test } from 'vitest';
import { layOutGraph } from '../../layout/graph';
import { layOutOverview } from '../../layout/overview';
import { createTestCase, exportAsText } from '../../testing/engine';
import { exportJson } from '../../testing/export-cases';
import { formatDayCsv, rememberDays, repeatEveryHours, ROUTINE_ROWS } from '../../testing/memory';
import { ATTACK_ROWS, queryInboxRows, recordCommand, recordVerdict } from '../../testing/triage';
import { QUERIES } from '.';

const ROOM = { width: 766, height: 360, formatTime: (time) => `day ${time}` };
const HABITS = [...ROUTINE_ROWS, ...repeatEveryHours(3, 'Modbus write register', '10.0.2.1', '10.0.4.1')];
const SECOND_HOP = [25, 'SMB exploit', '10.0.2.1', '10.0.5.1'];

async function describeAttack(open) {
  const [{ id }] = queryInboxRows(open);
  const item = QUERIES.inboxItem(open.snapshot, id);
  const listIds = ({ nodes }) => nodes.map((node) => node.id);
  const layers = [await exportJson(open, 'navigator')].flat();
  return {
    title: item.title,
    marks: layOutOverview(item, ROOM).marks.map((mark) => [mark.y, listIds(mark)]),
    cards: layOutGraph(item, ROOM).cards.map(listIds),
    places: item.places,
    measures: QUERIES.response(open.snapshot, id, Infinity).measures.map(({ title }) => title),
    inChain: QUERIES.shift(open.snapshot, '').devices.flatMap(({ name, exposure }) =>
      exposure === 'in a chain' ? name : [],
    ),
    techniques: layers.flatMap(({ techniques }) => techniques.map(({ techniqueID }) => techniqueID)),
    tags: (await exportJson(open, 'thehive')).tags.filter((tag) => tag.startsWith('T')),
  };
}

let open;
let before;
const judge = (verdict) => recordVerdict(open, verdict, { items: [queryInboxRows(open)[0].id] });
beforeAll(async () => {
  const later = HABITS.filter(([minute]) => minute > 120);
  open = await createTestCase(formatDayCsv(5, [...later, ...ATTACK_ROWS, SECOND_HOP]), await rememberDays(5, HABITS));
  before = await describeAttack(open);
  await judge('escalated');
});

test('the pictures, the dashboard and the techniques stay as they were, and the row counts the routine', async () => {
  expect(queryInboxRows(open)[0].detail).toMatch(/\d\d routine/);
  expect(await describeAttack(open)).toEqual(before);
});

test('the report’s timeline keeps each hop apart', async () => {
  const timeline = (await exportAsText(open, 'ticket')).split('Timeline\n')[1];
  expect(timeline).toMatch(/from 10.0.1.1 to 10.0.2.1 .*Credential.*from 10.0.2.1 to 10.0.5.1 /s);
  expect(timeline).toContain('rated as routine');
});

test('a flow names a routine step as that', async () => {
  expect(await exportAsText(open, 'stix')).toContain('[Routine] Modbus write register');
});

test('to confirm what was escalated closes it, and makes no attack of the routine', async () => {
  await judge('true-positive');
  expect(await describeAttack(open)).toEqual(before);
  expect(queryInboxRows(open, 'closed')).toMatchObject([{ judgement: { verdict: 'true-positive' } }]);
});

test('its devices are at risk until its hosts are cleared', async () => {
  expect((await describeAttack(open)).inChain).toContain('10.0.2.1');
  const assets = QUERIES.compromised(open.snapshot, {}).map(({ asset }) => asset);
  await recordCommand(open, { type: 'clear', assets });
  expect((await describeAttack(open)).inChain).toEqual([]);
});
