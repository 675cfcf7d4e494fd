import { findRulesOn } from '../../analysis/explain/node';
import { breather } from '../../model/task';
import { describeRule, entriesOf, type Condition } from '../../model/triage';
import type { Picture } from '../picture';
import { findCoveredBursts } from '../rules/conditions';
import { buildRule, findRule, gatherParts, type RuleBasis, type RuleDraft } from '../rules/draft';
import { nodeOf } from '../views';
import { sourceRow } from './rows';

const MOST_MATCHES = 50;

function describeMatches(picture: Picture, bursts: Uint32Array) {
  const { analysis } = picture;
  return {
    bursts: bursts.length,
    alerts: bursts.reduce((sum, burst) => sum + analysis.bursts.alerts[burst], 0),
    /** Bursts that are known to be hostile, which no rule greys. */
    spared: bursts.filter((burst) => analysis.marks.has(burst)).length,
    nodes: Array.from(bursts.subarray(0, MOST_MATCHES), (burst) => nodeOf(picture, picture.stepAt(burst))),
  };
}

const findMatches = ({ analysis }: Picture, id: string): Uint32Array =>
  analysis.rules.find((rule) => rule.id === id)?.bursts ?? new Uint32Array();

/** The rules in force, each with what it matches. */
export function rules(picture: Picture) {
  return entriesOf(picture.entries, 'rule').map(({ id, at, by, note, action: { rule, replaces } }) => ({
    id,
    at,
    by,
    note,
    isEdited: replaces !== undefined,
    text: describeRule(rule),
    end: rule.end,
    matches: describeMatches(picture, findMatches(picture, id)),
  }));
}

/** The rules that grey a node. */
export function rulesOn(picture: Picture, node: string) {
  const step = picture.stepCalled(node);
  return step && !step.recovery ? findRulesOn(picture.analysis, step.burst).map(({ id, note }) => ({ id, note })) : [];
}

/** What a rule would match, before it is made. */
export async function rulePreview(picture: Picture, draft: RuleDraft) {
  const rule = buildRule(picture, draft);
  const bursts = await findCoveredBursts(rule, picture, breather());
  const chained = bursts.filter((burst) => picture.chainWith(burst) !== undefined).length;
  const step = draft.node === undefined ? undefined : picture.stepCalled(draft.node);
  const missesNode = draft.replaces === undefined && step !== undefined && !bursts.includes(step.burst);
  return { text: describeRule(rule), chained, missesNode, ...describeMatches(picture, bursts) };
}

/** A condition for each entity of a burst, and for each field of its first alert. */
async function listConditions(picture: Picture, burst: number): Promise<Condition[]> {
  const { entities } = picture.analysis;
  const named = entities.inBurst(burst).map((id) => entities.entity(id));
  const row = await sourceRow(picture, picture.alertsOf(burst)[0]);
  const fields = row && !row.remote ? row.fields : [];
  return [
    ...named.map(({ type, value }): Condition => ({ on: 'entity', name: type, test: 'is', value })),
    ...fields.map(([name, value]): Condition => ({ on: 'field', name, test: 'is', value })),
  ];
}

/** What the form offers for a new rule or an edited one. An edited one takes its examples from its first match. */
export async function ruleChoices(picture: Picture, { node, replaces }: RuleBasis) {
  const edited = replaces === undefined ? undefined : findRule(picture, replaces);
  const first = edited && findMatches(picture, edited.id).at(0);
  const example = node ?? (first === undefined ? undefined : picture.idOf(picture.stepAt(first)));
  const step = example === undefined ? undefined : picture.stepCalled(example);
  const basis = { node: example, replaces };
  return {
    basis,
    parts: gatherParts(picture, basis),
    period: step && { start: step.start, end: step.end },
    conditions: step ? await listConditions(picture, step.burst) : [],
    edited: edited && { rule: edited.action.rule, note: edited.note },
  };
}
