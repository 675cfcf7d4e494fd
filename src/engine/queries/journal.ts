import { entriesOf, inForce, type Entry } from '../../model/triage';
import { describeRule, ruleFrom, type RuleDraft } from '../commands';
import type { Picture } from '../picture';
import { nodeOf } from '../views';

const MOST_MATCHES = 50;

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

function matchesOf(picture: Picture, bursts: Uint32Array) {
  const { alerts } = picture.analysis.bursts;
  return {
    bursts: bursts.length,
    alerts: bursts.reduce((sum, burst) => sum + alerts[burst], 0),
    nodes: Array.from(bursts.subarray(0, MOST_MATCHES), (burst) => nodeOf(picture, picture.stepAt(burst))),
  };
}

/** The rules in force, each with what it matches. */
export function rules(picture: Picture) {
  return entriesOf(picture.entries, 'rule').map(({ id, at, by, note, action: { rule } }, i) => ({
    id,
    at,
    by,
    note,
    text: describeRule(rule),
    end: rule.end,
    matches: matchesOf(picture, picture.analysis.rules[i].bursts),
  }));
}

/** What a rule would match, before it is made. */
export function rulePreview(picture: Picture, draft: RuleDraft) {
  const rule = ruleFrom(picture, draft);
  const bursts = picture.matcher.burstsUnder(rule);
  const chained = bursts.filter((burst) => picture.chainWith(burst) !== undefined).length;
  return { text: describeRule(rule), chained, ...matchesOf(picture, bursts) };
}
