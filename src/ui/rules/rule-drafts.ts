// A rule's conditions and times as drafts. Each is a text of its own, so that History can show it and a merge can join it.
import type { Drafts } from '../../model/drafts';
import { formatUtcTime, type Period } from '../../model/time';
import { CONDITION_TESTS, type RuleCondition } from '../../model/triage';
import { getRuleDraftKey } from '../state/draft-keys';

type TypedParts = Period & { conditions?: RuleCondition[] };

const CONDITION = /^(\d+)\. (Entity|Field) (.*) (is|starts with|ends with|contains)$/s;
const TESTS = Object.keys(CONDITION_TESTS) as RuleCondition['test'][];
/** The start of a rule that only expires. */
const ANY_TIME = 'any time';

const formatCondition = ({ on, name, test }: RuleCondition, position: number): string =>
  `${position}. ${on === 'entity' ? 'Entity' : 'Field'} ${name} ${CONDITION_TESTS[test]}`;

/** Those of its conditions and times, and not that of its note. */
export const listRulePartKeys = (drafts: Drafts, id: string): string[] =>
  Object.keys(drafts).filter((key) => key.startsWith(`${getRuleDraftKey(id)} `));

/** The times if one of them differs from what the form offered, and likewise the conditions. */
export function toRuleDrafts(id: string, typed: TypedParts, offered: TypedParts): Drafts {
  const drafts: Drafts = {};
  const { start, end, conditions = [] } = typed;
  if (start !== offered.start || end !== offered.end) {
    drafts[getRuleDraftKey(id, 'From')] = start ? formatUtcTime(start) : ANY_TIME;
    drafts[getRuleDraftKey(id, 'Until')] = formatUtcTime(end);
  }
  if (JSON.stringify(conditions) !== JSON.stringify(offered.conditions ?? []))
    conditions.forEach(
      (condition, i) => (drafts[getRuleDraftKey(id, formatCondition(condition, i))] = condition.value),
    );
  return drafts;
}

/** Of the times that a merge has joined, it takes the first. */
function readTime(text = ''): number | undefined {
  if (text === ANY_TIME) return 0;
  return Date.parse(`${text.slice(0, 16).replace(' ', 'T')}Z`) || undefined;
}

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
  return {
    ...offered,
    start: readTime(drafts[getRuleDraftKey(id, 'From')]) ?? offered.start,
    end: readTime(drafts[getRuleDraftKey(id, 'Until')]) ?? offered.end,
    conditions: conditions.length ? conditions : offered.conditions,
  };
}
