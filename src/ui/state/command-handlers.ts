// What the keyboard's commands do. `commands.ts` gives them their keys.
import type { ChainNode } from '../../model/chain';
import { isAffirmed } from '../../model/response';
import type { Verdict } from '../../model/triage';
import { formatList, quoteText } from '../../model/format';
import type { Command, InboxItemSummary } from '../../worker/api';
import { moveInTable } from './table-cursor';
import { submitCommand, type MoveOn } from './actions';
import { dropSubmittedDraft, useDrafts } from './drafts';
import { prefetchQuery, queryEngine } from './engine';
import { notify } from './notices';
import { chooseDiagram, findPartySteps } from './diagram';
import { usePreferences } from './preferences';
import { fetchInbox, fetchInboxRows, fetchSelectedItem } from './selection-queries';
import { hasMarks, NOTHING_MARKED, select, selectItem, showMoreOfInbox, toggleMark, useSelection } from './selection';
import {
  fetchRepresentativeNode,
  fetchShownNode,
  fetchShownNoteKey,
  fetchShownItem,
  fetchSubjects,
  type CommandScope,
} from './subjects';

const getSelectionState = useSelection.getState;

export async function focusElement(id: string): Promise<void> {
  if (!document.getElementById(id)) await new Promise(requestAnimationFrame);
  document.getElementById(id)?.focus();
}

export async function focusSearch(): Promise<void> {
  select({ view: 'Alerts' });
  await focusElement('search');
}

export async function moveInInbox(by: number): Promise<void> {
  if (getSelectionState().view !== 'Triage') return moveInTable(by);
  const [{ chains, lone, totals }, item] = await Promise.all([fetchInbox(), fetchSelectedItem()]);
  const endsPage = (shown: InboxItemSummary[], passing: number): boolean =>
    shown.length < passing && shown.at(-1)?.id === item?.id;
  if (by > 0 && (endsPage(chains, totals.chains.passing) || endsPage(lone, totals.lone.passing))) showMoreOfInbox();
  const items = await fetchInboxRows();
  const next = items.at(Math.max(0, items.findIndex(({ id }) => id === item?.id) + by));
  if (next) selectItem(next.id);
}

export async function moveInChain(by: number): Promise<void> {
  const item = await fetchShownItem();
  if (!item) return;
  const nodes = findPartySteps(item, getSelectionState().party) ?? item.nodes;
  const at = nodes.findIndex(({ id }) => id === getSelectionState().nodeId) + by;
  select({ nodeId: at < 0 ? undefined : nodes.at(Math.min(at, nodes.length - 1))?.id, alert: undefined });
}

export async function toggleDiagram(): Promise<void> {
  const item = await fetchShownItem();
  if (item) select({ diagram: chooseDiagram(item, getSelectionState().diagram) === 'overview' ? 'graph' : 'overview' });
}

async function submitWithNote(command: Command, moveOn?: MoveOn): Promise<void> {
  const key = await fetchShownNoteKey();
  await submitCommand(command, key === undefined ? '' : useDrafts.getState().drafts[key]?.trim(), async () => {
    select({ marked: NOTHING_MARKED, carried: [] });
    if (key !== undefined) dropSubmittedDraft(key);
    await moveOn?.();
  });
}

/** What is left of a row that has been judged, or else the nearest row that is still there, the later first. */
function findNextRow(before: InboxItemSummary[], at: number, after: InboxItemSummary[]): InboxItemSummary | undefined {
  const { groupKey, status } = before[at];
  const remainder = after.find((row) => groupKey !== undefined && row.groupKey === groupKey && row.status === status);
  const remaining = new Set(after.map(({ id }) => id));
  return remainder ?? [...before.slice(at), ...before.slice(0, at).reverse()].find(({ id }) => remaining.has(id));
}

export async function giveVerdict(scope: CommandScope, verdict: Verdict | null): Promise<void> {
  const [before, item, subjects] = await Promise.all([fetchInboxRows(), fetchShownItem(), fetchSubjects(scope)]);
  const chosen = getSelectionState().itemId;
  await submitWithNote({ type: 'verdict', verdict, subjects }, async () => {
    if (!item) return;
    const at = before.findIndex(({ id }) => id === item.id);
    // Most likely the next row follows. It then comes with the inbox, and both are drawn at once.
    if (at + 1 < before.length) prefetchQuery('inboxItem', before[at + 1].id);
    const after = await fetchInboxRows();
    // The analyst may have turned to something else while the verdict was being recorded.
    if (getSelectionState().view !== 'Triage' || getSelectionState().itemId !== chosen) return;
    const hasLeft = at >= 0 && !after.some(({ id }) => id === item.id);
    if (hasLeft) selectItem(findNextRow(before, at, after)?.id);

    // Exports and the response offer what was just judged, unless that is the item that is still on the screen.
    const judged = subjects.items?.length ? subjects.items : [item.id];
    if (!verdict || (!hasLeft && judged.join() === item.id)) return;
    const titles = judged.map((id) => quoteText(before.find((row) => row.id === id)?.title ?? item.title));
    select({ justJudged: { items: judged, title: formatList(titles) } });
  });
}

export async function toggleMarkOnSelected(): Promise<void> {
  const item = getSelectionState().nodeId === undefined ? await fetchShownItem() : undefined;
  if (item) toggleMark('items', item.id);
  else await withNode(({ id }) => toggleMark('nodes', id));
}

export async function withNode(act: (node: ChainNode) => void): Promise<void> {
  const node = await fetchRepresentativeNode();
  if (node) act(node);
  else notify({ text: 'Select a step first.' });
}

/** Into the chain that is shown. In a table, the marked rows and the selected one make a chain of their own. */
export async function mergeMarked(): Promise<void> {
  const { marked, carried } = getSelectionState();
  const item = await fetchShownItem();
  const others = item ? carried : [(await fetchShownNode())?.id ?? []].flat();
  const items = item ? [...new Set([...marked.items, item.id])] : [];
  const nodes = [...new Set([...marked.nodes, ...others])];
  if (items.length + nodes.length > 1) await submitWithNote({ type: 'merge', subjects: { items, nodes } });
  else if (marked.nodes.length) notify({ text: 'Select the chain to merge it into under Triage, and press m there.' });
  else notify({ text: 'Mark what to merge with x first.' });
}

export async function takeOwnership(): Promise<void> {
  const { name } = usePreferences.getState();
  if (!name) return select({ dialog: { type: 'settings' } });
  const isMine = !hasMarks(getSelectionState().marked) && (await fetchShownItem())?.owner === name;
  await submitWithNote({ type: 'assign', owner: isMine ? '' : name, subjects: await fetchSubjects('chain') });
}

/** A verdict moves on to the next item, but the one to respond to is the attack that was just confirmed. */
export async function openResponseDialog(): Promise<void> {
  const judgedId = getSelectionState().justJudged?.items.at(0);
  const judged = judgedId === undefined ? null : await queryEngine('inboxItem', judgedId);
  if (judged && isAffirmed(judged)) selectItem(judged.id);
  const item = await fetchShownItem();
  if (item) select({ dialog: { type: 'response', itemId: item.id } });
  else notify({ text: 'Select a chain or an alert under Triage first.' });
}

export async function undoLast(): Promise<void> {
  const last = (await queryEngine('history')).find(({ canUndo }) => canUndo);
  if (last) await submitCommand({ type: 'undo', entry: last.id });
  else notify({ text: 'There is nothing to undo.' });
}

export async function changeStep(type: 'ungrey' | 'detach' | 'split' | 'confirm' | 'reject'): Promise<void> {
  await submitWithNote({ type, subjects: await fetchSubjects('step') });
}

export function toggleMap(): void {
  select({ diagram: getSelectionState().diagram === 'map' ? undefined : 'map' });
}

export function clearChoices(): void {
  select({
    nodeId: undefined,
    alert: undefined,
    party: undefined,
    period: undefined,
    marked: NOTHING_MARKED,
    carried: [],
  });
}
