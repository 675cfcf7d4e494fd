import { expect, test } from 'vitest';
import { parseStoredCase } from '../../storage/schema';
import { createTestCase, exportReport, formatAlertCsv, toUploads } from '../../testing/engine';
import { recordCommand, recordVerdict } from '../../testing/triage';
import { QUERIES } from '../queries';
import { buildCaseBundle } from '../saving/stored-case';

const BACKUP = 'powershell -File C:\\Jobs\\backup.ps1';
const ATTACK = 'powershell -enc SQBFAFgA';
const csv = (rows) =>
  `time,signature,host,user,Command Line\n${rows
    .map(([minute, user, line]) => `${1773482400 + 60 * minute},Encoded PowerShell,pc1,${user},${line}\n`)
    .join('')}`;
// The last two alerts are one burst.
const ROWS = [
  [0, 'svc-backup', BACKUP],
  [60, 'svc-backup', `${BACKUP.toUpperCase()}  -Full`],
  [120, 'ana', ATTACK],
  [180, 'svc-backup', BACKUP],
  [181, 'svc-backup', ATTACK],
];
const onLine = (how, value) => ({ on: 'field', name: 'command_line', test: how, value });
const greyedIn = async (open) =>
  (await exportReport(open)).nodes.flatMap(({ reasons }, i) => (reasons[0].startsWith('Greyed: a rule') ? i : []));
const lastEntry = (open) => open.snapshot.document.journal.at(-1).id;

async function withRule(conditions, note = 'Nightly backup') {
  const open = await createTestCase(csv(ROWS));
  const [{ id: node }] = (await exportReport(open)).nodes;
  const draft = { node, keeps: { threat: true }, conditions, start: 0, end: 2e12 };
  await recordCommand(open, { type: 'rule', draft }, note);
  return { open, draft, node };
}

test.each([
  [[onLine('is', BACKUP)], [0]],
  [[onLine('starts', BACKUP)], [0, 1]],
  [[onLine('ends', '.ps1 -full')], [1]],
  [[onLine('contains', '-enc')], [2]],
  [[{ ...onLine('contains', 'e'), name: 'absent' }], []],
  [[{ on: 'entity', name: 'account', test: 'starts', value: 'SVC-' }], [0, 1, 3]],
  [[{ on: 'entity', name: 'account', test: 'is', value: 'ana' }, onLine('is', BACKUP)], []],
])('a rule greys a burst only if every alert meets %j', async (conditions, greyed) => {
  const { open, draft } = await withRule(conditions);
  expect(await greyedIn(open)).toEqual(greyed);
  expect((await QUERIES.rulePreview(open.snapshot, draft)).bursts).toBe(greyed.length);
});

test.each([
  [true, [0]],
  [false, [0, 1]],
])('a rule that keeps “no source” (%s) greys %j, also after an edit', async (source, greyed) => {
  const open = await createTestCase(
    formatAlertCsv([
      [0, 'Encoded PowerShell', '', '10.0.0.1'],
      [600, 'Encoded PowerShell', '10.0.0.9', '10.0.0.1'],
    ]),
  );
  const [{ id: node }] = (await exportReport(open)).nodes;
  expect((await QUERIES.ruleChoices(open.snapshot, { node })).parts.source).toBeNull();
  const draft = { keeps: { threat: true, source, target: true }, start: 0, end: 2e12 };
  await recordCommand(open, { type: 'rule', draft: { ...draft, node } });
  expect(await greyedIn(open)).toEqual(greyed);
  await recordCommand(open, { type: 'rule', draft: { ...draft, replaces: lastEntry(open), end: 3e12 } });
  expect(await greyedIn(open)).toEqual(greyed);
});

test('a burst leaves a rule when it gains an alert that fails it', async () => {
  const { open } = await withRule([onLine('starts', BACKUP)]);
  await open.add(toUploads([{ name: 'later', text: csv([[61, 'svc-backup', ATTACK]]) }]));
  expect(await greyedIn(open)).toEqual([0]);
});

test('what a rule greys names it, with its note', async () => {
  const { open, node } = await withRule([onLine('is', BACKUP)]);
  expect((await exportReport(open)).nodes[0].reasons[1]).toBe(
    `The rule “Nightly backup” covers “Encoded PowerShell” from any source on any device, where the field “command_line” is “${BACKUP}”, until 2033-05-18 03:33 UTC.`,
  );
  expect(QUERIES.rulesOn(open.snapshot, node)).toEqual([{ id: lastEntry(open), note: 'Nightly backup' }]);
});

test('an edit replaces its rule, a removal ends it, and each can be undone', async () => {
  const { open, draft } = await withRule([onLine('is', BACKUP)]);
  const edit = (changes, note) =>
    recordCommand(
      open,
      { type: 'rule', draft: { ...draft, node: undefined, replaces: lastEntry(open), ...changes } },
      note,
    );
  const notes = () => QUERIES.rules(open.snapshot).map(({ note }) => note);
  await expect(edit({}, 'Nightly backup')).rejects.toThrow('already in force');
  await edit({ conditions: [onLine('starts', BACKUP)] }, 'Wider');
  const edited = lastEntry(open);
  expect([notes(), await greyedIn(open)]).toEqual([['Wider'], [0, 1]]);

  await recordCommand(open, { type: 'remove-rule', replaces: edited });
  expect([notes(), await greyedIn(open)]).toEqual([[], []]);
  await recordCommand(open, { type: 'undo', entry: lastEntry(open) });
  expect(notes()).toEqual(['Wider']);
  await recordCommand(open, { type: 'undo', entry: edited });
  expect([notes(), await greyedIn(open)]).toEqual([['Nightly backup'], [0]]);
});

test('the entity of a rule of version 2 becomes a condition', async () => {
  const { stored } = await buildCaseBundle((await withRule([])).open.snapshot);
  const [entry] = stored.journal;
  const rule = { ...entry.action.rule, entity: { type: 'account', value: 'ana' } };
  const { journal } = parseStoredCase({
    ...stored,
    version: 2,
    journal: [{ ...entry, action: { type: 'rule', rule } }],
  });
  expect(journal[0].action.rule.conditions).toEqual([{ on: 'entity', name: 'account', test: 'is', value: 'ana' }]);
});

test('a rule that was stored with an invisible mark in its threat’s name still holds', async () => {
  const open = await createTestCase(formatAlertCsv([[0, 'Mail removed\u200b', '', 'pc1']]));
  const action = { type: 'rule', rule: { threat: 'Mail removed\u200b', start: 0, end: 2e12 } };
  await open.change({ journal: [{ id: 'old', at: 0, by: '', note: '', summary: '', action }] });
  expect(await greyedIn(open)).toEqual([0]);
});

test.each([1, 2])('a verdict on an item of %i steps that a rule covers is saved', async (count) => {
  const { open } = await withRule([]);
  const nodes = (await exportReport(open)).nodes.slice(0, count).map(({ id }) => id);
  if (count > 1) await recordCommand(open, { type: 'merge', subjects: { nodes } });
  await recordVerdict(open, 'escalated', { items: [`c${nodes[0]}`] });
  const { stored, omissions } = await buildCaseBundle(open.snapshot);
  expect(omissions).toEqual([]);
  const { verdict, chains } = stored.journal.at(-1).action;
  expect(verdict).toBe('escalated');
  expect(chains[0].score).toBeGreaterThan(0);
});
