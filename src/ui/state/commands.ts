// The keyboard's commands. The buttons and the help are drawn from this table too.
import type { Node } from '../../model/chain';
import { isAffirmed } from '../../model/response';
import { VERDICTS, type Verdict } from '../../model/triage';
import { listed, quoted } from '../../model/words';
import type { Command, InboxItem } from '../../worker/api';
import { moveInTable } from '../parts/table-cursor';
import { record, saveCaseFile, tell } from './actions';
import { ask } from './engine';
import { notify } from './notices';
import { holdTrigger } from './once';
import { choosePicture, narrowSteps } from './picture';
import { usePreferences } from './preferences';
import { currentInbox, currentItems, currentStory } from './reading';
import {
  hasMarks,
  NOTHING_MARKED,
  select,
  selectStory,
  setNote,
  showMoreOfInbox,
  showPivot,
  toggleMark,
  useSelection,
  VIEWS,
} from './selection';
import { shownExample, shownNode, shownNoteKey, shownStory, subjectsFor, type Scope } from './subjects';

interface KeyCommand {
  key: string;
  label: string;
  group: 'Move' | 'Judge' | 'Change the chain' | 'Case';
  run: () => unknown;
}

const state = useSelection.getState;

async function focus(id: string): Promise<void> {
  if (!document.getElementById(id)) await new Promise(requestAnimationFrame);
  document.getElementById(id)?.focus();
}

async function search(): Promise<void> {
  select({ view: 'Alerts' });
  await focus('search');
}

async function moveInInbox(by: number): Promise<void> {
  if (state().view !== 'Triage') return moveInTable(by);
  const [{ chains, lone, totals }, story] = await Promise.all([currentInbox(), currentStory()]);
  const endsPage = (shown: InboxItem[], passing: number): boolean =>
    shown.length < passing && shown.at(-1)?.id === story?.id;
  if (by > 0 && (endsPage(chains, totals.chains.passing) || endsPage(lone, totals.lone.passing))) showMoreOfInbox();
  const items = await currentItems();
  const next = items.at(Math.max(0, items.findIndex(({ id }) => id === story?.id) + by));
  if (next) selectStory(next.id);
}

async function moveInChain(by: number): Promise<void> {
  const story = await shownStory();
  if (!story) return;
  const nodes = narrowSteps(story, state().party);
  const at = nodes.findIndex(({ id }) => id === state().node) + by;
  select({ node: at < 0 ? undefined : nodes.at(Math.min(at, nodes.length - 1))?.id, alert: undefined });
}

async function switchPicture(): Promise<void> {
  const story = await shownStory();
  if (story) select({ picture: choosePicture(story, state().picture) === 'overview' ? 'graph' : 'overview' });
}

async function apply(command: Command): Promise<boolean> {
  const key = await shownNoteKey();
  const done = await record(command, key === undefined ? '' : state().notes[key]?.trim());
  if (done) select({ marked: NOTHING_MARKED, carried: [] });
  if (done && key !== undefined) setNote(key, '');
  return done;
}

/** If the item has left the inbox, moves on to what is left of its row, or else to the next. */
async function judge(scope: Scope, verdict: Verdict | null): Promise<void> {
  const [before, story, subjects] = await Promise.all([currentItems(), shownStory(), subjectsFor(scope)]);
  const chosen = state().story;
  if (!(await apply({ type: 'verdict', verdict, subjects })) || !story) return;
  const after = await currentItems();
  const left = new Set(after.map(({ id }) => id));
  // The analyst may have turned to something else while the verdict was being recorded.
  if (state().view !== 'Triage' || state().story !== chosen) return;
  const at = before.findIndex(({ id }) => id === story.id);
  const hasLeft = at >= 0 && !left.has(story.id);
  if (hasLeft) {
    const { likeness, status } = before[at];
    const remainder = after.find(
      (item) => likeness !== undefined && item.likeness === likeness && item.status === status,
    );
    const neighbour = [...before.slice(at), ...before.slice(0, at).reverse()].find(({ id }) => left.has(id));
    selectStory((remainder ?? neighbour)?.id);
  }

  const stories = subjects.stories?.length ? subjects.stories : [story.id].filter(() => hasLeft);
  if (!verdict || !stories.length || (!hasLeft && stories.join() === story.id)) return;
  const titles = stories.map((id) => quoted(before.find((item) => item.id === id)?.title ?? story.title));
  select({ justJudged: { stories, title: listed(titles) } });
}

async function mark(): Promise<void> {
  const story = state().node === undefined ? await shownStory() : undefined;
  if (story) toggleMark('stories', story.id);
  else await withNode(({ id }) => toggleMark('nodes', id));
}

async function withNode(act: (node: Node) => void): Promise<void> {
  const node = await shownExample();
  if (node) act(node);
  else notify({ text: 'Select a step first.' });
}

/** Into the chain that is shown. In a table, the marked rows and the selected one make a chain of their own. */
async function merge(): Promise<void> {
  const { marked, carried } = state();
  const story = await shownStory();
  const others = story ? carried : [(await shownNode())?.id ?? []].flat();
  const stories = story ? [...new Set([...marked.stories, story.id])] : [];
  const nodes = [...new Set([...marked.nodes, ...others])];
  if (stories.length + nodes.length > 1) await apply({ type: 'merge', subjects: { stories, nodes } });
  else if (marked.nodes.length) notify({ text: 'Select the chain to merge it into under Triage, and press m there.' });
  else notify({ text: 'Mark what to merge with x first.' });
}

async function takeOwnership(): Promise<void> {
  const { name } = usePreferences.getState();
  if (!name) return select({ dialog: { type: 'settings' } });
  const isMine = !hasMarks(state().marked) && (await shownStory())?.owner === name;
  await apply({ type: 'assign', owner: isMine ? '' : name, subjects: await subjectsFor('chain') });
}

/** A verdict moves on to the next item, but the one to respond to is the attack that was just confirmed. */
async function respond(): Promise<void> {
  const judgedId = state().justJudged?.stories.at(0);
  const judged = judgedId === undefined ? null : await ask('story', judgedId);
  if (judged && isAffirmed(judged)) selectStory(judged.id);
  const story = await shownStory();
  if (story) select({ dialog: { type: 'response', story: story.id } });
  else notify({ text: 'Select a chain or an alert under Triage first.' });
}

async function undo(): Promise<void> {
  const last = (await ask('history')).find(({ canUndo }) => canUndo);
  if (last) await record({ type: 'undo', entry: last.id });
  else notify({ text: 'There is nothing to undo.' });
}

const onStep = (type: 'ungrey' | 'detach' | 'split' | 'confirm' | 'reject') => async () =>
  apply({ type, subjects: await subjectsFor('step') });

export const VERDICT_KEYS: Record<Verdict, string> = {
  'true-positive': 't',
  'false-positive': 'f',
  authorised: 'a',
  escalated: 'e',
};

const group = (name: KeyCommand['group'], commands: [key: string, label: string, run: () => unknown][]): KeyCommand[] =>
  commands.map(([key, label, run]) => ({ key, label, run, group: name }));
const verdicts = Object.entries(VERDICT_KEYS) as [Verdict, string][];

export const COMMANDS: KeyCommand[] = [
  ...group('Move', [
    ['j', 'Next item or row', () => moveInInbox(1)],
    ['k', 'Previous item or row', () => moveInInbox(-1)],
    ['n', 'Next step', () => moveInChain(1)],
    ['p', 'Previous step', () => moveInChain(-1)],
    ['b', 'By host and account, or by step', switchPicture],
    ['v', 'To the plant map, and back', () => select({ picture: state().picture === 'map' ? undefined : 'map' })],
    [
      'P',
      'The page of the step’s target',
      () => withNode(({ target }) => showPivot({ type: 'device', value: target })),
    ],
    ['/', 'Search the alerts', search],
    [
      'Escape',
      'Clear the step, the marks and the time range',
      () =>
        select({
          node: undefined,
          alert: undefined,
          party: undefined,
          period: undefined,
          marked: NOTHING_MARKED,
          carried: [],
        }),
    ],
    ['h', 'Shift', () => select({ view: 'Shift' })],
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
    ['*', 'Mark everything with this signature', () => withNode(({ threat }) => toggleMark('threats', threat))],
    ['i', 'Take it, or hand it back', takeOwnership],
    ['R', 'Respond: contain it, and NIS2', respond],
    ['r', 'Make a rule for known activity', () => withNode(({ id }) => select({ dialog: { type: 'rule', node: id } }))],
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
/** A key that leads to a text field is waiting its turn. What is typed meanwhile is text, and no command. */
let awaitsField = false;

/** One at a time, so that quick typing acts on what each key before it has selected. */
export function runCommand(key: string): boolean {
  const command = COMMANDS.find((other) => other.key === key);
  if (!command) return false;
  queue = holdTrigger(queue.then(command.run).catch(tell));
  if (key === 'w' || key === '/') {
    awaitsField = true;
    queue = queue.then(() => (awaitsField = false));
  }
  return true;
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
  if (awaitsField) return;
  // A held key may run through the inbox, but must not judge it.
  if ((!repeat || 'jknp'.includes(key)) && runCommand(key)) event.preventDefault();
}
