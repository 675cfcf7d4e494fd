// The keyboard's commands. The buttons and the help are drawn from this table too.
import { VERDICTS, type Verdict } from '../../model/triage';
import type { Deed, Subjects } from '../../worker/api';
import { moveInTable } from '../parts/table-cursor';
import { record, saveCaseFile, tell } from './actions';
import { ask } from './engine';
import { notify } from './notices';
import { usePreferences } from './preferences';
import { currentItems, currentStory } from './reading';
import { NOTHING_MARKED, select, selectStory, toggleMark, useSelection, VIEWS } from './selection';

interface Command {
  key: string;
  label: string;
  group: 'Move' | 'Judge' | 'Change the chain' | 'Case';
  run: () => unknown;
}

const state = useSelection.getState;
const focus = (id: string): void => void requestAnimationFrame(() => document.getElementById(id)?.focus());

async function moveInInbox(by: number): Promise<void> {
  if (state().view !== 'Triage') return moveInTable(by);
  const [items, story] = await Promise.all([currentItems(), currentStory()]);
  const next = items.at(Math.max(0, items.findIndex(({ id }) => id === story?.id) + by));
  if (next) selectStory(next.id);
}

async function moveInChain(by: number): Promise<void> {
  const nodes = (await currentStory())?.nodes ?? [];
  const at = nodes.findIndex(({ id }) => id === state().node) + by;
  select({ node: at < 0 ? undefined : nodes.at(Math.min(at, nodes.length - 1))?.id, alert: undefined });
}

/** What a command applies to: whatever is marked, else the chain in the inbox, else the selected node. */
async function subjectsFor(scope: 'chain' | 'step'): Promise<Subjects> {
  const { marked, view, node } = state();
  if (scope === 'chain' && Object.values(marked).some(({ length }) => length)) return marked;
  if (scope === 'step' && marked.nodes.length) return { nodes: marked.nodes };
  if (node !== undefined && (scope === 'step' || view !== 'Triage')) return { nodes: [node] };
  const story = view === 'Triage' ? await currentStory() : undefined;
  return story && (scope === 'chain' || story.nodes.length === 1) ? { stories: [story.id] } : {};
}

async function apply(scope: 'chain' | 'step', deedFor: (subjects: Subjects) => Deed): Promise<boolean> {
  const done = await record(deedFor(await subjectsFor(scope)), state().note.trim());
  if (done) select({ note: '', marked: NOTHING_MARKED });
  return done;
}

/** Then moves on to the next item, if this one has left the inbox. */
async function judge(scope: 'chain' | 'step', verdict: Verdict | null): Promise<void> {
  const [before, story] = await Promise.all([currentItems(), currentStory()]);
  if (!(await apply(scope, (subjects) => ({ type: 'verdict', verdict, subjects }))) || state().view !== 'Triage')
    return;
  const left = new Set((await currentItems()).map(({ id }) => id));
  const at = before.findIndex(({ id }) => id === story?.id);
  if (story && at >= 0 && !left.has(story.id))
    selectStory([...before.slice(at), ...before.slice(0, at).reverse()].find(({ id }) => left.has(id))?.id);
}

async function mark(): Promise<void> {
  const { view, node } = state();
  const story = view === 'Triage' && node === undefined ? await currentStory() : undefined;
  if (story) toggleMark('stories', story.id);
  else if (node !== undefined) toggleMark('nodes', node);
}

async function selectedNode() {
  const { node, view } = state();
  const { nodes = [] } = (view === 'Triage' && (await currentStory())) || {};
  const id = node ?? (nodes.length === 1 ? nodes[0].id : undefined);
  const found = id === undefined ? null : await ask('node', id);
  if (!found) notify({ text: 'Select a step first.' });
  return found;
}

async function merge(): Promise<void> {
  const { marked } = state();
  const stories = [...new Set([...marked.stories, (await currentStory())?.id ?? []].flat())];
  if (stories.length + marked.nodes.length < 2) return notify({ text: 'Mark what to merge with x first.' });
  await apply('chain', () => ({ type: 'merge', subjects: { stories, nodes: marked.nodes } }));
}

async function takeOwnership(): Promise<void> {
  const { name } = usePreferences.getState();
  if (!name) return select({ dialog: { type: 'settings' } });
  const owner = (await currentStory())?.owner === name ? '' : name;
  await apply('chain', (subjects) => ({ type: 'assign', owner, subjects }));
}

async function undo(): Promise<void> {
  const last = (await ask('history')).find(({ canUndo }) => canUndo);
  if (last) await record({ type: 'undo', entry: last.id });
  else notify({ text: 'There is nothing to undo.' });
}

const onStep = (type: 'ungrey' | 'detach' | 'split' | 'confirm' | 'reject') => () =>
  apply('step', (subjects) => ({ type, subjects }));

export const VERDICT_KEYS: Record<Verdict, string> = {
  'true-positive': 't',
  'false-positive': 'f',
  authorised: 'a',
  escalated: 'e',
};

const group = (name: Command['group'], commands: [key: string, label: string, run: () => unknown][]): Command[] =>
  commands.map(([key, label, run]) => ({ key, label, run, group: name }));
const verdicts = Object.entries(VERDICT_KEYS) as [Verdict, string][];

export const COMMANDS: Command[] = [
  ...group('Move', [
    ['j', 'Next item or row', () => moveInInbox(1)],
    ['k', 'Previous item or row', () => moveInInbox(-1)],
    ['n', 'Next step', () => moveInChain(1)],
    ['p', 'Previous step', () => moveInChain(-1)],
    ['v', 'Graph or plant map', () => select({ picture: state().picture === 'graph' ? 'map' : 'graph' })],
    ['/', 'Search the alerts', () => (select({ view: 'Alerts' }), focus('search'))],
    [
      'Escape',
      'Clear the step, the marks and the time range',
      () => select({ node: undefined, alert: undefined, period: undefined, marked: NOTHING_MARKED }),
    ],
    ...VIEWS.map((view, i): [string, string, () => void] => [String((i + 1) % 10), view, () => select({ view })]),
  ]),
  ...group('Judge', [
    ...verdicts.map(([verdict, key]): [string, string, () => unknown] => [
      key,
      VERDICTS[verdict],
      () => judge('chain', verdict),
    ]),
    ['o', 'Open again', () => judge('chain', null)],
    ...verdicts.map(([verdict, key]): [string, string, () => unknown] => [
      key.toUpperCase(),
      `${VERDICTS[verdict]}, this step only`,
      () => judge('step', verdict),
    ]),
    ['O', 'Open this step again', () => judge('step', null)],
    ['w', 'Write a note for the next verdict', () => focus('note')],
    ['x', 'Mark for a bulk verdict', mark],
    [
      '*',
      'Mark everything with this signature',
      async () => [await selectedNode()].forEach((node) => node && toggleMark('threats', node.threat)),
    ],
    ['i', 'Take it, or hand it back', takeOwnership],
    [
      'r',
      'Make a rule for known activity',
      async () => [await selectedNode()].forEach((node) => node && select({ dialog: { type: 'rule', node: node.id } })),
    ],
  ]),
  ...group('Change the chain', [
    ['c', 'Confirm the recovered step', onStep('confirm')],
    ['C', 'Reject the recovered step', onStep('reject')],
    ['g', 'Un-grey', onStep('ungrey')],
    ['d', 'Detach', onStep('detach')],
    ['s', 'Split here', onStep('split')],
    ['m', 'Merge with the marked', merge],
  ]),
  ...group('Case', [
    ['u', 'Undo', undo],
    ['X', 'Export', () => select({ dialog: { type: 'export' } })],
    ['S', 'Save to a file', saveCaseFile],
    ['?', 'This help', () => select({ dialog: { type: 'help' } })],
  ]),
];

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that quick typing acts on what each key before it has selected. */
export function runCommand(key: string): boolean {
  const command = COMMANDS.find((other) => other.key === key);
  if (command) queue = queue.then(command.run).catch(tell);
  return command !== undefined;
}

export function onKeyDown(event: KeyboardEvent): void {
  const { target, key, ctrlKey, metaKey, altKey, repeat } = event;
  if (ctrlKey || metaKey || altKey || !(target instanceof Element) || target.closest('dialog')) return;
  if (
    target instanceof HTMLElement &&
    target.matches('textarea, select, input:not([type=checkbox], [type=range], [type=file])')
  ) {
    if (key === 'Escape' || (key === 'Enter' && target.id === 'note')) target.blur();
    return;
  }
  // A held key may run through the inbox, but must not judge it.
  if ((!repeat || 'jknp'.includes(key)) && runCommand(key)) event.preventDefault();
}
