// Tests a rule's conditions on single alerts.
import type { FoldedAlerts } from '../../analysis/fold';
import type { BurstMatcher } from '../../analysis/burst-matcher';
import { flattenRecord } from '../../import/fields';
import type { AlertTable } from '../../model/alerts';
import { getEntity, ENTITY_TYPES } from '../../model/entity';
import { findFieldByName } from '../../model/field-names';
import type { Checkpoint } from '../../model/task';
import type { RuleCondition, Rule } from '../../model/triage';
import { findIndexes } from '../../table/columns';
import { memoize } from '../../table/groups';
import { maxBy } from '../../table/order';
import { markRecords, testRecord, type RecordTest } from '../search/original-fields';
import { scanRecordTexts } from '../sources/record-texts';
import type { Source } from '../sources';

const UNTESTED = 0;
const MET = 1;
const UNMET = 2;
const decoder = new TextDecoder();

/** From this share of a table's rows on, one pass over its cells is quicker than parsing each of those rows. */
const SCAN_FROM_SHARE = 0.1;

const createResultCache = () => memoize(({ count }: AlertTable) => new Uint8Array(count));
let latestCache: { key: string; getResults: ReturnType<typeof createResultCache> } | undefined;

/** What is known of each row of a file. It outlives a fold, and a rule inherits its preview's, so a file is read once. */
const getResultCache = memoize((conditions: RuleCondition[]) => {
  const key = JSON.stringify(conditions);
  if (latestCache?.key !== key) latestCache = { key, getResults: createResultCache() };
  return latestCache.getResults;
});

/** Case, and the width of white space, never count. */
const normalise = (text: string): string => text.trim().replace(/\s+/g, ' ').toLowerCase();

const TESTS: Record<RuleCondition['test'], (found: string, wanted: string) => boolean> = {
  is: (found, wanted) => found === wanted,
  starts: (found, wanted) => found.startsWith(wanted),
  ends: (found, wanted) => found.endsWith(wanted),
  contains: (found, wanted) => found.includes(wanted),
};

const getTextTest = memoize(({ test, value }: RuleCondition) => {
  const wanted = normalise(value);
  return (text: string): boolean => TESTS[test](normalise(text), wanted);
});

function hasMatchingEntity(condition: RuleCondition, { entities }: AlertTable, row: number): boolean {
  if (!entities) return false;
  const { mentions, mentionEnd, type } = entities;
  return mentions
    .subarray(row ? mentionEnd[row - 1] : 0, mentionEnd[row])
    .some((id) => ENTITY_TYPES[type[id]] === condition.name && getTextTest(condition)(getEntity(entities, id).value));
}

/** A record that lacks a condition's field fails it. */
function createFieldsTest(conditions: RuleCondition[], names: string[]): RecordTest {
  const columns = conditions.map(({ name }) => names.indexOf(findFieldByName(names, name) ?? name));
  const tests = conditions.map(getTextTest);
  return { columns, passes: (getText) => columns.every((column, at) => column >= 0 && tests[at](getText(column))) };
}

/** No format escapes letters or digits, so a record that lacks this word need not be parsed. */
function findLongestWord({ value }: RuleCondition): RegExp {
  return new RegExp(maxBy(value.match(/[a-z\d]{1,100}/gi) ?? [], ({ length }) => length) ?? '', 'i');
}

/** Tests the wanted rows that have not been tested yet. */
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
  const isPending = (row: number): boolean => results[row] === UNTESTED && isWanted(row);
  const unread = findIndexes(table.count, (row) => {
    if (!isPending(row)) return false;
    if (!onEntities.every((condition) => hasMatchingEntity(condition, table, row))) results[row] = UNMET;
    else if (!onFields.length) results[row] = MET;
    // A row that a cluster folded does not have the fields of the alerts that it stands for.
    else if (table.runs?.folded) results[row] = UNMET;
    return results[row] === UNTESTED;
  });
  if (!unread.length) return results;

  const createTest = (names: string[]): RecordTest => createFieldsTest(onFields, names);
  const onProgress = (done: number) => checkpoint({ doing: `Testing a rule on ${source.file.name}`, done });
  if (source.layout?.id === 'csv' && unread.length >= SCAN_FROM_SHARE * table.count) {
    const marks = await markRecords(source, table, createTest, onProgress);
    for (const row of unread) results[row] = marks[row] ? MET : UNMET;
    return results;
  }
  const words = onFields.map(findLongestWord);
  const visitor = (bytes: Uint8Array) => (row: number, start: number, end: number) => {
    if (!isPending(row)) return;
    const text = decoder.decode(bytes.subarray(start, end));
    const record = words.every((word) => word.test(text)) ? source.layout?.parse(text) : undefined;
    results[row] = record && testRecord(flattenRecord(record), createTest) ? MET : UNMET;
  };
  await scanRecordTexts(source, table, visitor, onProgress, { row: unread[0] });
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
  const { burstByAlert, bursts, files } = folded;
  const isCovered = new Uint8Array(bursts.count);
  for (const burst of candidates) isCovered[burst] = 1;
  for (const { name, table, firstAlert } of files) {
    const source = sources.find(({ file }) => file.name === name);
    const isWanted = (row: number): boolean => isCovered[burstByAlert[firstAlert + row]] === 1;
    const results = source && (await testRows(rule.conditions, source, table, isWanted, checkpoint));
    for (let row = 0; row < table.count; row++)
      if (isWanted(row) && results?.[row] !== MET) isCovered[burstByAlert[firstAlert + row]] = 0;
  }
  return candidates.filter((burst) => isCovered[burst]);
}
