import { listEntriesInForce, type JournalEntry } from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';

function toHistoryRow({ id, at, by, note, summary, action }: JournalEntry, idsInForce: Set<string>) {
  return {
    id,
    at,
    by,
    note,
    summary,
    chains: action.type === 'verdict' ? action.chains : [],
    canUndo: idsInForce.has(id),
    isUndo: action.type === 'undo',
  };
}

/** Everything that was done, newest first. With a chain's or a node's id, only what touches that. */
export function queryHistory(snapshot: CaseSnapshot, subject?: string) {
  const { journal } = snapshot.document;
  const idsInForce = new Set(listEntriesInForce(journal).map(({ id }) => id));
  const steps =
    subject === undefined
      ? undefined
      : (snapshot.findItemById(subject)?.steps ?? [snapshot.findStepById(subject) ?? []].flat());
  const bursts = new Set(steps?.map((step) => (step.recovery?.needed ?? step).burst));
  const touching = new Set<string>();
  for (const { id, action } of journal) {
    const touches =
      steps &&
      'steps' in action &&
      (action.type === 'confirm' || action.type === 'reject' || !steps.every(({ recovery }) => recovery)) &&
      action.steps.some((match) => snapshot.matcher.findBursts(match).some((burst) => bursts.has(burst)));
    if (!steps || touches || (action.type === 'undo' && touching.has(action.entry))) touching.add(id);
  }
  return journal
    .filter(({ id }) => touching.has(id))
    .map((entry) => toHistoryRow(entry, idsInForce))
    .reverse();
}
