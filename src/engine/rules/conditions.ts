// Tests a rule's conditions on single alerts.
import type { FoldedAlerts } from '../../analysis/fold';
import type { BurstMatcher } from '../../analysis/burst-matcher';
import { flattenRecord } from '../../import/fields';
import type { AlertTable } from '../../model/alerts';
import { getEntity, ENTITY_TYPES } from '../../model/entity';
import { findFieldByName } from '../../model/field-names';
import type { Checkpoint } from '../../model/task';
import type { RuleCondition, Rule } from '../../model/triage';
import { memoize } from '../../table/groups';
import { maxBy } from '../../table/order';
import { scanRecordTexts } from '../sources/record-texts';
import type { Source } from '../sources';

const UNTESTED = 0;
const MET = 1;
const UNMET = 2;
const decoder = new TextDecoder();

/** What is known of each row of a file. It outlives a fold, so a file is read once for a rule. */
const getResultCache = memoize((_conditions: RuleCondition[]) =>
  memoize(({ count }: AlertTable) => new Uint8Array(count)),
);

/** Case, and the width of white space, never count. */
const normalise = (text: string): string => text.trim().replace(/\s+/g, ' ').toLowerCase();

function matchesCondition({ test, value }: RuleCondition, text: string): boolean {
  const found = normalise(text);
  const wanted = normalise(value);
  switch (test) {
    case 'is':
      return found === wanted;
    case 'starts':
      return found.startsWith(wanted);
    case 'ends':
      return found.endsWith(wanted);
    case 'contains':
      return found.includes(wanted);
  }
}

function hasMatchingEntity(condition: RuleCondition, { entities }: AlertTable, row: number): boolean {
  if (!entities) return false;
  const { mentions, mentionEnd, type } = entities;
  return mentions
    .subarray(row ? mentionEnd[row - 1] : 0, mentionEnd[row])
    .some(
      (id) => ENTITY_TYPES[type[id]] === condition.name && matchesCondition(condition, getEntity(entities, id).value),
    );
}

function hasField(condition: RuleCondition, fields: Map<string, string>): boolean {
  const name = fields.has(condition.name) ? condition.name : findFieldByName([...fields.keys()], condition.name);
  return name !== undefined && matchesCondition(condition, fields.get(name) ?? '');
}

/** No format escapes letters or digits, so a record that lacks this word need not be parsed. */
function findLongestWord({ value }: RuleCondition): RegExp {
  return new RegExp(maxBy(value.match(/[a-z\d]{1,100}/gi) ?? [], ({ length }) => length) ?? '', 'i');
}

/** Only the rows that are wanted are parsed again. */
async function testRows(
  conditions: RuleCondition[],
  source: Source,
  table: AlertTable,
  isWanted: (row: number) => boolean,
  checkpoint: Checkpoint,
): Promise<Uint8Array> {
  const results = getResultCache(conditions)(table);
  const onEntities = conditions.filter(({ on }) => on === 'entity');
  const onFields = conditions.filter(({ on }) => on === 'field');
  let firstUnread: number | undefined;
  for (let row = 0; row < table.count; row++) {
    if (results[row] !== UNTESTED || !isWanted(row)) continue;
    if (!onEntities.every((condition) => hasMatchingEntity(condition, table, row))) results[row] = UNMET;
    else if (!onFields.length) results[row] = MET;
    // A row that a cluster folded does not have the fields of the alerts that it stands for.
    else if (table.runs?.folded) results[row] = UNMET;
    else firstUnread ??= row;
  }
  if (firstUnread === undefined) return results;

  const words = onFields.map(findLongestWord);
  const visitor = (bytes: Uint8Array) => (row: number, start: number, end: number) => {
    if (results[row] !== UNTESTED || !isWanted(row)) return;
    const text = decoder.decode(bytes.subarray(start, end));
    const fields = flattenRecord((words.every((word) => word.test(text)) && source.layout?.parse(text)) || {});
    results[row] = onFields.every((condition) => hasField(condition, fields)) ? MET : UNMET;
  };
  const doing = `Testing a rule on ${source.file.name}`;
  await scanRecordTexts(source, table, visitor, (done) => checkpoint({ doing, done }), { row: firstUnread });
  return results;
}

/** One alert that fails a condition keeps its whole burst out of the rule, since a burst is greyed as one. */
export async function findCoveredBursts(
  rule: Rule,
  { folded, matcher, sources }: { folded: FoldedAlerts; matcher: BurstMatcher; sources: readonly Source[] },
  checkpoint: Checkpoint,
): Promise<Uint32Array> {
  const candidates = matcher.findBurstsByRule(rule);
  if (!rule.conditions?.length || !candidates.length) return candidates;
  const { burstByAlert: burstOf, bursts, files } = folded;
  const isCovered = new Uint8Array(bursts.count);
  for (const burst of candidates) isCovered[burst] = 1;
  for (const { name, table, firstAlert } of files) {
    const source = sources.find(({ file }) => file.name === name);
    const isWanted = (row: number): boolean => isCovered[burstOf[firstAlert + row]] === 1;
    const results = source && (await testRows(rule.conditions, source, table, isWanted, checkpoint));
    for (let row = 0; row < table.count; row++)
      if (isWanted(row) && results?.[row] !== MET) isCovered[burstOf[firstAlert + row]] = 0;
  }
  return candidates.filter((burst) => isCovered[burst]);
}
