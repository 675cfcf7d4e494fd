// Starting a case with the site's memory. The analysis then sees what it would if the earlier files were in the case.
import type { Past } from '../analysis/baseline/past';
import { ENOUGH_DAYS, HORIZON } from '../analysis/constants';
import { fold, type Folded, type ResolvedFile } from '../analysis/fold';
import type { Holdings, Tools } from '../analysis/input';
import type { Bursts } from '../model/bursts';
import { LIMITS } from '../model/limits';
import {
  firstHour,
  OUTCOME,
  packSighting,
  sightingHours,
  sightingMinute,
  sightingOutcome,
  sightingStart,
  type Memory,
  type RememberedDay,
} from '../model/memory';
import { DAY } from '../model/time';
import { NONE, resizedAll } from '../table/columns';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { listAsAlerts, type RememberedFile } from './as-alerts';
import { listSightings, toDay } from './sightings';

/** The memory's series, and how they are known in a case. */
interface Matched {
  /** Threat, source and target. The case's own series come first, under their own numbers. */
  index: TupleIndex;
  /** For each series of the memory, its number in `index`, or `NONE` if it is of another site. */
  ids: Int32Array;
}

/** An earlier burst, as far as a sighting tells of it. */
interface EarlierBurst {
  series: number;
  start: number;
  severity: number;
  isChained: boolean;
}

export async function foldWithMemory(
  holdings: Holdings,
  memory: Memory | undefined,
  tools: Pick<Tools, 'classify'>,
): Promise<Folded> {
  if (!memory) return fold(holdings, tools);
  const files = listAsAlerts(memory, distinct(holdings.alerts.map(({ site }) => site)));
  const folded = await fold({ ...holdings, remembered: files }, tools);
  if (!files.length) return folded;
  return { ...folded, past: recall(memory, folded, matchSeries(memory, folded, files)) };
}

function matchSeries(memory: Memory, { bursts, remembered }: Folded, files: RememberedFile[]): Matched {
  const index = new TupleIndex(bursts.seriesCount + memory.series.site.length);
  for (let burst = 0; burst < bursts.count; burst++) {
    if (bursts.series[burst] === index.size)
      index.add(bursts.threat[burst], bursts.source[burst], bursts.target[burst]);
  }
  const ids = new Int32Array(memory.series.site.length).fill(NONE);
  remembered.forEach(({ table, threatOf, source, target }: ResolvedFile, file) => {
    for (let row = 0; row < table.count; row++)
      ids[files[file].series[row]] = index.add(threatOf[table.columns.signature[row]], source[row], target[row]);
  });
  return { index, ids };
}

function recall(memory: Memory, folded: Folded, matched: Matched): Past {
  const { bursts } = folded;
  const days = leaveOutCase(memory, bursts, matched);
  const earlier = chooseEarlier(memory, days, folded, matched);
  // A series gets a number only if it counts on some day, or has a burst that may be a step.
  const numbers = new Int32Array(matched.index.size).fill(NONE);
  for (let id = 0; id < bursts.seriesCount; id++) numbers[id] = id;
  const firsts: EarlierBurst[] = [];
  const isNormal = (series: number, day: number, sighting: number): boolean =>
    sightingOutcome(sighting) < OUTCOME.chained && day > memory.series.forgottenUntil[series];
  const hasStep = new Uint8Array(matched.index.size);
  for (const { series } of earlier) hasStep[series] = 1;

  const counted = days.map(({ day, series, sightings }): RememberedDay => {
    const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
    let count = 0;
    for (let at = 0; at < series.length; at++) {
      const id = matched.ids[series[at]];
      const isFirst = numbers[id] === NONE;
      // The baseline takes every burst to be one of its series' occasions.
      if (!isNormal(series[at], day, sightings[at]) && !(isFirst && hasStep[id])) continue;
      if (isFirst) {
        numbers[id] = bursts.seriesCount + firsts.length;
        firsts.push({ series: id, start: day * DAY + sightingStart(sightings[at]), severity: 0, isChained: false });
      }
      kept.series[count] = numbers[id];
      kept.sightings[count++] = sightings[at];
    }
    return { day, ...resizedAll(kept, count) };
  });
  return {
    bursts: {
      ...appendBursts(bursts, [...firsts, ...earlier], matched.index, numbers),
      seriesCount: bursts.seriesCount + firsts.length,
    },
    stepsFrom: bursts.count + firsts.length,
    days: counted,
  };
}

/** The days without the hours that the case itself holds, so that a file which is added again is not its own history. */
function leaveOutCase({ days }: Memory, bursts: Bursts, { ids }: Matched): RememberedDay[] {
  const own = listSightings(bursts, new Set(days.map(({ day }) => day)));
  return days.map(({ day, series, sightings }) => {
    const ofDay = own.get(day);
    const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
    let count = 0;
    for (let at = 0; at < series.length; at++) {
      if (ids[series[at]] === NONE) continue;
      const all = sightingHours(sightings[at]);
      const hours = all & ~sightingHours(ofDay?.get(ids[series[at]]) ?? 0);
      if (!hours) continue;
      const minute = firstHour(hours) === firstHour(all) ? sightingMinute(sightings[at]) : 0;
      kept.series[count] = series[at];
      kept.sightings[count++] = packSighting(hours, minute, sightingOutcome(sightings[at]));
    }
    return { day, ...resizedAll(kept, count) };
  });
}

/** The recent sightings that may be steps of a chain which goes on in this case: those that are rare, or were in one. */
function chooseEarlier(
  memory: Memory,
  days: RememberedDay[],
  { bursts, directory }: Folded,
  { ids, index }: Matched,
): EarlierBurst[] {
  const dayCounts = new Uint16Array(index.size);
  for (const { series } of days) for (let at = 0; at < series.length; at++) dayCounts[ids[series[at]]]++;
  const found: EarlierBurst[] = [];
  for (const { day, series, sightings } of days) {
    if (day < toDay(bursts.period.start - HORIZON) || day > toDay(bursts.period.end)) continue;
    for (let at = 0; at < series.length; at++) {
      const outcome = sightingOutcome(sightings[at]);
      const isChained = outcome >= OUTCOME.chained;
      const id = ids[series[at]];
      if (!isChained && (outcome === OUTCOME.dismissed || dayCounts[id] > ENOUGH_DAYS)) continue;
      const start = day * DAY + sightingStart(sightings[at]);
      found.push({ series: id, start, severity: memory.series.severity[series[at]], isChained });
    }
  }
  if (found.length <= LIMITS.earlierSteps) return found;
  // A flood from outside must not push out what happened inside.
  const isFromInside = ({ series }: EarlierBurst): boolean =>
    index.part(series, 1) === NONE || directory.isInside(index.part(series, 1));
  return found
    .sort(
      (a, b) =>
        Number(isFromInside(b)) - Number(isFromInside(a)) ||
        Number(b.isChained) - Number(a.isChained) ||
        b.severity - a.severity ||
        b.start - a.start,
    )
    .slice(0, LIMITS.earlierSteps);
}

function appendBursts(bursts: Bursts, added: EarlierBurst[], index: TupleIndex, numbers: Int32Array): Bursts {
  const { count, seriesCount, period, ...own } = bursts;
  const columns = resizedAll(own, count + added.length);
  added.forEach(({ series, start, severity }, i) => {
    const burst = count + i;
    columns.start[burst] = start;
    columns.end[burst] = start;
    columns.threat[burst] = index.part(series, 0);
    columns.source[burst] = index.part(series, 1);
    columns.target[burst] = index.part(series, 2);
    columns.alerts[burst] = 1;
    columns.severity[burst] = severity;
    columns.series[burst] = numbers[series];
  });
  return { ...columns, count, seriesCount, period };
}
