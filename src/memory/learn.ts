// Counting a case into the site's memory. Hours are united, not added, so nothing counts twice.
import type { Analysis } from '../analysis/analyse';
import { threatKey } from '../analysis/fold';
import { RAISED } from '../model/chain';
import { LIMITS } from '../model/limits';
import {
  OUTCOME,
  packSighting,
  sightingHours,
  sightingMinute,
  sightingOutcome,
  uniteSightings,
  type Memory,
} from '../model/memory';
import { toTemplate } from '../model/signature-template';
import type { Verdict } from '../model/triage';
import { NONE } from '../table/columns';
import { entryOf } from '../table/groups';
import { distinct } from '../table/sets';
import { findSite, MemoryBuilder, nameEnd } from './builder';
import { compact } from './compact';
import { indexDay, listDays, listSightings, packDay, toDay, type Sightings } from './sightings';

/** The verdict on each burst that the case's history speaks of. It is `null` where a verdict has been taken back. */
export type Triage = ReadonlyMap<number, Verdict | null>;

const OUTCOME_OF_VERDICT: Record<Verdict, number> = {
  'true-positive': OUTCOME.confirmed,
  escalated: OUTCOME.confirmed,
  'false-positive': OUTCOME.dismissed,
  authorised: OUTCOME.dismissed,
};

export function learn(memory: Memory, analysis: Analysis, triage: Triage = new Map()): Memory {
  const { bursts } = analysis;
  const held = new Map(memory.days.map((day) => [day.day, day]));
  const window = distinct([...held.keys(), ...listDays(bursts)])
    .sort((a, b) => a - b)
    .slice(-LIMITS.memoryDays);
  const builder = new MemoryBuilder(memory);
  const ids = enterSeries(builder, analysis);
  const changed: Sightings = new Map();
  const open = (day: number) => entryOf(changed, day, () => indexDay(held.get(day)));

  const outcomes = findOutcomes(analysis, triage);
  const own = listSightings(bursts, new Set(window), (burst) => outcomes[burst]);
  // Alerts that the memory already has may chain otherwise by now, and feeding them again must change nothing.
  const isNews = [...own].some(([day, seen]) =>
    [...seen].some(([series, sighting]) => addsHours(sighting, open(day).get(ids[series]))),
  );
  const judged = listSeriesByDay(analysis, triage.keys());
  const marked = listSeriesByDay(analysis, analysis.marks.keys());
  for (const [day, seen] of own) {
    const sightings = open(day);
    for (const [series, sighting] of seen) {
      const known = sightings.get(ids[series]);
      if (known === undefined) sightings.set(ids[series], sighting);
      else if (judged.get(day)?.has(series)) sightings.set(ids[series], overrule(known, sighting));
      else sightings.set(ids[series], update(known, sighting, isNews || !!marked.get(day)?.has(series)));
    }
  }
  for (const { day, series, outcome } of listEarlierSteps(analysis, outcomes)) {
    const known = open(day).get(ids[series]);
    if (known !== undefined) open(day).set(ids[series], settleEarlier(known, outcome, isNews));
  }

  const days = window.flatMap((day) => {
    const sightings = changed.get(day);
    return sightings ? packDay(day, sightings) : (held.get(day) ?? []);
  });
  return compact({ ...memory, ...builder.finish(), days });
}

const addsHours = (sighting: number, other = 0): boolean => (sightingHours(sighting) & ~sightingHours(other)) !== 0;

const withOutcome = (sighting: number, outcome: number): number =>
  packSighting(sightingHours(sighting), sightingMinute(sighting), outcome);

/** An analyst who had all of a sighting before them has the last word on it. */
function overrule(known: number, sighting: number): number {
  const united = uniteSightings(known, sighting);
  return addsHours(known, sighting) ? united : withOutcome(united, sightingOutcome(sighting));
}

/** The analysis alone never overrules a verdict on the same hours. */
function update(known: number, sighting: number, mayChain: boolean): number {
  const united = uniteSightings(known, sighting);
  const isSettled = !mayChain || (sightingOutcome(known) === OUTCOME.dismissed && !addsHours(sighting, known));
  return isSettled ? withOutcome(united, sightingOutcome(known)) : united;
}

/** A step from an earlier case follows its chain in this one, unless it has a verdict of its own. */
function settleEarlier(known: number, outcome: number, isNews: boolean): number {
  const was = sightingOutcome(known);
  if (was === OUTCOME.confirmed || was === OUTCOME.dismissed || (outcome === OUTCOME.chained && !isNews)) return known;
  return withOutcome(known, outcome);
}

function listSeriesByDay({ bursts }: Analysis, some: Iterable<number>): Map<number, Set<number>> {
  const byDay = new Map<number, Set<number>>();
  for (const burst of some) {
    for (let day = toDay(bursts.start[burst]); day <= toDay(bursts.end[burst]); day++)
      entryOf(byDay, day, () => new Set()).add(bursts.series[burst]);
  }
  return byDay;
}

function findOutcomes({ bursts, chains, marks, baseline }: Analysis, triage: Triage): Uint8Array {
  const outcomes = new Uint8Array(bursts.count);
  for (const burst of marks.keys()) outcomes[burst] = OUTCOME.chained;
  for (const { steps } of chains.filter(({ score }) => score >= RAISED)) {
    // A site's routine work makes chains too on its first days. If those were held back, it would never be learned.
    for (const { burst } of steps)
      if (burst !== NONE && !baseline.conclude(burst).isShort) outcomes[burst] = OUTCOME.chained;
  }
  for (const [burst, verdict] of triage) if (verdict) outcomes[burst] = OUTCOME_OF_VERDICT[verdict];
  return outcomes;
}

/** The steps that chains have from earlier cases, each with what has become of its chain. */
function* listEarlierSteps({ chains, past }: Analysis, outcomes: Uint8Array) {
  for (const { steps, earlier } of chains) {
    if (!past || !earlier) continue;
    const own = distinct(steps.flatMap(({ burst }) => (burst === NONE ? [] : [outcomes[burst]])));
    const gravest = Math.max(...own);
    if (gravest < OUTCOME.chained && own.includes(OUTCOME.counted)) continue;
    // Nobody has looked at the earlier steps of a dismissed chain, so they only cease to be held back.
    const outcome = gravest === OUTCOME.dismissed ? OUTCOME.counted : gravest;
    for (const { burst, start, recovery } of earlier.steps)
      if (!recovery) yield { day: toDay(start), series: past.bursts.series[burst], outcome };
  }
}

/** Parameters are alert text, which the memory does not keep, unless the threat would not be found again without them. */
function nameThreat(name: string): string {
  const template = toTemplate(name);
  return threatKey(template) === threatKey(name) ? template : name;
}

/** Enters each series of the case and of its past, and gives its number in the memory. */
function enterSeries(builder: MemoryBuilder, analysis: Analysis): Int32Array {
  const { directory, threats, baseline } = analysis;
  const bursts = analysis.past?.bursts ?? analysis.bursts;
  const threatIds = threats.map(({ name, attack, classes }) =>
    builder.addThreat({ name: nameThreat(name), attack, classes }),
  );
  const endIds = new Int32Array(directory.count).fill(NONE);
  function enterEnd(device: number): number {
    if (device !== NONE && endIds[device] === NONE) endIds[device] = builder.addEnd(nameEnd(directory, device));
    return device === NONE ? NONE : endIds[device];
  }
  const ids = Int32Array.from(baseline.firstBursts, (burst) => {
    const source = bursts.source[burst];
    const target = bursts.target[burst];
    const site = findSite(directory, source, target);
    return builder.addSeries(site, threatIds[bursts.threat[burst]], enterEnd(source), enterEnd(target));
  });
  for (let burst = 0; burst < bursts.count; burst++)
    builder.noteBurst(ids[bursts.series[burst]], toDay(bursts.start[burst]), bursts.severity[burst]);
  return ids;
}
