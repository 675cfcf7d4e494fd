// The keyboard's commands. The buttons and the help are drawn from this table too.
import type { ChainNode } from '../../model/chain';
import { isAffirmed } from '../../model/response';
import { VERDICTS, type Verdict } from '../../model/triage';
import { formatList, quoteText } from '../../model/format';
import type { Command, InboxItemSummary } from '../../worker/api';
import { moveInTable } from '../components/table-cursor';
import { submitCommand, saveCaseFile, notifyError } from './actions';
import { queryEngine } from './engine';
import { notify } from './notices';
import { blockControlUntilDone } from './double-click-guard';
import { chooseDiagram, filterStepsByParty } from './diagram';
import { usePreferences } from './preferences';
import { fetchInbox, fetchInboxRows, fetchSelectedItem } from './selection-queries';
import {
  hasMarks,
  NOTHING_MARKED,
  select,
  selectItem,
  setNote,
  showMoreOfInbox,
  showPivot,
  toggleMark,
  useSelection,
  VIEWS,
} from './selection';
import {
  fetchRepresentativeNode,
  fetchShownNode,
  fetchShownNoteKey,
  fetchShownItem,
  fetchSubjects,
  type CommandScope,
} from './subjects';

interface KeyCommand {
  key: string;
  label: string;
  group: 'Move' | 'Judge' | 'Change the chain' | 'Case';
  run: () => unknown;
}

const getSelectionState = useSelection.getState;

async function focusElement(id: string): Promise<void> {
  if (!document.getElementById(id)) await new Promise(requestAnimationFrame);
  document.getElementById(id)?.focus();
}

async function focusSearch(): Promise<void> {
  select({ view: 'Alerts' });
  await focusElement('search');
}

async function moveInInbox(by: number): Promise<void> {
  if (getSelectionState().view !== 'Triage') return moveInTable(by);
  const [{ chains, lone, totals }, item] = await Promise.all([fetchInbox(), fetchSelectedItem()]);
  const endsPage = (shown: InboxItemSummary[], passing: number): boolean =>
    shown.length < passing && shown.at(-1)?.id === item?.id;
  if (by > 0 && (endsPage(chains, totals.chains.passing) || endsPage(lone, totals.lone.passing))) showMoreOfInbox();
  const items = await fetchInboxRows();
  const next = items.at(Math.max(0, items.findIndex(({ id }) => id === item?.id) + by));
  if (next) selectItem(next.id);
}

async function moveInChain(by: number): Promise<void> {
  const item = await fetchShownItem();
  if (!item) return;
  const nodes = filterStepsByParty(item, getSelectionState().party);
  const at = nodes.findIndex(({ id }) => id === getSelectionState().node) + by;
  select({ node: at < 0 ? undefined : nodes.at(Math.min(at, nodes.length - 1))?.id, alert: undefined });
}

async function toggleDiagram(): Promise<void> {
  const item = await fetchShownItem();
  if (item) select({ diagram: chooseDiagram(item, getSelectionState().diagram) === 'overview' ? 'graph' : 'overview' });
}

async function submitWithNote(command: Command): Promise<boolean> {
  const key = await fetchShownNoteKey();
  const done = await submitCommand(command, key === undefined ? '' : getSelectionState().notes[key]?.trim());
  if (done) select({ marked: NOTHING_MARKED, carried: [] });
  if (done && key !== undefined) setNote(key, '');
  return done;
}

/** If the item has left the inbox, moves on to what is left of its row, or else to the next. */
async function giveVerdict(scope: CommandScope, verdict: Verdict | null): Promise<void> {
  const [before, item, subjects] = await Promise.all([fetchInboxRows(), fetchShownItem(), fetchSubjects(scope)]);
  const chosen = getSelectionState().item;
  if (!(await submitWithNote({ type: 'verdict', verdict, subjects })) || !item) return;
  const after = await fetchInboxRows();
  const left = new Set(after.map(({ id }) => id));
  // The analyst may have turned to something else while the verdict was being recorded.
  if (getSelectionState().view !== 'Triage' || getSelectionState().item !== chosen) return;
  const at = before.findIndex(({ id }) => id === item.id);
  const hasLeft = at >= 0 && !left.has(item.id);
  if (hasLeft) {
    const { groupKey: likeness, status } = before[at];
    const remainder = after.find(
      (item) => likeness !== undefined && item.groupKey === likeness && item.status === status,
    );
    const neighbour = [...before.slice(at), ...before.slice(0, at).reverse()].find(({ id }) => left.has(id));
    selectItem((remainder ?? neighbour)?.id);
  }

  const judged = subjects.items?.length ? subjects.items : [item.id].filter(() => hasLeft);
  if (!verdict || !judged.length || (!hasLeft && judged.join() === item.id)) return;
  const titles = judged.map((id) => quoteText(before.find((row) => row.id === id)?.title ?? item.title));
  select({ justJudged: { items: judged, title: formatList(titles) } });
}

async function toggleMarkOnSelected(): Promise<void> {
  const item = getSelectionState().node === undefined ? await fetchShownItem() : undefined;
  if (item) toggleMark('items', item.id);
  else await withNode(({ id }) => toggleMark('nodes', id));
}

async function withNode(act: (node: ChainNode) => void): Promise<void> {
  const node = await fetchRepresentativeNode();
  if (node) act(node);
  else notify({ text: 'Select a step first.' });
}

/** Into the chain that is shown. In a table, the marked rows and the selected one make a chain of their own. */
async function mergeMarked(): Promise<void> {
  const { marked, carried } = getSelectionState();
  const item = await fetchShownItem();
  const others = item ? carried : [(await fetchShownNode())?.id ?? []].flat();
  const items = item ? [...new Set([...marked.items, item.id])] : [];
  const nodes = [...new Set([...marked.nodes, ...others])];
  if (items.length + nodes.length > 1) await submitWithNote({ type: 'merge', subjects: { items, nodes } });
  else if (marked.nodes.length) notify({ text: 'Select the chain to merge it into under Triage, and press m there.' });
  else notify({ text: 'Mark what to merge with x first.' });
}

async function takeOwnership(): Promise<void> {
  const { name } = usePreferences.getState();
  if (!name) return select({ dialog: { type: 'settings' } });
  const isMine = !hasMarks(getSelectionState().marked) && (await fetchShownItem())?.owner === name;
  await submitWithNote({ type: 'assign', owner: isMine ? '' : name, subjects: await fetchSubjects('chain') });
}

/** A verdict moves on to the next item, but the one to respond to is the attack that was just confirmed. */
async function openResponseDialog(): Promise<void> {
  const judgedId = getSelectionState().justJudged?.items.at(0);
  const judged = judgedId === undefined ? null : await queryEngine('inboxItem', judgedId);
  if (judged && isAffirmed(judged)) selectItem(judged.id);
  const item = await fetchShownItem();
  if (item) select({ dialog: { type: 'response', item: item.id } });
  else notify({ text: 'Select a chain or an alert under Triage first.' });
}

async function undoLast(): Promise<void> {
  const last = (await queryEngine('history')).find(({ canUndo }) => canUndo);
  if (last) await submitCommand({ type: 'undo', entry: last.id });
  else notify({ text: 'There is nothing to undo.' });
}

const createStepCommand = (type: 'ungrey' | 'detach' | 'split' | 'confirm' | 'reject') => async () =>
  submitWithNote({ type, subjects: await fetchSubjects('step') });

export const VERDICT_KEYS: Record<Verdict, string> = {
  'true-positive': 't',
  'false-positive': 'f',
  authorised: 'a',
  escalated: 'e',
};

const createCommandGroup = (
  name: KeyCommand['group'],
  commands: [key: string, label: string, run: () => unknown][],
): KeyCommand[] => commands.map(([key, label, run]) => ({ key, label, run, group: name }));
const verdicts = Object.entries(VERDICT_KEYS) as [Verdict, string][];

export const KEY_COMMANDS: KeyCommand[] = [
  ...createCommandGroup('Move', [
    ['j', 'Next item or row', () => moveInInbox(1)],
    ['k', 'Previous item or row', () => moveInInbox(-1)],
    ['n', 'Next step', () => moveInChain(1)],
    ['p', 'Previous step', () => moveInChain(-1)],
    ['b', 'By host and account, or by step', toggleDiagram],
    [
      'v',
      'To the plant map, and back',
      () => select({ diagram: getSelectionState().diagram === 'map' ? undefined : 'map' }),
    ],
    [
      'P',
      'The page of the step’s target',
      () => withNode(({ target }) => showPivot({ type: 'device', value: target })),
    ],
    ['/', 'Search the alerts', focusSearch],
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
  ...createCommandGroup('Judge', [
    ...verdicts.map(([verdict, key]): [string, string, () => unknown] => [
      key,
      VERDICTS[verdict],
      () => giveVerdict('chain', verdict),
    ]),
    ['o', 'Open again', () => giveVerdict('chain', null)],
    ...verdicts.map(([verdict, key]): [string, string, () => unknown] => [
      key.toUpperCase(),
      `${VERDICTS[verdict]}, this step only`,
      () => giveVerdict('step', verdict),
    ]),
    ['O', 'Open this step again', () => giveVerdict('step', null)],
    ['w', 'Write a note for the next verdict', () => focusElement('note')],
    ['x', 'Mark for a bulk verdict', toggleMarkOnSelected],
    ['*', 'Mark everything with this signature', () => withNode(({ threat }) => toggleMark('threats', threat))],
    ['i', 'Take it, or hand it back', takeOwnership],
    ['R', 'Respond: contain it, and NIS2', openResponseDialog],
    ['r', 'Make a rule for known activity', () => withNode(({ id }) => select({ dialog: { type: 'rule', node: id } }))],
  ]),
  ...createCommandGroup('Change the chain', [
    ['c', 'Confirm the recovered step', createStepCommand('confirm')],
    ['C', 'Reject the recovered step', createStepCommand('reject')],
    ['g', 'Un-grey', createStepCommand('ungrey')],
    ['d', 'Detach', createStepCommand('detach')],
    ['s', 'Split here', createStepCommand('split')],
    ['m', 'Merge with the marked', mergeMarked],
  ]),
  ...createCommandGroup('Case', [
    ['u', 'Undo', undoLast],
    ['X', 'Export', () => select({ dialog: { type: 'export' } })],
    ['S', 'Save to a file', saveCaseFile],
    ['?', 'This help', () => select({ dialog: { type: 'help' } })],
  ]),
];

let queue: Promise<unknown> = Promise.resolve();
/** A key that leads to a text field is waiting its turn. What is typed meanwhile is text, and no command. */
let awaitsField = false;

/** One at a time, so that quick typing acts on what each key before it has selected. */
export function runKeyCommand(key: string): boolean {
  const command = KEY_COMMANDS.find((other) => other.key === key);
  if (!command) return false;
  queue = blockControlUntilDone(queue.then(command.run).catch(notifyError));
  if (key === 'w' || key === '/') {
    awaitsField = true;
    queue = queue.then(() => (awaitsField = false));
  }
  return true;
}

export function handleShortcutKey(event: KeyboardEvent): void {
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
  if ((!repeat || 'jknp'.includes(key)) && runKeyCommand(key)) event.preventDefault();
}
