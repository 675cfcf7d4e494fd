// Starting a case with the site's memory. The analysis then sees what it would if the earlier files were in the case.
import type { RecalledMemory } from '../analysis/baseline/recalled-memory';
import { ENOUGH_DAYS, HORIZON } from '../analysis/constants';
import { foldCaseAlerts, type FoldedAlerts, type ResolvedFile } from '../analysis/fold';
import type { CaseInputs, AnalysisTools } from '../analysis/input';
import type { Bursts } from '../model/bursts';
import { LIMITS } from '../model/limits';
import {
  getFirstHour,
  SIGHTING_OUTCOME,
  packSighting,
  getSightingHours,
  getSightingMinute,
  getSightingOutcome,
  getSightingStart,
  type SiteMemory,
  type RememberedDay,
} from '../model/memory';
import { DAY } from '../model/time';
import { NONE, resizeColumns } from '../table/columns';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { toRememberedFiles, type RememberedFile } from './remembered-files';
import { listSightings, toDay } from './sightings';

/** The memory's series, and how they are known in a case. */
interface MatchedSeries {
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
  inputs: CaseInputs,
  memory: SiteMemory | undefined,
  tools: Pick<AnalysisTools, 'classify'>,
): Promise<FoldedAlerts> {
  if (!memory) return foldCaseAlerts(inputs, tools);
  const files = toRememberedFiles(memory, distinct(inputs.alerts.map(({ site }) => site)));
  const folded = await foldCaseAlerts({ ...inputs, remembered: files }, tools);
  if (!files.length) return folded;
  return { ...folded, past: recallMemory(memory, folded, matchSeries(memory, folded, files)) };
}

function matchSeries(memory: SiteMemory, { bursts, remembered }: FoldedAlerts, files: RememberedFile[]): MatchedSeries {
  const index = new TupleIndex(bursts.seriesCount + memory.series.site.length);
  for (let burst = 0; burst < bursts.count; burst++) {
    if (bursts.series[burst] === index.size)
      index.add(bursts.threat[burst], bursts.source[burst], bursts.target[burst]);
  }
  const ids = new Int32Array(memory.series.site.length).fill(NONE);
  remembered.forEach(({ table, threatBySignature, source, target }: ResolvedFile, file) => {
    for (let row = 0; row < table.count; row++)
      ids[files[file].series[row]] = index.add(
        threatBySignature[table.columns.signature[row]],
        source[row],
        target[row],
      );
  });
  return { index, ids };
}

function recallMemory(memory: SiteMemory, folded: FoldedAlerts, matched: MatchedSeries): RecalledMemory {
  const { bursts } = folded;
  const days = excludeCaseHours(memory, bursts, matched);
  const earlier = chooseEarlierBursts(memory, days, folded, matched);
  // A series gets a number only if it counts on some day, or has a burst that may be a step.
  const numbers = new Int32Array(matched.index.size).fill(NONE);
  for (let id = 0; id < bursts.seriesCount; id++) numbers[id] = id;
  const firsts: EarlierBurst[] = [];
  const isNormal = (series: number, day: number, sighting: number): boolean =>
    getSightingOutcome(sighting) < SIGHTING_OUTCOME.chained && day > memory.series.forgottenUntil[series];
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
        firsts.push({ series: id, start: day * DAY + getSightingStart(sightings[at]), severity: 0, isChained: false });
      }
      kept.series[count] = numbers[id];
      kept.sightings[count++] = sightings[at];
    }
    return { day, ...resizeColumns(kept, count) };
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
function excludeCaseHours({ days }: SiteMemory, bursts: Bursts, { ids }: MatchedSeries): RememberedDay[] {
  const own = listSightings(bursts, new Set(days.map(({ day }) => day)));
  return days.map(({ day, series, sightings }) => {
    const ofDay = own.get(day);
    const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
    let count = 0;
    for (let at = 0; at < series.length; at++) {
      if (ids[series[at]] === NONE) continue;
      const all = getSightingHours(sightings[at]);
      const hours = all & ~getSightingHours(ofDay?.get(ids[series[at]]) ?? 0);
      if (!hours) continue;
      const minute = getFirstHour(hours) === getFirstHour(all) ? getSightingMinute(sightings[at]) : 0;
      kept.series[count] = series[at];
      kept.sightings[count++] = packSighting(hours, minute, getSightingOutcome(sightings[at]));
    }
    return { day, ...resizeColumns(kept, count) };
  });
}

/** The recent sightings that may be steps of a chain which goes on in this case: those that are rare, or were in one. */
function chooseEarlierBursts(
  memory: SiteMemory,
  days: RememberedDay[],
  { bursts, directory }: FoldedAlerts,
  { ids, index }: MatchedSeries,
): EarlierBurst[] {
  const dayCounts = new Uint16Array(index.size);
  for (const { series } of days) for (let at = 0; at < series.length; at++) dayCounts[ids[series[at]]]++;
  const found: EarlierBurst[] = [];
  for (const { day, series, sightings } of days) {
    if (day < toDay(bursts.period.start - HORIZON) || day > toDay(bursts.period.end)) continue;
    for (let at = 0; at < series.length; at++) {
      const outcome = getSightingOutcome(sightings[at]);
      const isChained = outcome >= SIGHTING_OUTCOME.chained;
      const id = ids[series[at]];
      if (!isChained && (outcome === SIGHTING_OUTCOME.dismissed || dayCounts[id] > ENOUGH_DAYS)) continue;
      const start = day * DAY + getSightingStart(sightings[at]);
      found.push({ series: id, start, severity: memory.series.severity[series[at]], isChained });
    }
  }
  if (found.length <= LIMITS.earlierSteps) return found;
  // A flood from outside must not push out what happened inside.
  const isFromInside = ({ series }: EarlierBurst): boolean =>
    index.getElement(series, 1) === NONE || directory.isInside(index.getElement(series, 1));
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
  const columns = resizeColumns(own, count + added.length);
  added.forEach(({ series, start, severity }, i) => {
    const burst = count + i;
    columns.start[burst] = start;
    columns.end[burst] = start;
    columns.threat[burst] = index.getElement(series, 0);
    columns.source[burst] = index.getElement(series, 1);
    columns.target[burst] = index.getElement(series, 2);
    columns.alerts[burst] = 1;
    columns.severity[burst] = severity;
    columns.series[burst] = numbers[series];
  });
  return { ...columns, count, seriesCount, period };
}
