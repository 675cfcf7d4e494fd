// Parts of a labelled case.
import { extent } from 'd3';
import type { AlertColumns, AlertTable } from '../src/model/alerts';
import type { EntityTable } from '../src/model/entity';
import { DAY, HOUR, toDay } from '../src/model/time';
import { gather, findIndexes, type Column } from '../src/table/columns';
import { groupBy } from '../src/table/groups';
import type { ParsedCase } from './cases';
import { SeededRandom } from './simulator/seeded-random';

/** The case with fewer rules, and perhaps in a shorter export or with no inventory. */
export function createExcerpt(whole: ParsedCase, seed: number): ParsedCase {
  const { table, truth } = whole;
  const { time, signature } = table.columns;
  const rng = new SeededRandom(seed, table.count);
  const keptShare = rng.uniform(0.4, 1);
  const isKept = table.signatures.map(() => rng.chance(keptShare));
  const [first = 0, last = Infinity] = extent(truth, ([, campaign], row) => (campaign ? time[row] : undefined));
  const pickMargin = (): number => (rng.chance(0.5) ? Infinity : rng.logUniform(HOUR, DAY));
  const from = first - pickMargin();
  // An export may well end while the attack is under way.
  const to = rng.chance(0.25) ? first + rng.uniform(0.4, 1) * (last - first) : last + pickMargin();
  const rows = findIndexes(table.count, (row) => isKept[signature[row]] && time[row] >= from && time[row] <= to);
  return {
    ...whole,
    table: keepRows(table, rows),
    truth: Array.from(rows, (row) => truth[row]),
    devices: rng.chance(0.25) ? undefined : whole.devices,
  };
}

/** The days of the attack as the case, and each earlier one as an export that has gone through the site's memory. */
export function cutIntoDays(whole: ParsedCase): ParsedCase {
  const { table, truth } = whole;
  const getDay = (row: number): number => toDay(table.columns.time[row]);
  const all = Array.from(findIndexes(table.count, () => true));
  const [first = Infinity, last = Infinity] = extent(all.filter((row) => truth[row][1]).map(getDay));
  const rows = findIndexes(table.count, (row) => getDay(row) >= first && getDay(row) <= last);
  const earlier = [...groupBy(all, getDay)].filter(([day]) => day < first).sort(([a], [b]) => a - b);
  return {
    ...whole,
    table: keepRows(table, rows),
    truth: Array.from(rows, (row) => truth[row]),
    history: earlier.map(([, ofDay]) => keepRows(table, Uint32Array.from(ofDay))),
  };
}

export function keepRows(table: AlertTable, rows: Uint32Array): AlertTable {
  const columns = Object.entries<Column>({ ...table.columns }).map(([name, column]) => [name, gather(column, rows)]);
  return {
    ...table,
    count: rows.length,
    columns: Object.fromEntries(columns) as AlertColumns,
    entities: table.entities && keepMentions(table.entities, rows),
  };
}

function keepMentions(entities: EntityTable, rows: Uint32Array): EntityTable {
  const mentions: number[] = [];
  const mentionEnd = rows.map((row) =>
    mentions.push(...entities.mentions.subarray(entities.mentionEnd[row - 1] ?? 0, entities.mentionEnd[row] ?? 0)),
  );
  return { ...entities, mentions: Uint32Array.from(mentions), mentionEnd };
}
