// Keeping a memory within its limits, and in its one order.
import { toThreatKey } from '../analysis/fold';
import { LIMITS } from '../model/limits';
import {
  SIGHTING_OUTCOME,
  getSightingOutcome,
  type SiteMemory,
  type RememberedDay,
  type RememberedSeries,
} from '../model/memory';
import { visitIndexes, type Pausable } from '../model/task';
import { gather, gatherColumns, findIndexes, NONE, resizeColumns } from '../table/columns';
import { argsort, compareText } from '../table/order';
import { distinct } from '../table/sets';
import { toEndKey } from './ends';

/** When series must be dropped, a day with a verdict or a mark counts this much more than a plain one. */
const JUDGED_DAY_WEIGHT = 1.5;

export const compareSeries = (
  { site, threat, source, target }: Pick<RememberedSeries, 'site' | 'threat' | 'source' | 'target'>,
  a: number,
  b: number,
): number => site[a] - site[b] || threat[a] - threat[b] || source[a] - source[b] || target[a] - target[b];

/** Series are dropped before days are, so that a flood does not cost the site its history. */
export function* compactMemory(memory: SiteMemory): Pausable<SiteMemory> {
  const hasTooManySeries = memory.series.site.length > LIMITS.memorySeries;
  const trimmed = hasTooManySeries ? yield* sortAndTrim(memory) : memory;
  return yield* sortAndTrim({ ...trimmed, days: dropOldestDays(trimmed.days) });
}

function* sortAndTrim(memory: SiteMemory): Pausable<SiteMemory> {
  const kept = yield* chooseSeries(memory);
  yield;
  const series = gatherColumns(memory.series, kept);
  const sites = sortAndRenumber(memory.sites, (site) => site, [series.site]);
  const threats = sortAndRenumber(memory.threats, ({ name }) => toThreatKey(name), [series.threat]);
  yield;
  const ends = sortAndRenumber(memory.ends, toEndKey, [series.source, series.target]);
  yield;
  const entities = sortAndRenumber(memory.entities, (entity) => entity, [series.account, series.file]);
  yield;
  // A plain array's sort is quick on what is nearly in order already.
  const order = new Uint32Array(Array.from(kept.keys()).sort((a, b) => compareSeries(series, a, b)));
  const places = invertOrder(gather(kept, order), memory.series.site.length);
  const days: RememberedDay[] = [];
  for (const day of memory.days) {
    yield;
    days.push(renumberDay(day, places));
  }
  return {
    ...memory,
    sites,
    threats,
    ends,
    entities,
    series: gatherColumns(series, order),
    days: days.filter(({ series }) => series.length),
  };
}

function dropOldestDays(days: RememberedDay[]): RememberedDay[] {
  let sightings = days.reduce((sum, { series }) => sum + series.length, 0);
  let first = 0;
  const getLimit = (): number =>
    days.length - first > LIMITS.assuredMemoryDays ? LIMITS.longMemorySightings : LIMITS.memorySightings;
  while (sightings > getLimit()) sightings -= days[first++].series.length;
  return days.slice(first);
}

/** The series to keep. Past the limit, those from one-off sources are dropped first, then those seen on the fewest days. */
function* chooseSeries({ series, ends, threats, days }: SiteMemory): Pausable<Uint32Array> {
  const priority = new Float64Array(series.site.length);
  const lastDay = new Int32Array(priority.length);
  for (const { day, series: seen, sightings } of days) {
    for (let at = 0; at < seen.length; at++) {
      priority[seen[at]] += getSightingOutcome(sightings[at]) === SIGHTING_OUTCOME.counted ? 1 : JUDGED_DAY_WEIGHT;
      lastDay[seen[at]] = day;
    }
  }
  const used = findIndexes(priority.length, (id) => priority[id] > 0);
  if (used.length <= LIMITS.memorySeries && threats.length <= LIMITS.memoryThreats) return used;

  // The sources of a flood are each in one series, where a device of the site is in many.
  const seriesCountByEnd = new Uint32Array(ends.length);
  for (const id of used)
    for (const end of [series.source[id], series.target[id]]) if (end !== NONE) seriesCountByEnd[end]++;
  yield;
  const endRanks = rankTexts(ends.map(toEndKey));
  const threatRanks = rankTexts(threats.map(({ name }) => name));
  const rankEnd = (end: number): number => (end === NONE ? 0 : endRanks[end] + 1);
  // Stable sorts, from the least important key to the most, so that the work can pause between them.
  const sortKeys: ((id: number) => number)[] = [
    (id) => rankEnd(series.target[id]) * threats.length + threatRanks[series.threat[id]],
    (id) => rankEnd(series.source[id]),
    (id) => -lastDay[id],
    (id) => -priority[id],
    (id) => Number(seriesCountByEnd[series.source[id]] === 1),
  ];
  const keys = new Float64Array(used.length);
  let ranked = used;
  for (const getKey of sortKeys) {
    yield* visitIndexes(keys.length, (at) => (keys[at] = getKey(ranked[at])));
    ranked = gather(ranked, argsort(keys));
  }
  yield;
  const admitted = new Set(distinct(gather(series.threat, ranked)).slice(0, LIMITS.memoryThreats));
  return ranked
    .filter((id) => admitted.has(series.threat[id]))
    .slice(0, LIMITS.memorySeries)
    .sort();
}

/** Each text's place in their order. */
const rankTexts = (texts: string[]): Int32Array =>
  invertOrder(
    [...texts.keys()].sort((a, b) => compareText(texts[a], texts[b])),
    texts.length,
  );

/** The items that the columns refer to, in order of their keys. The columns are changed to refer to these. */
function sortAndRenumber<T>(items: T[], toKey: (item: T) => string, columns: Int32Array[]): T[] {
  const isUsed = new Uint8Array(items.length);
  for (const column of columns)
    for (let at = 0; at < column.length; at++) if (column[at] !== NONE) isUsed[column[at]] = 1;
  const keys = items.map((item, id) => (isUsed[id] ? toKey(item) : ''));
  const order = Array.from(findIndexes(items.length, (id) => isUsed[id] === 1));
  order.sort((a, b) => compareText(keys[a], keys[b]));
  const places = invertOrder(order, items.length);
  for (const column of columns)
    for (let at = 0; at < column.length; at++) if (column[at] !== NONE) column[at] = places[column[at]];
  return order.map((id) => items[id]);
}

function invertOrder(order: ArrayLike<number>, length: number): Int32Array {
  const places = new Int32Array(length).fill(NONE);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return places;
}

function renumberDay({ day, series, sightings }: RememberedDay, places: Int32Array): RememberedDay {
  const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
  let count = 0;
  let isSorted = true;
  for (let at = 0; at < series.length; at++) {
    const place = places[series[at]];
    if (place === NONE) continue;
    isSorted &&= count === 0 || kept.series[count - 1] < place;
    kept.series[count] = place;
    kept.sightings[count++] = sightings[at];
  }
  if (isSorted) return { day, ...resizeColumns(kept, count) };
  const order = findIndexes(count, () => true).sort((a, b) => kept.series[a] - kept.series[b]);
  return { day, series: gather(kept.series, order), sightings: gather(kept.sightings, order) };
}
