import { inForce, type Entry } from '../../model/triage';
import type { Picture } from '../picture';

function lineOf({ id, at, by, note, summary, action }: Entry, standing: Set<string>) {
  return {
    id,
    at,
    by,
    note,
    summary,
    chains: action.type === 'verdict' ? action.chains : [],
    canUndo: standing.has(id),
    isUndo: action.type === 'undo',
  };
}

/** Everything that was done, newest first. With a chain's or a node's id, only what touches that. */
export function history(picture: Picture, subject?: string) {
  const { journal } = picture.document;
  const standing = new Set(inForce(journal).map(({ id }) => id));
  const steps =
    subject === undefined
      ? undefined
      : (picture.storyCalled(subject)?.steps ?? [picture.stepCalled(subject) ?? []].flat());
  const bursts = new Set(steps?.map((step) => (step.recovery?.needed ?? step).burst));
  const touching = new Set<string>();
  for (const { id, action } of journal) {
    const touches =
      steps &&
      'steps' in action &&
      (action.type === 'confirm' || action.type === 'reject' || !steps.every(({ recovery }) => recovery)) &&
      action.steps.some((match) => picture.matcher.burstsOf(match).some((burst) => bursts.has(burst)));
    if (!steps || touches || (action.type === 'undo' && touching.has(action.entry))) touching.add(id);
  }
  return journal
    .filter(({ id }) => touching.has(id))
    .map((entry) => lineOf(entry, standing))
    .reverse();
}
