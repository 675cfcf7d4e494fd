import { describe, expect, test } from 'vitest';
import { runFortnight } from '../../../bench/memory/fortnight';
import {
  formatAlertCsv,
  createTestCase,
  exportAsText,
  formatNodeLine,
  exportReport,
  toUploads,
} from '../../testing/engine';
import {
  repeatEveryHours,
  exportMemoryText,
  shiftToDay,
  rememberDays,
  ROUTINE_ROWS,
  formatDayCsv,
} from '../../testing/memory';
import { recordCommand, ATTACK_ROWS, queryInboxRows, recordVerdict, findNodeId } from '../../testing/triage';
import { QUERIES } from '../queries';

const THEFT = 'Large outbound data transfer 10.0.2.1>198.51.100.7';
const week = await rememberDays(5);
const listCompromised = (open) =>
  QUERIES.compromised(open.snapshot, {})
    .map(({ asset }) => asset.ids[0])
    .sort();
const listOpenStatuses = (open) => queryInboxRows(open, 'open').map(({ status }) => status);
const undo = (open) => recordCommand(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1).id });
const judgeFirst = (open, verdict) => recordVerdict(open, verdict, { items: [queryInboxRows(open)[0].id] });
const clearAll = (open) =>
  recordCommand(open, {
    type: 'clear',
    assets: QUERIES.compromised(open.snapshot, {}).map(({ asset }) => asset),
  });

async function listTheftStates(open) {
  const { nodes, chains } = await exportReport(open);
  const thefts = nodes.filter((node) => formatNodeLine(node).startsWith(THEFT));
  return [...new Set(thefts.map(({ id, state }) => (chains[0]?.nodes.includes(id) ? 'in the top chain' : state)))];
}

/** What is open work without being a step of a chain: in rows of lone alerts, or listed near a chain. */
const listOpenLoneIds = (open) =>
  queryInboxRows(open, 'open')
    .flatMap(({ id, score }) => QUERIES.inboxItem(open.snapshot, id)[score === undefined ? 'nodes' : 'nearbyNodes'])
    .map(({ id }) => id)
    .sort();

/** The attack comes just after midnight, and its hosts' routine goes on all day, from too late to be near the chain. */
async function createEscalatedCase() {
  const routine = ROUTINE_ROWS.filter(([minute]) => minute > 120);
  const open = await createTestCase(formatDayCsv(5, [...routine, ...ATTACK_ROWS]), week);
  const before = {
    items: queryInboxRows(open, 'open'),
    lone: listOpenLoneIds(open),
    analysed: open.snapshot.derived.analysed,
  };
  await judgeFirst(open, 'escalated');
  return { open, before };
}

describe('a confirmed attack', () => {
  test('takes in what its hosts did since, and is finished all the same, without a new analysis', async () => {
    const { open, before } = await createEscalatedCase();
    expect(listCompromised(open)).toEqual(['10.0.1.1', '10.0.2.1', '203.0.113.1']);
    expect(await listTheftStates(open)).toContain('in the top chain');
    expect(await listTheftStates(open)).not.toContain('greyed');
    expect(queryInboxRows(open, 'open').map(({ title }) => title)).toEqual(
      before.items.slice(1).map(({ title }) => title),
    );
    expect(listOpenLoneIds(open)).toEqual(before.lone);
    expect(queryInboxRows(open)[0]).toMatchObject({
      id: before.items[0].id,
      title: before.items[0].title,
      status: 'escalated',
    });
    expect(open.snapshot.derived.analysed).toBe(before.analysed);
    await undo(open);
    expect([listCompromised(open), queryInboxRows(open, 'open')]).toEqual([[], before.items]);
  });

  test('hides no alert that was in the inbox', async () => {
    const open = await createTestCase(formatDayCsv(5, [...ROUTINE_ROWS, ...ATTACK_ROWS]), week);
    const { id } = (await exportReport(open)).nodes.findLast(({ source }) => source === '10.0.1.1');
    await recordCommand(open, { type: 'ungrey', subjects: { nodes: [id] } });
    const before = listOpenLoneIds(open);
    await judgeFirst(open, 'true-positive');
    expect(before).toContain(id);
    expect(listOpenLoneIds(open)).toEqual(before);
    expect(QUERIES.node(open.snapshot, id)).toMatchObject({ state: 'observed', isChained: false });
  });

  test('opens again as one item when more comes, and closes again', async () => {
    const { open, before } = await createEscalatedCase();
    await open.add(toUploads([{ name: 'later', text: formatDayCsv(7) }]));
    expect(listOpenStatuses(open)).toEqual(['reopened', ...before.items.slice(1).map(({ status }) => status)]);
    await judgeFirst(open, 'true-positive');
    expect([listOpenStatuses(open).includes('reopened'), queryInboxRows(open, 'closed').length]).toEqual([false, 1]);
    expect(listCompromised(open)).toHaveLength(3);
  });

  test('goes on in a later case, even under a rule, until it is cleared', async () => {
    expect(await listTheftStates(await createTestCase(formatDayCsv(7), week))).toEqual(['greyed']);
    const first = (await createEscalatedCase()).open;
    const later = await createTestCase(formatDayCsv(7), await exportMemoryText(first));
    const keeps = { threat: true, source: true, target: true };
    await recordCommand(later, {
      type: 'rule',
      draft: { node: await findNodeId(later, THEFT), keeps, start: 0, end: 2e12 },
    });
    expect([await listTheftStates(later), listOpenStatuses(later)]).toEqual([['in the top chain'], ['open']]);
    const { chains } = await exportReport(later);
    expect(chains[0].score).toBeGreaterThanOrEqual(0.5);
    expect(chains[0].account).toContain('continues the confirmed incident');
    await undo(later);

    await clearAll(later);
    expect(await listTheftStates(later)).toEqual(['greyed']);
    // The older verdict is learned last, and still the later word wins.
    const cleared = (await createTestCase(await exportMemoryText(later))).snapshot.sources[0].memory;
    expect(listCompromised(await createTestCase(formatDayCsv(8), await exportMemoryText(first, cleared)))).toEqual([]);
    await undo(later);
    expect(listCompromised(await createTestCase(formatDayCsv(8), await exportMemoryText(later, cleared)))).toHaveLength(
      3,
    );
  });

  test('lets go of a step that is detached', async () => {
    const { open } = await createEscalatedCase();
    const { id } = (await exportReport(open)).nodes.findLast((node) => formatNodeLine(node).startsWith(THEFT));
    await recordCommand(open, { type: 'detach', subjects: { nodes: [id] } });
    expect(QUERIES.node(open.snapshot, id)).toMatchObject({ state: 'observed', isChained: false });
  });

  test('marks the attacker’s account, but not one that is everywhere, a guessed one or a shared address', async () => {
    const rows = [
      [0, 'Password guessing', '10.0.9.9', '10.0.1.1', 'high', 'bob'],
      [5, 'Encoded PowerShell', '', '10.0.1.1', 'high', 'ana'],
      [9, 'Credential dumping', '', '10.0.1.1', 'high', 'SYSTEM'],
      [12, 'Event log cleared', '', '10.0.1.1', 'high', 'backup'],
      ...[1, 2, 3, 4, 5].flatMap((host) =>
        repeatEveryHours(8, 'Software update check', '', `10.0.5.${host}`, 'low', 'backup'),
      ),
      [700, 'Software update check', '', '10.0.5.1', 'low', 'ana'],
    ];
    const text = formatAlertCsv(rows.map((row) => [...row.slice(0, 4), row.slice(4).join()])).replace(
      'severity',
      'severity,user',
    );
    const open = await createTestCase(text, 'name,ip,shared\nnat,10.0.9.9,yes\npc,10.0.1.1,\nother,10.0.5.1,\n');
    await recordVerdict(open, 'true-positive', { threats: rows.slice(0, 4).map(([, threat]) => threat) });
    expect(listCompromised(open)).toEqual(['ana', 'pc']);
    const { nodes } = await exportReport(open);
    expect(nodes.find(({ start }) => start.includes('T11:40')).reasons.join()).toContain(
      'The account “ana” counts as compromised',
    );
  });

  test('leaves no name in a redacted export', async () => {
    const later = await createTestCase(formatDayCsv(7), await exportMemoryText((await createEscalatedCase()).open));
    const text = await exportAsText(later, 'json', [], { redact: true });
    expect(text).toContain('belonging to a confirmed incident');
    expect(text).not.toMatch(/10\.0\.[12]\.1/);
  });
});

describe('false positives', () => {
  const NOISY = [300, 'Mimikatz credential dumping', '', '10.0.1.3', 'critical'];
  const listNoisyNodes = async (open) =>
    (await exportReport(open)).nodes.filter((node) => formatNodeLine(node).includes('dumping >10.0.1.3'));
  const isLowered = (node) => node.reasons.some((reason) => reason.startsWith('It ranks lower'));
  const dismiss = (open, ...nodes) => recordVerdict(open, 'false-positive', { nodes: nodes.map(({ id }) => id) });

  test('rank their like lower from the second separate verdict, and grey nothing', async () => {
    const open = await createTestCase(formatAlertCsv([0, 20, 40].flatMap((day) => shiftToDay(day, [NOISY]))));
    const [first, second] = await listNoisyNodes(open);
    const [{ score }] = queryInboxRows(open);
    await dismiss(open, first, second);
    expect([queryInboxRows(open)[0].score, QUERIES.proposedRules(open.snapshot)]).toEqual([score, []]);
    await undo(open);
    await dismiss(open, first);
    expect(queryInboxRows(open)[0].score).toBe(score);
    await dismiss(open, second);
    expect(queryInboxRows(open, 'open')[0].score).toBeLessThan(score);
    expect((await listNoisyNodes(open)).map((node) => [node.state, isLowered(node)]).at(-1)).toEqual([
      'observed',
      true,
    ]);
  });

  test('teach later cases, lead to a rule, and stop teaching once one was true', async () => {
    let memory = week;
    for (const day of [5, 25]) {
      const open = await createTestCase(formatDayCsv(day, [...ROUTINE_ROWS, NOISY]), memory);
      expect((await listNoisyNodes(open)).some(isLowered)).toBe(false);
      await dismiss(open, ...(await listNoisyNodes(open)));
      memory = await exportMemoryText(open);
    }
    const open = await createTestCase(formatDayCsv(45, [...ROUTINE_ROWS, NOISY]), memory);
    expect((await listNoisyNodes(open)).map(isLowered)).toEqual([true]);
    const [{ node, keeps, occasions }] = QUERIES.proposedRules(open.snapshot);
    await recordCommand(open, { type: 'rule', draft: { node, keeps, start: 0, end: 2e12 } });
    expect([occasions, (await listNoisyNodes(open))[0].state, QUERIES.proposedRules(open.snapshot)]).toEqual([
      2,
      'greyed',
      [],
    ]);
    await undo(open);

    await recordVerdict(open, 'true-positive', { nodes: [node] });
    await clearAll(open);
    const next = await createTestCase(formatDayCsv(46, [...ROUTINE_ROWS, NOISY]), await exportMemoryText(open));
    expect((await listNoisyNodes(next)).map(isLowered)).toEqual([false]);
  });
});

test('in a synthetic fortnight the inbox shrinks, and the last day’s attack is first', async () => {
  const { days, unattacked, attackRank, attackGreyed } = await runFortnight(1000);
  expect(unattacked.rows).toBeLessThanOrEqual(days[0].rows / 5);
  expect([attackRank, attackGreyed, days.flatMap(({ sensorWarnings }) => sensorWarnings)]).toEqual([1, 0, []]);
});

test('a host that is only scanned is not compromised, even if the scan makes it log anomalies', async () => {
  const rows = ['mail', 'web'].flatMap((host) => [
    [0, 'SSH scan', '', host, 'low'],
    [1, 'TLS invalid record', '', host, 'low'],
  ]);
  const open = await createTestCase(formatAlertCsv([...rows, [40, 'Credential dumping', '', 'web']]));
  await recordVerdict(open, 'escalated', { nodes: (await exportReport(open)).nodes.map(({ id }) => id) });
  expect(listCompromised(open)).toEqual(['web']);
});
