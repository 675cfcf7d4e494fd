import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatAlertCsv, createTestCase, exportAsText, toUploads } from '../../testing/engine';
import { recordCommand, ATTACK_ROWS, queryInboxRows, recordVerdict, listAlertRows } from '../../testing/triage';
import { QUERIES } from '../queries';
import { MOST_MEMBERS } from './lone-group';

const DAY = 24 * 60;
const queryInbox = (open, filter = {}) =>
  QUERIES.inbox(open.snapshot, { show: 'open', by: 'analyst', limit: 1000, ...filter });
const listShownNodes = (open, { id }) => QUERIES.inboxItem(open.snapshot, id).nodes;
const listJudgedNodeIds = async (open) =>
  new Set((await listAlertRows(open)).flatMap(({ judgement, node }) => (judgement ? node.id : [])));
const createWord = (n) => [...n.toString(20)].map((digit) => 'bcdfghjklmnpqrstvwxz'[parseInt(digit, 20)]).join('a');

/** Each on a host of its own, and far apart, so that nothing links or excuses them. */
const createScatteredRows = (count, signature, severity, net = 1) =>
  Array.from({ length: count }, (_, i) => [
    20 * DAY * (i % 40) + i,
    signature(i),
    '',
    `10.${net}.${i >> 8}.${i & 255}`,
    severity,
  ]);

const THEFTS = createScatteredRows(50, () => 'Credential dumping', 'high');

test('few lone alerts keep a row each, and many repeats share one', async () => {
  expect(queryInbox(await createTestCase(formatAlertCsv(THEFTS.slice(0, 3)))).lone).toHaveLength(3);
  expect(queryInbox(await createTestCase(formatAlertCsv(THEFTS))).lone).toMatchObject([
    { title: 'Credential dumping', detail: 'on 50 devices · 50 bursts', severity: 'high' },
  ]);
});

test('a grave alert is not buried among trivia of its own kind, and comes before them', async () => {
  const trivia = createScatteredRows(80, (i) => `Anomaly in ${createWord(i)}x`, 'low');
  const { lone } = queryInbox(
    await createTestCase(
      formatAlertCsv([...trivia, [900 * DAY, `Anomaly in ${createWord(1)}x`, '', '10.9.9.9', 'critical']]),
    ),
  );
  expect(lone).toMatchObject([{ detail: 'on 10.9.9.9', severity: 'critical' }, { title: 'Anomaly (80 signatures)' }]);
});

test('a row is exported whole, also when redacted', async () => {
  const open = await createTestCase(formatAlertCsv(THEFTS));
  for (const redact of [false, true]) {
    const text = await exportAsText(open, 'json', [queryInbox(open).lone[0].id], { redact });
    expect(JSON.parse(text).chains.map(({ nodes }) => nodes.length)).toEqual(Array(50).fill(1));
  }
});

describe('a verdict on a row', () => {
  test('moves it to Closed under the same id, or to In progress', async () => {
    const open = await createTestCase(
      formatAlertCsv([...THEFTS, ...ATTACK_ROWS.map(([minute, ...rest]) => [minute + 900 * DAY, ...rest])]),
    );
    const { id } = queryInbox(open).lone[0];
    expect(queryInbox(open).counts).toMatchObject({ open: 2, escalated: 0, closed: 0 });
    await recordCommand(open, { type: 'assign', owner: 'analyst', subjects: { items: [id] } });
    await recordVerdict(open, 'authorised', { items: [id] });
    expect(queryInbox(open).counts).toMatchObject({ open: 1, escalated: 0, closed: 1, mine: 0, all: 2 });
    expect(queryInboxRows(open, 'closed')).toMatchObject([{ id, status: 'closed' }]);
    expect(await exportAsText(open, 'svg', [id])).toContain('and 38 more');
    await recordVerdict(open, 'escalated', { items: [id] });
    expect(queryInbox(open).counts).toMatchObject({ open: 1, escalated: 1, closed: 0, mine: 1, all: 2 });
  });

  test('leaves later alerts open, in a row of their own', async () => {
    const open = await createTestCase(formatAlertCsv(THEFTS));
    await recordVerdict(open, 'false-positive', { items: [queryInbox(open).lone[0].id] });
    await open.add(
      toUploads([{ name: 'later', text: formatAlertCsv([[900 * DAY, 'Credential dumping', '', '10.9.9.9']]) }]),
    );
    expect(queryInbox(open).lone).toMatchObject([{ detail: 'on 10.9.9.9', status: 'open' }]);
  });

  test('stops at what the row can show, and the rest take its place', async () => {
    const open = await createTestCase(
      formatAlertCsv(createScatteredRows(MOST_MEMBERS + 7, () => 'Mimikatz', 'critical')),
    );
    const [row] = queryInbox(open).lone;
    await recordVerdict(open, 'true-positive', { items: [row.id] });
    expect((await listJudgedNodeIds(open)).size).toBe(MOST_MEMBERS);
    expect(queryInbox(open).lone).toMatchObject([{ groupKey: row.groupKey, detail: 'on 7 devices · 7 bursts' }]);
  });

  test('reaches exactly the alerts that it shows, whatever was judged before and whatever the time range', async () => {
    const text = formatAlertCsv([
      ...THEFTS,
      ...createScatteredRows(45, (i) => `Anomaly in ${createWord(i)}`, 'low', 2),
      ...createScatteredRows(9, () => 'PLC stop', 'critical', 3),
    ]);
    const move = fc.record({ row: fc.nat(), step: fc.option(fc.nat()), days: fc.option(fc.nat(800)) });
    const open = await createTestCase(text);
    await fc.assert(
      fc.asyncProperty(fc.array(move, { minLength: 1, maxLength: 5 }), async (moves) => {
        await open.change({ journal: [] });
        const expected = new Set();
        for (const { row, step, days } of moves) {
          const period = days === null ? undefined : { start: 0, end: Date.UTC(2026, 2, 3 + days) };
          const { lone } = queryInbox(open, { period });
          if (!lone.length) continue;
          const item = lone[row % lone.length];
          const nodes = listShownNodes(open, item);
          expect(nodes.filter(({ id, start }) => expected.has(id) || start > period?.end)).toEqual([]);
          const meant = step === null ? nodes : [nodes[step % nodes.length]];
          await recordVerdict(open, 'authorised', step === null ? { items: [item.id] } : { nodes: [meant[0].id] });
          for (const { id } of meant) expected.add(id);
          expect(await listJudgedNodeIds(open)).toEqual(expected);
        }
        const listed = queryInboxRows(open).flatMap((item) => listShownNodes(open, item).map(({ id }) => id));
        expect(listed.length).toBe(new Set(listed).size);
        expect(listed.length).toBe((await listAlertRows(open)).filter(({ node }) => node.state !== 'greyed').length);
      }),
      { seed: 1, numRuns: 8 },
    );
  });
});
