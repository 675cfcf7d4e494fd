import { findGreyingRules } from '../../analysis/explain/node';
import { GREY } from '../../analysis/grey';
import { createCancelledError, createYielder } from '../../model/task';
import { describeRule, filterEntries, type RuleCondition } from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';
import { findCoveredBursts } from '../rules/conditions';
import { buildRule, findRule, resolveRuleFields, type RuleBasis, type RuleDraft } from '../rules/draft';
import { buildNodeView } from './nodes';
import { querySourceRow } from './rows';

const MOST_MATCHES = 50;

function describeMatches(snapshot: CaseSnapshot, bursts: Uint32Array) {
  const { analysis } = snapshot;
  return {
    bursts: bursts.length,
    alerts: bursts.reduce((sum, burst) => sum + analysis.bursts.alerts[burst], 0),
    /** Bursts that are known to be hostile, which no rule greys. */
    spared: analysis.marks.size && bursts.filter((burst) => analysis.marks.has(burst)).length,
    nodes: Array.from(bursts.subarray(0, MOST_MATCHES), (burst) => buildNodeView(snapshot, snapshot.getStep(burst))),
  };
}

const findMatches = ({ analysis }: CaseSnapshot, id: string): Uint32Array =>
  analysis.rules.find((rule) => rule.id === id)?.bursts ?? new Uint32Array();

/** The rules in force, each with what it matches. */
export function queryRules(snapshot: CaseSnapshot) {
  return filterEntries(snapshot.entries, 'rule').map(({ id, at, by, note, action: { rule, replaces } }) => ({
    id,
    at,
    by,
    note,
    isEdited: replaces !== undefined,
    text: describeRule(rule),
    end: rule.end,
    matches: describeMatches(snapshot, findMatches(snapshot, id)),
  }));
}

/** The rules that grey a node. */
export function queryRulesOnNode(snapshot: CaseSnapshot, node: string) {
  const step = snapshot.findStepById(node);
  return step && !step.recovery
    ? findGreyingRules(snapshot.analysis, step.burst).map(({ id, note }) => ({ id, note }))
    : [];
}

/** Counts the previews. One that reads the files stops as soon as it is no longer the latest. */
let latestPreview = 0;

export function cancelRulePreview(): null {
  latestPreview++;
  return null;
}

/** What a rule would match, before it is made. */
export async function queryRulePreview(snapshot: CaseSnapshot, draft: RuleDraft) {
  const preview = ++latestPreview;
  const yieldToOthers = createYielder();
  const rule = buildRule(snapshot, draft);
  const bursts = await findCoveredBursts(rule, snapshot, async () => {
    await yieldToOthers();
    if (preview !== latestPreview) throw createCancelledError();
  });
  const { greyReasons } = snapshot.analysis;
  const chained = bursts.filter((burst) => greyReasons[burst] === GREY.chained).length;
  const step = draft.node === undefined ? undefined : snapshot.findStepById(draft.node);
  const missesNode = draft.replaces === undefined && step !== undefined && !bursts.includes(step.burst);
  return { text: describeRule(rule), chained, missesNode, ...describeMatches(snapshot, bursts) };
}

/** A condition for each entity of a burst, and for each field of its first alert. */
async function listConditions(snapshot: CaseSnapshot, burst: number): Promise<RuleCondition[]> {
  const { entities } = snapshot.analysis;
  const named = entities.listInBurst(burst).map((id) => entities.getEntity(id));
  const row = await querySourceRow(snapshot, snapshot.getBurstAlerts(burst)[0]);
  const fields = row && !row.remote ? row.fields : [];
  return [
    ...named.map(({ type, value }): RuleCondition => ({ on: 'entity', name: type, test: 'is', value })),
    ...fields.map(([name, value]): RuleCondition => ({ on: 'field', name, test: 'is', value })),
  ];
}

/** What the form offers for a new rule or an edited one. An edited one takes its examples from its first match. */
export async function queryRuleChoices(snapshot: CaseSnapshot, { node, replaces }: RuleBasis) {
  const edited = replaces === undefined ? undefined : findRule(snapshot, replaces);
  const first = edited && findMatches(snapshot, edited.id).at(0);
  const example = node ?? (first === undefined ? undefined : snapshot.getStepId(snapshot.getStep(first)));
  const step = example === undefined ? undefined : snapshot.findStepById(example);
  const basis = { node: example, replaces };
  return {
    basis,
    parts: resolveRuleFields(snapshot, basis),
    period: step && { start: step.start, end: step.end },
    conditions: step ? await listConditions(snapshot, step.burst) : [],
    edited: edited && { rule: edited.action.rule, note: edited.note },
  };
}
