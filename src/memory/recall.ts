// Starting a case with the site's memory. The analysis then sees what it would if the earlier files were in the case.
import type { RecalledMemory } from '../analysis/baseline/recalled-memory';
import { foldCaseAlerts, type FoldedAlerts } from '../analysis/fold';
import type { CaseInputs, AnalysisTools } from '../analysis/input';
import type { Bursts } from '../model/bursts';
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
import { chooseEarlierBursts, type EarlierBurst, type SeriesFacts } from './earlier-bursts';
import { findHeldBackUntil } from './held-back';
import { resolveSeries, toRememberedFiles, type ResolvedSeries } from './remembered-files';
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
  return files.length ? { ...folded, past: recallMemory(memory, folded) } : folded;
}

function recallMemory(memory: SiteMemory, folded: FoldedAlerts): RecalledMemory {
  const { bursts } = folded;
  const facts: SeriesFacts = {
    ...resolveSeries(memory, folded),
    severity: memory.series.severity,
    heldBackUntil: findHeldBackUntil(memory),
  };
  const matches = matchSeries(bursts, facts);
  const days = excludeCaseHours(memory.days, bursts, matches);
  const earlier = chooseEarlierBursts(days, facts, folded);
  const counter = new NormalDayCounter(memory, facts, matches, bursts.seriesCount, earlier);
  const counted = days.map((day) => counter.count(day));
  const { standIns, numbers } = counter;
  const standInCount = standIns.series.length;
  const series = new Int32Array(standIns.series.concat(earlier.map((burst) => burst.series)));
  return {
    bursts: {
      ...appendBursts(bursts, {
        start: new Float64Array(standIns.starts.concat(earlier.map(({ start }) => start))),
        threat: gather(facts.threat, series),
        source: gather(facts.source, series),
        target: gather(facts.target, series),
        severity: gather(facts.severity, series),
        series: gather(numbers, gather(matches, series)),
      }),
      seriesCount: bursts.seriesCount + standInCount,
    },
    stepsFrom: bursts.count + standInCount,
    days: counted,
  };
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

/** The days without the hours that the case itself holds, so that a file which is added again is not its own history. */
function excludeCaseHours(days: RememberedDay[], bursts: Bursts, matches: Int32Array): RememberedDay[] {
  const caseDays = new Set(listDays(bursts));
  const shared = days.map(({ day }) => day).filter((day) => caseDays.has(day));
  if (!shared.length) return days;
  const own = runAtOnce(listSightings(bursts, new Set(shared)));
  return days.map((stored) => {
    const ownSightings = own.get(stored.day);
    if (!ownSightings) return stored;
    const kept = new Map<number, number>();
    stored.sightings.forEach((sighting, at) => {
      const all = getSightingHours(sighting);
      const hours = all & ~getSightingHours(ownSightings.get(matches[stored.series[at]]) ?? 0);
      const minute = getFirstHour(hours) === getFirstHour(all) ? getSightingMinute(sighting) : 0;
      if (hours) kept.set(stored.series[at], packSighting(hours, minute, getSightingOutcome(sighting)));
    });
    return packDay(stored.day, kept);
  });
}

/** Picks the sightings that count towards normal, and gives their series the numbers that the analysis will use. */
class NormalDayCounter {
  /** For each series that only the memory has, its first burst. The baseline needs one for every series. */
  readonly standIns = { series: [] as number[], starts: [] as number[] };
  /** The number of each matched series, or `NONE` while it has not counted. */
  readonly numbers: Int32Array;
  private readonly hasStep: Uint8Array;

  constructor(
    private readonly memory: SiteMemory,
    private readonly facts: SeriesFacts,
    private readonly matches: Int32Array,
    private readonly caseSeriesCount: number,
    earlier: EarlierBurst[],
  ) {
    this.numbers = new Int32Array(caseSeriesCount + matches.length).fill(NONE);
    for (let id = 0; id < caseSeriesCount; id++) this.numbers[id] = id;
    this.hasStep = new Uint8Array(this.numbers.length);
    for (const { series } of earlier) this.hasStep[matches[series]] = 1;
  }

  /** Days must come in order. */
  count({ day, series, sightings }: RememberedDay): RememberedDay {
    const { matches, numbers, hasStep, standIns } = this;
    const { forgottenUntil } = this.memory.series;
    const { heldBackUntil } = this.facts;
    const kept = { series: new Uint32Array(series.length), sightings: new Uint32Array(series.length) };
    let count = 0;
    for (let at = 0; at < series.length; at++) {
      const id = series[at];
      const match = matches[id];
      if (match === NONE) continue;
      const isAdmitted = getSightingOutcome(sightings[at]) < SIGHTING_OUTCOME.marked && day > forgottenUntil[id];
      if (numbers[match] === NONE) {
        // A first day is no habit, so it counts even if it is held back. It shows how much is new on a device anyway.
        if (!isAdmitted && !hasStep[match]) continue;
        numbers[match] = this.caseSeriesCount + standIns.series.length;
        standIns.series.push(id);
        standIns.starts.push(day * DAY + getSightingStart(sightings[at]));
      } else if (!isAdmitted || day <= heldBackUntil[id]) continue;
      kept.series[count] = numbers[match];
      kept.sightings[count++] = sightings[at];
    }
    return { day, ...resizeColumns(kept, count) };
  }
}

type AddedColumns = Pick<Bursts, 'start' | 'threat' | 'source' | 'target' | 'severity' | 'series'>;

/** The memory knows neither the length nor the size of a burst, so each is one alert. */
function appendBursts({ count, seriesCount, period, ...own }: Bursts, added: AddedColumns): Bursts {
  const columns = resizeColumns(own, count + added.start.length);
  for (const name of Object.keys(added) as (keyof AddedColumns)[]) columns[name].set(added[name], count);
  columns.end.set(added.start, count);
  columns.alerts.fill(1, count);
  return { ...columns, count, seriesCount, period };
}
