import { describe, expect, test } from 'vitest';
import { runFortnight } from '../../../bench/memory/fortnight';
import { alertTable, caseOf, line, reportOf, uploadsOf } from '../../testing/engine';
import { every, memoryText, onDay, rememberDays, ROUTINE, tableOfDay } from '../../testing/memory';
import { act, ATTACK, itemsIn, judge, nodeId } from '../../testing/triage';
import { exportCase } from '../export';
import { QUERIES } from '../queries';

const THEFT = 'Large outbound data transfer 10.0.2.1>198.51.100.7';
const week = await rememberDays(5);
const compromised = (open) =>
  QUERIES.compromised(open.picture, {})
    .map(({ asset }) => asset.ids[0])
    .sort();
const statuses = (open) => itemsIn(open, 'open').map(({ status }) => status);
const undo = (open) => act(open, { type: 'undo', entry: open.picture.document.journal.at(-1).id });
const judgeFirst = (open, verdict) => judge(open, verdict, { stories: [itemsIn(open)[0].id] });
const clearAll = (open) =>
  act(open, { type: 'clear', assets: QUERIES.compromised(open.picture, {}).map(({ asset }) => asset) });

async function theftsIn(open) {
  const { nodes, chains } = await reportOf(open);
  const thefts = nodes.filter((node) => line(node).startsWith(THEFT));
  return [...new Set(thefts.map(({ id, state }) => (chains[0]?.nodes.includes(id) ? 'in the top chain' : state)))];
}

/** The attack comes just after midnight, and its hosts' routine goes on all day. */
async function escalated() {
  const open = await caseOf(tableOfDay(5, [...ROUTINE, ...ATTACK]), week);
  const before = { items: itemsIn(open, 'open'), analysed: open.picture.derived.analysed };
  await judgeFirst(open, 'escalated');
  return { open, before };
}

describe('a confirmed attack', () => {
  test('takes in what its hosts did since, and is finished all the same, without a new analysis', async () => {
    const { open, before } = await escalated();
    expect(compromised(open)).toEqual(['10.0.1.1', '10.0.2.1', '203.0.113.1']);
    expect(await theftsIn(open)).toContain('in the top chain');
    expect(await theftsIn(open)).not.toContain('greyed');
    expect(itemsIn(open, 'open').map(({ id }) => id)).toEqual(before.items.slice(1).map(({ id }) => id));
    expect(itemsIn(open)[0]).toMatchObject({
      id: before.items[0].id,
      title: before.items[0].title,
      status: 'escalated',
    });
    expect(open.picture.derived.analysed).toBe(before.analysed);
    await undo(open);
    expect([compromised(open), itemsIn(open, 'open')]).toEqual([[], before.items]);
  });

  test('hides no alert that was in the inbox', async () => {
    const open = await caseOf(tableOfDay(5, [...ROUTINE, ...ATTACK]), week);
    const { id } = (await reportOf(open)).nodes.findLast((node) => line(node).startsWith(THEFT));
    await act(open, { type: 'ungrey', subjects: { nodes: [id] } });
    const others = itemsIn(open, 'open').slice(1);
    await judgeFirst(open, 'true-positive');
    expect(itemsIn(open, 'open')).toEqual(others);
    expect(QUERIES.node(open.picture, id)).toMatchObject({ state: 'observed', isChained: false });
  });

  test('opens again as one item when more comes, and closes again', async () => {
    const { open, before } = await escalated();
    await open.add(uploadsOf([{ name: 'later', text: tableOfDay(7) }]));
    expect(statuses(open)).toEqual(['reopened', ...before.items.slice(1).map(({ status }) => status)]);
    await judgeFirst(open, 'true-positive');
    expect([statuses(open).includes('reopened'), itemsIn(open, 'closed').length]).toEqual([false, 1]);
    expect(compromised(open)).toHaveLength(3);
  });

  test('goes on in a later case, even under a rule, until it is cleared', async () => {
    expect(await theftsIn(await caseOf(tableOfDay(7), week))).toEqual(['greyed']);
    const first = (await escalated()).open;
    const later = await caseOf(tableOfDay(7), await memoryText(first));
    const keeps = { threat: true, source: true, target: true };
    await act(later, { type: 'rule', draft: { node: await nodeId(later, THEFT), keeps, start: 0, end: 2e12 } });
    expect([await theftsIn(later), statuses(later)]).toEqual([['in the top chain'], ['open']]);
    const { chains } = await reportOf(later);
    expect(chains[0].score).toBeGreaterThanOrEqual(0.5);
    expect(chains[0].account).toContain('continues the confirmed incident');
    await undo(later);

    await clearAll(later);
    expect(await theftsIn(later)).toEqual(['greyed']);
    // The older verdict is learned last, and still the later word wins.
    const cleared = (await caseOf(await memoryText(later))).picture.sources[0].memory;
    expect(compromised(await caseOf(tableOfDay(8), await memoryText(first, cleared)))).toEqual([]);
    await undo(later);
    expect(compromised(await caseOf(tableOfDay(8), await memoryText(later, cleared)))).toHaveLength(3);
  });

  test('lets go of a step that is detached', async () => {
    const { open } = await escalated();
    const { id } = (await reportOf(open)).nodes.findLast((node) => line(node).startsWith(THEFT));
    await act(open, { type: 'detach', subjects: { nodes: [id] } });
    expect(QUERIES.node(open.picture, id)).toMatchObject({ state: 'observed', isChained: false });
  });

  test('marks the attacker’s account, but not one that is everywhere, a guessed one or a shared address', async () => {
    const rows = [
      [0, 'Password guessing', '10.0.9.9', '10.0.1.1', 'high', 'bob'],
      [5, 'Encoded PowerShell', '', '10.0.1.1', 'high', 'ana'],
      [9, 'Credential dumping', '', '10.0.1.1', 'high', 'SYSTEM'],
      [12, 'Event log cleared', '', '10.0.1.1', 'high', 'backup'],
      ...[1, 2, 3, 4, 5].flatMap((host) => every(8, 'Software update check', '', `10.0.5.${host}`, 'low', 'backup')),
      [700, 'Software update check', '', '10.0.5.1', 'low', 'ana'],
    ];
    const text = alertTable(rows.map((row) => [...row.slice(0, 4), row.slice(4).join()])).replace(
      'severity',
      'severity,user',
    );
    const open = await caseOf(text, 'name,ip,shared\nnat,10.0.9.9,yes\npc,10.0.1.1,\nother,10.0.5.1,\n');
    await judge(open, 'true-positive', { threats: rows.slice(0, 4).map(([, threat]) => threat) });
    expect(compromised(open)).toEqual(['ana', 'pc']);
    const { nodes } = await reportOf(open);
    expect(nodes.find(({ start }) => start.includes('T11:40')).reasons.join()).toContain(
      'The account “ana” counts as compromised',
    );
  });

  test('leaves no name in a redacted export', async () => {
    const later = await caseOf(tableOfDay(7), await memoryText((await escalated()).open));
    const text = [...(await exportCase(later.picture, 'json', { redact: true }))].join('');
    expect(text).toContain('belonging to a confirmed incident');
    expect(text).not.toMatch(/10\.0\.[12]\.1/);
  });
});

describe('false positives', () => {
  const NOISY = [300, 'Mimikatz credential dumping', '', '10.0.1.3', 'critical'];
  const noisyNodes = async (open) =>
    (await reportOf(open)).nodes.filter((node) => line(node).includes('dumping >10.0.1.3'));
  const isLowered = (node) => node.reasons.some((reason) => reason.startsWith('It ranks lower'));
  const dismiss = (open, ...nodes) => judge(open, 'false-positive', { nodes: nodes.map(({ id }) => id) });

  test('rank their like lower from the second separate verdict, and grey nothing', async () => {
    const open = await caseOf(alertTable([0, 20, 40].flatMap((day) => onDay(day, [NOISY]))));
    const [first, second] = await noisyNodes(open);
    const [{ score }] = itemsIn(open);
    await dismiss(open, first, second);
    expect([itemsIn(open)[0].score, QUERIES.proposedRules(open.picture)]).toEqual([score, []]);
    await undo(open);
    await dismiss(open, first);
    expect(itemsIn(open)[0].score).toBe(score);
    await dismiss(open, second);
    expect(itemsIn(open, 'open')[0].score).toBeLessThan(score);
    expect((await noisyNodes(open)).map((node) => [node.state, isLowered(node)]).at(-1)).toEqual(['observed', true]);
  });

  test('teach later cases, lead to a rule, and stop teaching once one was true', async () => {
    let memory = week;
    for (const day of [5, 25]) {
      const open = await caseOf(tableOfDay(day, [...ROUTINE, NOISY]), memory);
      expect((await noisyNodes(open)).some(isLowered)).toBe(false);
      await dismiss(open, ...(await noisyNodes(open)));
      memory = await memoryText(open);
    }
    const open = await caseOf(tableOfDay(45, [...ROUTINE, NOISY]), memory);
    expect((await noisyNodes(open)).map(isLowered)).toEqual([true]);
    const [{ node, keeps, occasions }] = QUERIES.proposedRules(open.picture);
    await act(open, { type: 'rule', draft: { node, keeps, start: 0, end: 2e12 } });
    expect([occasions, (await noisyNodes(open))[0].state, QUERIES.proposedRules(open.picture)]).toEqual([
      2,
      'greyed',
      [],
    ]);
    await undo(open);

    await judge(open, 'true-positive', { nodes: [node] });
    await clearAll(open);
    const next = await caseOf(tableOfDay(46, [...ROUTINE, NOISY]), await memoryText(open));
    expect((await noisyNodes(next)).map(isLowered)).toEqual([false]);
  });
});

test('in a synthetic fortnight the inbox shrinks, and the last day’s attack is first', async () => {
  const { days, unattacked, attackRank, attackGreyed } = await runFortnight(1000);
  expect(unattacked.items).toBeLessThanOrEqual(days[0].items / 5);
  expect([attackRank, attackGreyed, days.flatMap(({ sensorWarnings }) => sensorWarnings)]).toEqual([1, 0, []]);
});
