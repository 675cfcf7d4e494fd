// From what the analyst has chosen to a rule, and to its entry in the journal.
import { InputError } from '../../model/errors';
import { toSignatureTemplate } from '../../model/signature-template';
import type { Period } from '../../model/time';
import {
  describeRule,
  filterEntries,
  type RuleCondition,
  type JournalEntry,
  type JournalEntryOfType,
  type Rule,
} from '../../model/triage';
import type { CaseSnapshot } from '../case-snapshot';
import { UnchangedError } from '../commands/unchanged-error';

/** Where a rule's threat and ends come from: a node, a rule that is being edited, or both. */
export interface RuleBasis {
  node?: string;
  /** The entry of the rule. */
  replaces?: string;
  /** What a proposed rule keeps of the node. Otherwise it keeps all. */
  keeps?: RuleDraft['keeps'];
}

/** Each part that is not kept matches anything. */
export interface RuleDraft extends RuleBasis, Period {
  keeps: { threat: boolean; source: boolean; target: boolean };
  conditions?: RuleCondition[];
}

export function findRule({ entries }: CaseSnapshot, id: string): JournalEntryOfType<'rule'> {
  const found = filterEntries(entries, 'rule').find((entry) => entry.id === id);
  if (!found) throw new InputError('That rule is no longer in force.');
  return found;
}

/** A rule that is edited keeps its own parts. The node offers those that it lacks. */
export function resolveRuleFields(
  snapshot: CaseSnapshot,
  { node, replaces }: RuleBasis,
): Pick<Rule, keyof RuleDraft['keeps']> {
  const step = node === undefined ? undefined : snapshot.findStepById(node);
  if (step?.recovery) throw new InputError('A rule is made from an observed step.');
  if (!step && replaces === undefined) throw new InputError('That is no longer in the case.');
  const fromStep = step && snapshot.describeStep(step);
  const edited = replaces === undefined ? undefined : findRule(snapshot, replaces).action.rule;
  return {
    // It covers the signature whatever its parameters, and must say so.
    threat: edited?.threat ?? (fromStep?.threat && toSignatureTemplate(fromStep.threat)),
    source: edited?.source === undefined ? fromStep?.source : edited.source,
    target: edited?.target ?? fromStep?.target,
  };
}

export function buildRule(snapshot: CaseSnapshot, draft: RuleDraft): Rule {
  const { keeps, conditions = [], start, end } = draft;
  const parts = resolveRuleFields(snapshot, draft);
  const rule = {
    threat: keeps.threat ? parts.threat : undefined,
    source: keeps.source ? parts.source : undefined,
    target: keeps.target ? parts.target : undefined,
    conditions: conditions.length ? conditions : undefined,
    start,
    end,
  };
  if (!rule.threat && !rule.source && !rule.target && !rule.conditions)
    throw new InputError('A rule must name a threat, a source or a target, or have a condition.');
  if (conditions.some(({ value }) => !value.trim())) throw new InputError('Each condition needs a value.');
  if (!(start <= end)) throw new InputError('A rule cannot end before it starts.');
  return rule;
}

const toRuleKey = ({ threat, source, target, conditions = [], start, end }: Rule): string =>
  JSON.stringify([
    threat,
    [source, target].map((device) => (device ? [device.site, device.ids[0]] : String(device))),
    conditions.map(({ on, name, test, value }) => [on, name, test, value]),
    start,
    end,
  ]);

export function describeRuleEntry(
  snapshot: CaseSnapshot,
  draft: RuleDraft,
  note: string,
): Pick<JournalEntry, 'action' | 'summary'> {
  const rule = buildRule(snapshot, draft);
  const { replaces } = draft;
  const same = filterEntries(snapshot.entries, 'rule').find(({ action }) => toRuleKey(action.rule) === toRuleKey(rule));
  if (same && (same.id !== replaces || same.note === note)) throw new UnchangedError('That rule is already in force.');
  const verb = replaces === undefined ? 'Known activity' : 'Known activity, edited';
  return { action: { type: 'rule', rule, replaces }, summary: `${verb}: ${describeRule(rule)}` };
}
