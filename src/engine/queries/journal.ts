import type { Step } from '../../analysis/link/step';
import { filterEntries, listEntriesInForce, type JournalAction, type JournalEntry } from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';

const MOST_JUDGED_CHAINS = 20;
const MOST_JUDGED_STEPS = 200;

function toHistoryRow({ id, at, by, note, summary, action }: JournalEntry, idsInForce: Set<string>) {
  const chains = action.type === 'verdict' ? action.chains.slice(0, MOST_JUDGED_CHAINS) : [];
  return {
    id,
    at,
    by,
    note,
    summary,
    chains: chains.map(({ title, score }) => ({ title, score })),
    canUndo: idsInForce.has(id),
    isUndo: action.type === 'undo',
  };
}

/** The entries that name any of these steps, and the undoing of those entries. */
function listEntriesOnSteps(snapshot: CaseSnapshot, steps: Step[]): JournalEntry[] {
  const bursts = new Set(steps.map((step) => (step.recovery?.needed ?? step).burst));
  // A recovered step is named by the alerts that need it, but a verdict on those alerts is not about it.
  const hasObservedStep = steps.some(({ recovery }) => !recovery);
  const ids = new Set<string>();
  function isOnSteps(action: JournalAction): boolean {
    if (action.type === 'undo') return ids.has(action.entry);
    if (!('steps' in action)) return false;
    if (!hasObservedStep && action.type !== 'confirm' && action.type !== 'reject') return false;
    return action.steps.some((match) => snapshot.matcher.findBursts(match).some((burst) => bursts.has(burst)));
  }
  const { journal } = snapshot.document;
  for (const { id, action } of journal) if (isOnSteps(action)) ids.add(id);
  return journal.filter(({ id }) => ids.has(id));
}

/** Everything that was done, newest first. With a chain's or a node's id, only what touches that. */
export function queryHistory(snapshot: CaseSnapshot, subject?: string) {
  const { journal } = snapshot.document;
  const idsInForce = new Set(listEntriesInForce(journal).map(({ id }) => id));
  const entries = subject === undefined ? journal : listEntriesOnSteps(snapshot, snapshot.findStepsById(subject));
  return entries.map((entry) => toHistoryRow(entry, idsInForce)).reverse();
}

/** A chain as it was when it was judged. It may be long, so the history itself carries only its title. */
export function queryJudgedSteps({ document }: CaseSnapshot, entryId: string, position: number) {
  const entry = filterEntries(document.journal, 'verdict').find(({ id }) => id === entryId);
  return entry?.action.chains.at(position)?.steps.slice(0, MOST_JUDGED_STEPS) ?? [];
}
