// Counting a case into the site's memory. Hours are united, not added, so nothing counts twice.
import type { Analysis } from '../analysis/analyse';
import { toThreatKey } from '../analysis/fold';
import { RAISED_SCORE } from '../model/chain';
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
import type { Verdict } from '../model/triage';
import { NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { distinct } from '../table/sets';
import { MemoryBuilder } from './builder';
import { compactMemory } from './compact';
import { findSite, toRememberedEnd } from './ends';
import { indexDay, listDays, listSightings, packDay, toDay, type SightingsByDay } from './sightings';

/** The verdict on each burst that the case's history speaks of. It is `null` where a verdict has been taken back. */
export type VerdictsByBurst = ReadonlyMap<number, Verdict | null>;

const OUTCOME_BY_VERDICT: Record<Verdict, number> = {
  'true-positive': SIGHTING_OUTCOME.confirmed,
  escalated: SIGHTING_OUTCOME.confirmed,
  'false-positive': SIGHTING_OUTCOME.dismissed,
  authorised: SIGHTING_OUTCOME.dismissed,
};

export function addCaseToMemory(
  memory: SiteMemory,
  analysis: Analysis,
  verdicts: VerdictsByBurst = new Map(),
): SiteMemory {
  const { bursts } = analysis;
  const storedDays = new Map(memory.days.map((day) => [day.day, day]));
  const window = distinct([...storedDays.keys(), ...listDays(bursts)])
    .sort((a, b) => a - b)
    .slice(-LIMITS.memoryDays);
  const builder = new MemoryBuilder(memory);
  const ids = registerSeries(builder, analysis);
  const changed: SightingsByDay = new Map();
  const getDaySightings = (day: number) => getOrCreate(changed, day, () => indexDay(storedDays.get(day)));

  const outcomes = findOutcomes(analysis, verdicts);
  const own = listSightings(bursts, new Set(window), (burst) => outcomes[burst]);
  // Alerts that the memory already has may chain otherwise by now, and feeding them again must change nothing.
  const hasNewHours = [...own].some(([day, seen]) =>
    [...seen].some(([series, sighting]) => addsHours(sighting, getDaySightings(day).get(ids[series]))),
  );
  const judged = listSeriesByDay(analysis, verdicts.keys());
  const marked = listSeriesByDay(analysis, analysis.marks.keys());
  for (const [day, seen] of own) {
    const sightings = getDaySightings(day);
    for (const [series, sighting] of seen) {
      const known = sightings.get(ids[series]);
      if (known === undefined) sightings.set(ids[series], sighting);
      else if (judged.get(day)?.has(series)) sightings.set(ids[series], mergeJudgedSighting(known, sighting));
      else
        sightings.set(
          ids[series],
          mergeUnjudgedSighting(known, sighting, hasNewHours || !!marked.get(day)?.has(series)),
        );
    }
  }
  for (const { day, series, outcome } of listEarlierSteps(analysis, outcomes)) {
    const known = getDaySightings(day).get(ids[series]);
    if (known !== undefined) getDaySightings(day).set(ids[series], updateEarlierSighting(known, outcome, hasNewHours));
  }

  const days = window.flatMap((day) => {
    const sightings = changed.get(day);
    return sightings ? packDay(day, sightings) : (storedDays.get(day) ?? []);
  });
  return compactMemory({ ...memory, ...builder.finish(), days });
}

const addsHours = (sighting: number, other = 0): boolean =>
  (getSightingHours(sighting) & ~getSightingHours(other)) !== 0;

const replaceOutcome = (sighting: number, outcome: number): number =>
  packSighting(getSightingHours(sighting), getSightingMinute(sighting), outcome);

/** An analyst who had all of a sighting before them has the last word on it. */
function mergeJudgedSighting(known: number, sighting: number): number {
  const united = mergeSightings(known, sighting);
  return addsHours(known, sighting) ? united : replaceOutcome(united, getSightingOutcome(sighting));
}

/** The analysis alone never overrules a verdict on the same hours. */
function mergeUnjudgedSighting(known: number, sighting: number, mayChain: boolean): number {
  const united = mergeSightings(known, sighting);
  const isSettled =
    !mayChain || (getSightingOutcome(known) === SIGHTING_OUTCOME.dismissed && !addsHours(sighting, known));
  return isSettled ? replaceOutcome(united, getSightingOutcome(known)) : united;
}

/** A step from an earlier case follows its chain in this one, unless it has a verdict of its own. */
function updateEarlierSighting(known: number, outcome: number, hasNewHours: boolean): number {
  const was = getSightingOutcome(known);
  if (
    was === SIGHTING_OUTCOME.confirmed ||
    was === SIGHTING_OUTCOME.dismissed ||
    (outcome === SIGHTING_OUTCOME.chained && !hasNewHours)
  )
    return known;
  return replaceOutcome(known, outcome);
}

function listSeriesByDay({ bursts }: Analysis, some: Iterable<number>): Map<number, Set<number>> {
  const byDay = new Map<number, Set<number>>();
  for (const burst of some) {
    for (let day = toDay(bursts.start[burst]); day <= toDay(bursts.end[burst]); day++)
      getOrCreate(byDay, day, () => new Set()).add(bursts.series[burst]);
  }
  return byDay;
}

function findOutcomes({ bursts, chains, marks, baseline }: Analysis, verdicts: VerdictsByBurst): Uint8Array {
  const outcomes = new Uint8Array(bursts.count);
  for (const burst of marks.keys()) outcomes[burst] = SIGHTING_OUTCOME.chained;
  for (const { steps } of chains.filter(({ score }) => score >= RAISED_SCORE)) {
    // A site's routine work makes chains too on its first days. If those were held back, it would never be learned.
    for (const { burst } of steps)
      if (burst !== NONE && !baseline.getHistoryFlags(burst).isShort) outcomes[burst] = SIGHTING_OUTCOME.chained;
  }
  for (const [burst, verdict] of verdicts) if (verdict) outcomes[burst] = OUTCOME_BY_VERDICT[verdict];
  return outcomes;
}

/** The steps that chains have from earlier cases, each with what has become of its chain. */
function* listEarlierSteps({ chains, past }: Analysis, outcomes: Uint8Array) {
  for (const { steps, earlier } of chains) {
    if (!past || !earlier) continue;
    const own = distinct(steps.flatMap(({ burst }) => (burst === NONE ? [] : [outcomes[burst]])));
    const gravest = Math.max(...own);
    if (gravest < SIGHTING_OUTCOME.chained && own.includes(SIGHTING_OUTCOME.counted)) continue;
    // Nobody has looked at the earlier steps of a dismissed chain, so they only cease to be held back.
    const outcome = gravest === SIGHTING_OUTCOME.dismissed ? SIGHTING_OUTCOME.counted : gravest;
    for (const { burst, start, recovery } of earlier.steps)
      if (!recovery) yield { day: toDay(start), series: past.bursts.series[burst], outcome };
  }
}

/** Parameters are alert text, which the memory does not keep, unless the threat would not be found again without them. */
function toStoredThreatName(name: string): string {
  const template = toSignatureTemplate(name);
  return toThreatKey(template) === toThreatKey(name) ? template : name;
}

/** Enters each series of the case and of its past, and gives its number in the memory. */
function registerSeries(builder: MemoryBuilder, analysis: Analysis): Int32Array {
  const { directory, threats, baseline } = analysis;
  const bursts = analysis.past?.bursts ?? analysis.bursts;
  const threatIds = threats.map(({ name, attack, classes }) =>
    builder.addThreat({ name: toStoredThreatName(name), attack, classes }),
  );
  const endIds = new Int32Array(directory.count).fill(NONE);
  function registerEnd(device: number): number {
    if (device !== NONE && endIds[device] === NONE) endIds[device] = builder.addEnd(toRememberedEnd(directory, device));
    return device === NONE ? NONE : endIds[device];
  }
  const ids = Int32Array.from(baseline.firstBursts, (burst) => {
    const source = bursts.source[burst];
    const target = bursts.target[burst];
    const site = findSite(directory, source, target);
    return builder.addSeries(site, threatIds[bursts.threat[burst]], registerEnd(source), registerEnd(target));
  });
  for (let burst = 0; burst < bursts.count; burst++)
    builder.recordBurst(ids[bursts.series[burst]], toDay(bursts.start[burst]), bursts.severity[burst]);
  return ids;
}
