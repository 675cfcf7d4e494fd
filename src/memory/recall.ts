// Starting a case with the site's memory. The analysis then sees what it would if the earlier files were in the case.
import { ENOUGH_DAYS } from '../analysis/constants';
import { foldCaseAlerts, type FoldedAlerts } from '../analysis/fold';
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
import { runAtOnce, type Checkpoint } from '../model/task';
import { gather, NONE, resizeColumns } from '../table/columns';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { recallDismissals } from './dismissals';
import { chooseEarlierBursts, type SeriesFacts } from './earlier-bursts';
import { findHeldBackUntil } from './held-back';
import { visitHourlyCounts } from './hourly-counts';
import { resolveSeries, toRememberedFiles, type ResolvedSeries } from './remembered-files';
import { indexEntitiesWithSteps } from './series-entities';
import { listDays, listSightings, packDay } from './sightings';

export async function foldWithMemory(
  inputs: CaseInputs,
  memory: SiteMemory | undefined,
  tools: Pick<AnalysisTools, 'classify'>,
  checkpoint?: Checkpoint,
): Promise<FoldedAlerts> {
  if (!memory) return foldCaseAlerts(inputs, tools, checkpoint);
  const files = toRememberedFiles(memory, distinct(inputs.alerts.map(({ site }) => site)));
  const folded = await foldCaseAlerts({ ...inputs, remembered: files }, tools, checkpoint);
  return files.length ? { ...folded, ...recallMemory(memory, folded) } : folded;
}

function recallMemory(whole: SiteMemory, folded: FoldedAlerts): Pick<FoldedAlerts, 'past' | 'entities'> {
  const { bursts } = folded;
  const facts: SeriesFacts = { ...resolveSeries(whole, folded), heldBackUntil: findHeldBackUntil(whole) };
  const matches = matchSeries(bursts, facts);
  const memory = excludeCaseHours(whole, folded, matches);
  const earlier = chooseEarlierBursts(memory, facts, folded);
  const stepSeries = Int32Array.from(earlier, ({ series }) => series);
  const counter = new NormalDayCounter(memory, facts, matches, bursts.seriesCount, stepSeries);
  const firstWholeDay = findFirstWholeDay(memory.days);
  const days = memory.days.map((day, at) => counter.count(day, at >= firstWholeDay));
  const { standIns, numbers } = counter;
  const series = new Int32Array(standIns.series.concat(Array.from(stepSeries)));
  const all = appendBursts(bursts, {
    start: new Float64Array(standIns.starts.concat(earlier.map(({ start }) => start))),
    threat: gather(facts.threat, series),
    source: gather(facts.source, series),
    target: gather(facts.target, series),
    severity: gather(memory.series.severity, series),
    series: gather(numbers, gather(matches, series)),
  });
  const stepsFrom = bursts.count + standIns.series.length;
  all.seriesCount += standIns.series.length;
  earlier.forEach(({ alerts }, step) => (all.alerts[stepsFrom + step] = alerts));
  return {
    past: { bursts: all, stepsFrom, days, ...recallDismissals(memory, facts) },
    entities: indexEntitiesWithSteps(memory, folded, all, stepSeries),
  };
}

/** Only the latest days are counted whole, so that a busy site's memory does not slow its loads. */
function findFirstWholeDay(days: RememberedDay[]): number {
  let first = days.length;
  let sightings = 0;
  while (first > 0 && (sightings < LIMITS.recalledSightings || days.length - first < LIMITS.recalledDays))
    sightings += days[--first].series.length;
  return first;
}

/**
 * Numbers each series of the memory by its threat and devices, or gives `NONE` if it is of another site. The case's own
 * series keep their numbers, and two spellings of one device make one series.
 */
function matchSeries(bursts: Bursts, { threat, source, target }: ResolvedSeries): Int32Array {
  const index = new TupleIndex(bursts.seriesCount + target.length);
  for (let burst = 0; burst < bursts.count; burst++) {
    if (bursts.series[burst] === index.size)
      index.add(bursts.threat[burst], bursts.source[burst], bursts.target[burst]);
  }
  const matches = new Int32Array(target.length);
  for (let id = 0; id < matches.length; id++)
    matches[id] = target[id] === NONE ? NONE : index.add(threat[id], source[id], target[id]);
  return matches;
}

/** The memory without the hours that the case itself holds, so that a file which is added again is not its own history. */
function excludeCaseHours(memory: SiteMemory, folded: FoldedAlerts, matches: Int32Array): SiteMemory {
  const { bursts } = folded;
  const caseDays = new Set(listDays(bursts));
  const shared = memory.days.map(({ day }) => day).filter((day) => caseDays.has(day));
  if (!shared.length) return memory;
  const own = runAtOnce(listSightings(bursts, new Set(shared)));
  const overlapping = new Set<number>();
  const days = memory.days.map((stored) => {
    const ownSightings = own.get(stored.day);
    if (!ownSightings) return stored;
    const kept = new Map<number, number>();
    stored.sightings.forEach((sighting, at) => {
      const all = getSightingHours(sighting);
      const hours = all & ~getSightingHours(ownSightings.get(matches[stored.series[at]]) ?? 0);
      if (hours !== all) overlapping.add(stored.series[at]);
      const minute = getFirstHour(hours) === getFirstHour(all) ? getSightingMinute(sighting) : 0;
      if (hours) kept.set(stored.series[at], packSighting(hours, minute, getSightingOutcome(sighting)));
    });
    return packDay(stored.day, kept);
  });
  return { ...memory, days, series: dropOwnPeaks(memory, folded, matches, overlapping) };
}

/** A peak that may be the case's own says nothing of earlier days, and would make its surge look usual. */
function dropOwnPeaks(
  { series }: SiteMemory,
  folded: FoldedAlerts,
  matches: Int32Array,
  overlapping: ReadonlySet<number>,
): SiteMemory['series'] {
  if (!overlapping.size) return series;
  const ownPeaks = new Uint32Array(folded.bursts.seriesCount);
  runAtOnce(visitHourlyCounts(folded, (id, alerts) => (ownPeaks[id] = Math.max(ownPeaks[id], alerts))));
  const peak = series.peak.slice();
  for (const id of overlapping) if (ownPeaks[matches[id]] >= peak[id]) peak[id] = 1;
  return { ...series, peak };
}

/** Picks the sightings that count towards normal, and gives their series the numbers that the analysis will use. */
class NormalDayCounter {
  /** For each series that only the memory has, its first burst. The baseline needs one for every series. */
  readonly standIns = { series: [] as number[], starts: [] as number[] };
  /** The number of each matched series, or `NONE` while it has not counted. */
  readonly numbers: Int32Array;
  private readonly hasStep: Uint8Array;
  /** On how many more of the days that are not counted whole a series may count. */
  private readonly allowances: Uint8Array;

  constructor(
    private readonly memory: SiteMemory,
    private readonly facts: SeriesFacts,
    private readonly matches: Int32Array,
    private readonly caseSeriesCount: number,
    stepSeries: Int32Array,
  ) {
    this.numbers = new Int32Array(caseSeriesCount + matches.length).fill(NONE);
    for (let id = 0; id < caseSeriesCount; id++) this.numbers[id] = id;
    this.hasStep = new Uint8Array(this.numbers.length);
    this.allowances = new Uint8Array(this.numbers.length).fill(ENOUGH_DAYS, 0, caseSeriesCount);
    for (const series of stepSeries) {
      this.hasStep[matches[series]] = 1;
      this.allowances[matches[series]] = ENOUGH_DAYS;
    }
  }

  /** Days must come in order. One that is not counted whole only shows that a series of the case, or a step, is not new. */
  count({ day, series, sightings }: RememberedDay, isWhole: boolean): RememberedDay {
    const { matches, numbers, hasStep, allowances, standIns } = this;
    const { forgottenUntil } = this.memory.series;
    const { heldBackUntil } = this.facts;
    const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
    let count = 0;
    for (let at = 0; at < series.length; at++) {
      const id = series[at];
      const match = matches[id];
      if (match === NONE || (!isWhole && allowances[match] === 0)) continue;
      const isAdmitted = getSightingOutcome(sightings[at]) < SIGHTING_OUTCOME.marked && day > forgottenUntil[id];
      if (numbers[match] === NONE) {
        // A first day is no habit, so it counts even if it is held back. It shows how much is new on a device anyway.
        if (!isAdmitted && !hasStep[match]) continue;
        numbers[match] = this.caseSeriesCount + standIns.series.length;
        standIns.series.push(id);
        standIns.starts.push(day * DAY + getSightingStart(sightings[at]));
      } else if (!isAdmitted || day <= heldBackUntil[id]) continue;
      if (!isWhole) allowances[match]--;
      kept.series[count] = numbers[match];
      kept.sightings[count++] = sightings[at];
    }
    return { day, ...resizeColumns(kept, count) };
  }
}

type AddedColumns = Pick<Bursts, 'start' | 'threat' | 'source' | 'target' | 'severity' | 'series'>;

/** The memory does not know how long a burst was. */
function appendBursts({ count, seriesCount, period, ...own }: Bursts, added: AddedColumns): Bursts {
  const columns = resizeColumns(own, count + added.start.length);
  for (const name of Object.keys(added) as (keyof AddedColumns)[]) columns[name].set(added[name], count);
  columns.end.set(added.start, count);
  columns.alerts.fill(1, count);
  return { ...columns, count, seriesCount, period };
}
