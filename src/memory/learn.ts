// Counting a case into the site's memory. Hours are united, not added, so nothing counts twice.
import type { Analysis } from '../analysis/analyse';
import { toThreatKey, type FoldedAlerts } from '../analysis/fold';
import type { Step } from '../analysis/link/step';
import { createContentId } from '../model/id';
import { LIMITS } from '../model/limits';
import {
  SIGHTING_OUTCOME,
  packSighting,
  getSightingHours,
  getSightingMinute,
  getSightingOutcome,
  mergeSightings,
  type SiteMemory,
} from '../model/memory';
import { toSignatureTemplate } from '../model/signature-template';
import { visitIndexes, type Pausable } from '../model/task';
import { toDay } from '../model/time';
import type { JournalEntry, JournalEntryOfType, Verdict } from '../model/triage';
import { NONE } from '../table/columns';
import { getOrCreate, groupBy, memoize } from '../table/groups';
import { distinct } from '../table/sets';
import { MemoryBuilder } from './builder';
import { compactMemory } from './compact';
import { findSite, toRememberedEnd } from './ends';
import { visitHourlyCounts } from './hourly-counts';
import { visitSeriesEntities } from './series-entities';
import { indexDay, listDays, listSightings, packDay } from './sightings';

/** The verdict on each burst that the case's history speaks of. It is `null` where a verdict has been taken back. */
export type VerdictsByBurst = ReadonlyMap<number, JournalEntryOfType<'verdict'> | null>;

const OUTCOME_BY_VERDICT: Record<Verdict, number> = {
  'true-positive': SIGHTING_OUTCOME.confirmed,
  escalated: SIGHTING_OUTCOME.confirmed,
  'false-positive': SIGHTING_OUTCOME.dismissed,
  authorised: SIGHTING_OUTCOME.dismissed,
};

export function* addCaseToMemory(
  memory: SiteMemory,
  folded: FoldedAlerts,
  analysis: Analysis,
  verdicts: VerdictsByBurst = new Map(),
): Pausable<SiteMemory> {
  const { bursts } = analysis;
  const storedDays = new Map(memory.days.map((day) => [day.day, day]));
  const window = distinct([...storedDays.keys(), ...listDays(bursts)])
    .sort((a, b) => a - b)
    .slice(-LIMITS.memoryDays);
  const builder = new MemoryBuilder(memory, bursts.seriesCount);
  const registerSeries = createSeriesRegistrar(builder, analysis);
  const ids = new Int32Array(bursts.seriesCount);
  yield* visitIndexes(ids.length, (series) => (ids[series] = registerSeries(analysis.baseline.firstBursts[series])));
  yield* visitIndexes(bursts.count, (burst) =>
    builder.recordBurst(ids[bursts.series[burst]], toDay(bursts.start[burst]), bursts.severity[burst]),
  );
  yield* visitHourlyCounts(folded, (series, alerts) => builder.recordPeak(ids[series], alerts));
  yield* visitSeriesEntities(folded, (series, column, entity) => builder.recordEntity(ids[series], column, entity));

  const outcomes = findOutcomes(analysis, verdicts);
  // The memory cannot tell which of several verdicts has been taken back, so such a series is counted afresh.
  for (const [burst, entry] of verdicts) if (!entry?.action.verdict) builder.clearDismissals(ids[bursts.series[burst]]);
  for (const [burst, entry] of verdicts) {
    if (entry && outcomes[burst] === SIGHTING_OUTCOME.dismissed)
      builder.recordDismissal(ids[bursts.series[burst]], hashEntry(entry));
  }
  const judged = listSeriesByDay(analysis, verdicts.keys());
  for (const [day, seen] of yield* listSightings(bursts, new Set(window), (burst) => outcomes[burst])) {
    yield;
    const sightings = indexDay(storedDays.get(day));
    for (const [series, sighting] of seen) {
      const known = sightings.get(ids[series]);
      const merge = judged.get(day)?.has(series) ? mergeJudgedSighting : mergeUnjudgedSighting;
      sightings.set(ids[series], known === undefined ? sighting : merge(known, sighting));
    }
    storedDays.set(day, packDay(day, sightings));
  }
  for (const [day, steps] of groupBy(listConfirmedEarlierSteps(analysis, outcomes), ({ start }) => toDay(start))) {
    yield;
    const sightings = indexDay(storedDays.get(day));
    for (const id of steps.map(({ burst }) => registerSeries(burst))) {
      const known = sightings.get(id);
      // A verdict that the step got in its own case stands.
      if (known !== undefined && !isDismissed(known))
        sightings.set(id, replaceOutcome(known, SIGHTING_OUTCOME.confirmed));
    }
    storedDays.set(day, packDay(day, sightings));
  }

  const days = window.flatMap((day) => storedDays.get(day) ?? []);
  return yield* compactMemory({ ...memory, ...builder.finish(), days });
}

/** Positive, and within 31 bits. */
const hashEntry = memoize(({ id }: JournalEntry): number => 1 + (parseInt(createContentId(id), 36) % 2 ** 30));

/** A verdict that has been undone or replaced must not make the next one count as a second. */
export function withdrawDismissals(memory: SiteMemory, withdrawn: readonly JournalEntry[]): SiteMemory {
  if (!withdrawn.length) return memory;
  const hashes = new Set(withdrawn.map(hashEntry));
  const dismissedBy = memory.series.dismissedBy.map((by) => (hashes.has(by) ? 0 : by));
  return { ...memory, series: { ...memory.series, dismissedBy } };
}

const addsHours = (sighting: number, other: number): boolean =>
  (getSightingHours(sighting) & ~getSightingHours(other)) !== 0;

const isDismissed = (sighting: number): boolean => getSightingOutcome(sighting) === SIGHTING_OUTCOME.dismissed;

const replaceOutcome = (sighting: number, outcome: number): number =>
  packSighting(getSightingHours(sighting), getSightingMinute(sighting), outcome);

/** An analyst who had all of a sighting before them has the last word on it. */
function mergeJudgedSighting(known: number, sighting: number): number {
  const united = mergeSightings(known, sighting);
  return addsHours(known, sighting) ? united : replaceOutcome(united, getSightingOutcome(sighting));
}

/** A mark never overrules a verdict on the same hours. */
function mergeUnjudgedSighting(known: number, sighting: number): number {
  const united = mergeSightings(known, sighting);
  return isDismissed(known) && !addsHours(sighting, known)
    ? replaceOutcome(united, SIGHTING_OUTCOME.dismissed)
    : united;
}

function listSeriesByDay({ bursts }: Analysis, some: Iterable<number>): Map<number, Set<number>> {
  const byDay = new Map<number, Set<number>>();
  for (const burst of some) {
    for (let day = toDay(bursts.start[burst]); day <= toDay(bursts.end[burst]); day++)
      getOrCreate(byDay, day, () => new Set()).add(bursts.series[burst]);
  }
  return byDay;
}

function findOutcomes({ bursts, marks }: Analysis, verdicts: VerdictsByBurst): Uint8Array {
  const outcomes = new Uint8Array(bursts.count);
  for (const burst of marks.keys()) outcomes[burst] = SIGHTING_OUTCOME.marked;
  for (const [burst, entry] of verdicts)
    if (entry?.action.verdict) outcomes[burst] = OUTCOME_BY_VERDICT[entry.action.verdict];
  return outcomes;
}

/** The observed steps from earlier cases, of the chains that are confirmed in this one. */
function listConfirmedEarlierSteps({ chains }: Analysis, outcomes: Uint8Array): Step[] {
  return chains
    .filter(({ steps }) => steps.some(({ burst }) => outcomes[burst] === SIGHTING_OUTCOME.confirmed))
    .flatMap(({ earlier }) => earlier?.steps.filter(({ recovery }) => !recovery) ?? []);
}

/** Parameters are alert text, which the memory does not keep, unless the threat would not be found again without them. */
function toStoredThreatName(name: string): string {
  const template = toSignatureTemplate(name);
  return toThreatKey(template) === toThreatKey(name) ? template : name;
}

/** The result enters a burst's series, be it the case's or an earlier one, and gives its number in the memory. */
function createSeriesRegistrar(builder: MemoryBuilder, analysis: Analysis): (burst: number) => number {
  const { directory, threats } = analysis;
  const bursts = analysis.past?.bursts ?? analysis.bursts;
  const threatIds = new Int32Array(threats.length).fill(NONE);
  const endIds = new Int32Array(directory.count).fill(NONE);
  function registerThreat(threat: number): number {
    const { name, attack, classes } = threats[threat];
    if (threatIds[threat] === NONE)
      threatIds[threat] = builder.addThreat({ name: toStoredThreatName(name), attack, classes });
    return threatIds[threat];
  }
  function registerEnd(device: number): number {
    if (device === NONE) return NONE;
    if (endIds[device] === NONE) endIds[device] = builder.addEnd(toRememberedEnd(directory, device));
    return endIds[device];
  }
  return (burst) => {
    const source = bursts.source[burst];
    const target = bursts.target[burst];
    const site = findSite(directory, source, target);
    return builder.addSeries(site, registerThreat(bursts.threat[burst]), registerEnd(source), registerEnd(target));
  };
}
