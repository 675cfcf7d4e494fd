import { describe, expect, test } from 'vitest';
import { PAPER_EXAMPLE, generateSamplePlant } from '../../sample';
import {
  formatAlertCsv,
  createTestCase,
  formatNodeLine,
  exportReport,
  listStepLines,
  toUploads,
} from '../../testing/engine';
import { ATTACK_ROWS, listAlertVerdicts } from '../../testing/triage';
import { QUERIES } from '../queries';

const act = (open, command, note = '') => open.recordCommand(command, { by: 'analyst', note, at: 1 });
const inbox = (open, show = 'all') => QUERIES.inbox(open.snapshot, { show, by: 'analyst', limit: 50 });
const first = (open) => inbox(open).chains[0];
const judge = (open, verdict) => act(open, { type: 'verdict', verdict, subjects: { items: [first(open).id] } });
const undo = (open) => act(open, { type: 'undo', entry: open.snapshot.document.journal.at(-1).id });
const nodeCalled = async (open, start) =>
  (await exportReport(open)).nodes.find((node) => formatNodeLine(node).startsWith(start));
const onNode = async (open, type, start) =>
  act(open, { type, subjects: { nodes: [(await nodeCalled(open, start)).id] } });

describe('a verdict', () => {
  test('closes a chain and records it as it was; an undo opens it and adds to the history', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await judge(open, 'true-positive');
    expect([inbox(open, 'open').chains, first(open).status]).toEqual([[], 'closed']);
    expect(open.snapshot.document.journal[0].action.chains[0].steps).toHaveLength(4);
    await undo(open);
    expect([first(open).status, open.snapshot.document.journal.length]).toEqual(['open', 2]);
    await undo(open);
    expect(first(open).status).toBe('closed');
  });

  test('stays with its alerts through an inventory, a new clock and new settings', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await judge(open, 'true-positive');
    await open.add(toUploads([{ name: 'devices', text: 'name,ip,type\npc,10.0.1.1,workstation\n' }]));
    await open.configure('file1', { site: 'north', clockOffset: 7200 });
    await open.change({ settings: { ...open.snapshot.document.settings, rho: 0.3 } });
    expect(first(open)).toMatchObject({ status: 'closed', judgement: { verdict: 'true-positive' } });
  });

  test('that confirms a chain spares a step that was judged false by itself, and no other', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    const dismiss = async (start) =>
      act(open, {
        type: 'verdict',
        verdict: 'false-positive',
        subjects: { nodes: [(await nodeCalled(open, start)).id] },
      });
    await dismiss('Credential');
    await judge(open, 'escalated');
    expect(await listAlertVerdicts(open)).toEqual(['escalated', 'escalated', 'escalated', 'false-positive']);
    expect(open.snapshot.document.journal.at(-1).summary).toMatch(/, except 1 step judged false or authorised$/);
    expect(inbox(open).counts).toMatchObject({ open: 0, escalated: 1, all: 1 });
    expect(QUERIES.compromised(open.snapshot, {}).map(({ asset }) => asset.ids[0])).not.toContain('10.0.2.1');

    const confirmed = Array(4).fill('true-positive');
    await judge(open, 'false-positive');
    await judge(open, 'true-positive');
    expect(await listAlertVerdicts(open)).toEqual(confirmed);
    for (const [, signature] of ATTACK_ROWS) await dismiss(signature);
    await judge(open, 'true-positive');
    expect(await listAlertVerdicts(open)).toEqual(confirmed);
  });

  test('that escalates keeps a chain in progress when new steps reopen it', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS.slice(0, 3)));
    await judge(open, 'escalated');
    expect(inbox(open).counts).toMatchObject({ open: 0, escalated: 1 });
    await open.add(toUploads([{ name: 'later', text: formatAlertCsv(ATTACK_ROWS.slice(3)) }]));
    expect(inbox(open).counts).toMatchObject({ open: 1, escalated: 1, closed: 0, all: 1 });
    await judge(open, 'true-positive');
    expect(inbox(open).counts).toMatchObject({ open: 0, escalated: 0, closed: 1 });
  });

  test('that confirms tells an outside attacker from the hosts that it took', async () => {
    const open = await createTestCase(
      formatAlertCsv([[0, 'SQL injection', '203.0.113.1', '10.0.1.1'], ...ATTACK_ROWS.slice(1)]),
    );
    await judge(open, 'true-positive');
    const marked = QUERIES.compromised(open.snapshot, {}).map(({ device, isOutside }) => [device, isOutside]);
    expect(Object.fromEntries(marked)).toEqual({ '203.0.113.1': true, '10.0.1.1': false, '10.0.2.1': false });
  });

  test('does not cover new steps, which reopen the chain', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await judge(open, 'true-positive');
    await open.add(
      toUploads([{ name: 'more', text: formatAlertCsv([[30, 'PsExec service', '10.0.2.1', '10.0.3.1']]) }]),
    );
    expect(inbox(open, 'open').chains).toMatchObject([{ status: 'reopened' }]);
  });
});

test('known activity changes the ranking, and leaves the matrix alone', async () => {
  const open = await createTestCase(...generateSamplePlant());
  const before = await exportReport(open);
  const draft = {
    node: before.chains[0].nodes.at(-1),
    keeps: { threat: true, source: false, target: true },
    start: 0,
    end: 2e12,
  };
  await act(open, { type: 'rule', draft });
  const after = await exportReport(open);
  expect(after.matrix.grades).toEqual(before.matrix.grades);
  expect(after.chains[0].score).toBeLessThan(before.chains[0].score);
});

test('a chain is new until it has been looked at, and has an owner once taken', async () => {
  const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
  expect([inbox(open, 'new').chains.length, inbox(open, 'mine').chains.length]).toEqual([1, 0]);
  await open.markSeen(first(open).id, 'analyst');
  await act(open, { type: 'assign', owner: 'analyst', subjects: { items: [first(open).id] } });
  expect([inbox(open, 'new').chains.length, inbox(open, 'mine').chains.length]).toEqual([0, 1]);
});

describe('changing a chain', () => {
  test('split, then merge', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await onNode(open, 'split', 'SMB exploit');
    expect((await exportReport(open)).chains.map(({ nodes }) => nodes.length)).toEqual([2, 2]);
    await act(open, { type: 'merge', subjects: { items: inbox(open).chains.map(({ id }) => id) } });
    expect((await exportReport(open)).chains.map(({ nodes }) => nodes.length)).toEqual([4]);
  });

  test('detach', async () => {
    const open = await createTestCase(formatAlertCsv(ATTACK_ROWS));
    await onNode(open, 'detach', 'Credential');
    expect([listStepLines(await exportReport(open)).length, inbox(open).lone[0].title]).toEqual([
      3,
      'Credential dumping',
    ]);
  });

  test('reject a recovered step, undo, and un-grey a node', async () => {
    const open = await createTestCase(...PAPER_EXAMPLE);
    const inState = async (state) =>
      (await exportReport(open)).nodes.filter((node) => node.state === state).map(({ id }) => id);
    await act(open, { type: 'reject', subjects: { nodes: await inState('recovered') } });
    expect(await inState('recovered')).toEqual([]);
    await undo(open);
    await act(open, { type: 'ungrey', subjects: { nodes: await inState('greyed') } });
    expect([(await inState('recovered')).length, await inState('greyed')]).toEqual([1, []]);
  });
});

test('a rule greys what it names until it expires, and hides nothing', async () => {
  const scans = [0, 3000].flatMap((minute) =>
    ['10.0.0.2', '10.0.0.3'].map((to) => [minute, 'SQL injection', '10.0.0.1', to]),
  );
  const open = await createTestCase(formatAlertCsv(scans));
  const { id, start } = await nodeCalled(open, 'SQL injection 10.0.0.1>10.0.0.2');
  const keeps = { threat: true, source: true, target: true };
  await act(open, { type: 'rule', draft: { node: id, keeps, start: 0, end: Date.parse(start) + 86_400_000 } });
  const { nodes } = await exportReport(open);
  expect([nodes.length, nodes.filter(({ state }) => state === 'greyed').map((node) => node.id)]).toEqual([4, [id]]);
});
