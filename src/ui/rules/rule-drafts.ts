// A rule's ticks, conditions and times as drafts. Each is a text of its own, so that History can show it and a merge can join it.
import type { Drafts } from '../../model/drafts';
import { formatUtcTime, type Period } from '../../model/time';
import { CONDITION_TESTS, type RuleCondition } from '../../model/triage';
import type { RuleDraft } from '../../worker/api';
import { parseDraftTime } from '../components/time-field';
import { getRuleDraftKey } from '../state/draft-keys';

type TypedParts = Period & Pick<RuleDraft, 'keeps' | 'conditions'>;

const KEPT_PARTS = ['threat', 'source', 'target'] as const;
const getTickKey = (id: string, part: string): string => getRuleDraftKey(id, `Only this ${part}`);

const CONDITION = /^(\d+)\. (Entity|Field) (.*) (is|starts with|ends with|contains)$/s;
const TESTS = Object.keys(CONDITION_TESTS) as RuleCondition['test'][];
/** The start of a rule that only expires. */
const ANY_TIME = 'any time';

const formatCondition = ({ on, name, test }: RuleCondition, position: number): string =>
  `${position}. ${on === 'entity' ? 'Entity' : 'Field'} ${name} ${CONDITION_TESTS[test]}`;

/** Those of its ticks, conditions and times, and not that of its note. */
export const listRulePartKeys = (drafts: Drafts, id: string): string[] =>
  Object.keys(drafts).filter((key) => key.startsWith(`${getRuleDraftKey(id)} `));

/** What differs from what the form offered. The two times go together, and so do the conditions. */
export function toRuleDrafts(id: string, typed: TypedParts, offered: TypedParts): Drafts {
  const drafts: Drafts = {};
  const { start, end, keeps, conditions = [] } = typed;
  if (start !== offered.start || end !== offered.end) {
    drafts[getRuleDraftKey(id, 'From')] = start ? formatUtcTime(start) : ANY_TIME;
    drafts[getRuleDraftKey(id, 'Until')] = formatUtcTime(end);
  }
  for (const part of KEPT_PARTS)
    if (keeps[part] !== offered.keeps[part]) drafts[getTickKey(id, part)] = keeps[part] ? 'yes' : 'no';
  if (JSON.stringify(conditions) === JSON.stringify(offered.conditions ?? [])) return drafts;
  if (!conditions.length) drafts[getRuleDraftKey(id, 'Conditions')] = 'none';
  conditions.forEach((condition, i) => (drafts[getRuleDraftKey(id, formatCondition(condition, i))] = condition.value));
  return drafts;
}

const readTime = (text?: string): number | undefined => (text === ANY_TIME ? 0 : parseDraftTime(text));

function readConditions(drafts: Drafts, id: string): RuleCondition[] {
  const prefix = `${getRuleDraftKey(id)} `;
  return listRulePartKeys(drafts, id)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .flatMap((key) => {
      const [on, name, words] = CONDITION.exec(key.slice(prefix.length))?.slice(2) ?? [];
      const test = TESTS.find((other) => CONDITION_TESTS[other] === words);
      return test ? [{ on: on === 'Entity' ? 'entity' : 'field', name, test, value: drafts[key] ?? '' }] : [];
    });
}

export function applyRuleDrafts<T extends TypedParts>(drafts: Drafts, id: string, offered: T): T {
  const conditions = readConditions(drafts, id);
  const hasOwnConditions = conditions.length > 0 || getRuleDraftKey(id, 'Conditions') in drafts;
  const keeps = { ...offered.keeps };
  for (const part of KEPT_PARTS) {
    const tick = drafts[getTickKey(id, part)];
    // Where a merge has joined both answers, the rule stays narrow.
    if (tick !== undefined) keeps[part] = tick !== 'no';
  }
  return {
    ...offered,
    keeps,
    start: readTime(drafts[getRuleDraftKey(id, 'From')]) ?? offered.start,
    end: readTime(drafts[getRuleDraftKey(id, 'Until')]) ?? offered.end,
    conditions: hasOwnConditions ? conditions : offered.conditions,
  };
}
