// Counting a case into the site's memory. Hours are united, not added, so nothing counts twice.
import type { Analysis } from '../analysis/analyse';
import type { Directory } from '../analysis/devices/directory';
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
  type RememberedDay,
  type RememberedEnd,
} from '../model/memory';
import { toTemplate } from '../model/signature-template';
import { DAY, HOUR, MINUTE } from '../model/time';
import type { Verdict } from '../model/triage';
import { NONE } from '../table/columns';
import { distinct } from '../table/sets';
import { MemoryBuilder } from './builder';
import { compact } from './compact';
import { addSighting, listDays, listSightings, toDay, type Sightings } from './sightings';

/** The analyst's word on a case. */
export interface Triage {
  verdictOn: (burst: number) => Verdict | undefined;
  /** Verdicts have been given in it, if only to be undone. So where it has none, an earlier one no longer holds. */
  hasBegun: boolean;
}

export const NO_TRIAGE: Triage = { verdictOn: () => undefined, hasBegun: false };

const OUTCOME_OF_VERDICT: Record<Verdict, number> = {
  'true-positive': OUTCOME.confirmed,
  escalated: OUTCOME.confirmed,
  'false-positive': OUTCOME.dismissed,
  authorised: OUTCOME.dismissed,
};

export function learn(memory: Memory, analysis: Analysis, triage = NO_TRIAGE): Memory {
  const { bursts } = analysis;
  const held = new Map(memory.days.map((day) => [day.day, day]));
  const window = distinct([...held.keys(), ...listDays(bursts)])
    .sort((a, b) => a - b)
    .slice(-LIMITS.memoryDays);
  const outcomes = findOutcomes(analysis, triage);
  const own = listSightings(bursts, new Set(window), (burst) => outcomes[burst]);
  const earlier = judgeEarlierSteps(analysis, outcomes);

  const builder = new MemoryBuilder(memory);
  const ids = enterSeries(builder, analysis);
  const days = window.map((day): RememberedDay => {
    const old = held.get(day);
    if (old && !own.has(day) && !earlier.has(day)) return old;
    const sightings = new Map(Array.from(old?.series ?? [], (series, at) => [series, old?.sightings[at] ?? 0]));
    for (const [series, sighting] of own.get(day) ?? []) {
      const known = sightings.get(ids[series]);
      sightings.set(ids[series], known === undefined ? sighting : update(known, sighting, triage));
    }
    for (const [series, judged] of earlier.get(day) ?? []) {
      const known = sightings.get(ids[series]);
      if (known !== undefined && sightingOutcome(known) !== OUTCOME.confirmed)
        sightings.set(ids[series], withOutcome(known, sightingOutcome(judged)));
    }
    return { day, series: Uint32Array.from(sightings.keys()), sightings: Uint32Array.from(sightings.values()) };
  });
  return compact({ ...memory, ...builder.finish(), days });
}

const withOutcome = (sighting: number, outcome: number): number =>
  packSighting(sightingHours(sighting), sightingMinute(sighting), outcome);

/** A case that holds all of a sighting has the last word on it, but only a triaged one can overrule a verdict. */
function update(known: number, sighting: number, { hasBegun }: Triage): number {
  const united = uniteSightings(known, sighting);
  if (sightingHours(united) !== sightingHours(sighting)) return united;
  const wasJudged = sightingOutcome(known) === OUTCOME.dismissed || sightingOutcome(known) === OUTCOME.confirmed;
  return withOutcome(united, sightingOutcome(wasJudged && !hasBegun ? known : sighting));
}

function findOutcomes({ bursts, chains, marks, baseline }: Analysis, { verdictOn, hasBegun }: Triage): Uint8Array {
  const outcomes = new Uint8Array(bursts.count);
  for (const burst of marks.keys()) outcomes[burst] = OUTCOME.chained;
  for (const { steps } of chains.filter(({ score }) => score >= RAISED)) {
    // A site's routine work makes chains too on its first days. If those were held back, it would never be learned.
    for (const { burst } of steps)
      if (burst !== NONE && !baseline.conclude(burst).isShort) outcomes[burst] = OUTCOME.chained;
  }
  for (let burst = 0; hasBegun && burst < bursts.count; burst++) {
    const verdict = verdictOn(burst);
    if (verdict) outcomes[burst] = OUTCOME_OF_VERDICT[verdict];
  }
  return outcomes;
}

/** A verdict on a chain also settles the steps that it has from earlier cases. */
function judgeEarlierSteps({ chains, past }: Analysis, outcomes: Uint8Array): Sightings {
  const judged: Sightings = new Map();
  for (const { steps, earlier } of chains) {
    const own = steps.flatMap(({ burst }) => (burst === NONE ? [] : [outcomes[burst]]));
    const isConfirmed = own.includes(OUTCOME.confirmed);
    if (!past || !earlier || !(isConfirmed || own.every((outcome) => outcome === OUTCOME.dismissed))) continue;
    for (const { burst, start } of earlier.steps.filter(({ recovery }) => !recovery)) {
      const hours = 1 << Math.floor((start % DAY) / HOUR);
      const outcome = isConfirmed ? OUTCOME.confirmed : OUTCOME.counted;
      addSighting(
        judged,
        toDay(start),
        past.bursts.series[burst],
        packSighting(hours, (start % HOUR) / MINUTE, outcome),
      );
    }
  }
  return judged;
}

/** Enters each series of the case and of its past, and gives its number in the memory. */
function enterSeries(builder: MemoryBuilder, analysis: Analysis): Int32Array {
  const { directory, threats, baseline } = analysis;
  const bursts = analysis.past?.bursts ?? analysis.bursts;
  const threatIds = threats.map(({ name, attack, classes }) =>
    builder.addThreat(threatKey(name), { name: toTemplate(name), attack, classes }),
  );
  const endIds = new Int32Array(directory.count).fill(NONE);
  function enterEnd(device: number): number {
    if (device !== NONE && endIds[device] === NONE) endIds[device] = builder.addEnd(nameEnd(directory, device));
    return device === NONE ? NONE : endIds[device];
  }
  const ids = Int32Array.from(baseline.firstBursts, (burst) => {
    const source = bursts.source[burst];
    const target = bursts.target[burst];
    const site = directory.site(target) || (source !== NONE && directory.site(source)) || directory.sites[0];
    return builder.addSeries(site, threatIds[bursts.threat[burst]], enterEnd(source), enterEnd(target));
  });
  for (let burst = 0; burst < bursts.count; burst++)
    builder.noteBurst(ids[bursts.series[burst]], toDay(bursts.start[burst]), bursts.severity[burst]);
  return ids;
}

function nameEnd(directory: Directory, device: number): RememberedEnd {
  const label = directory.label(device);
  if (directory.isAccount(device)) return { account: label };
  // A name that two devices share would find neither of them again.
  const listed = directory.listed.at(device);
  return listed && directory.name(device) !== label ? (listed.addresses.at(0) ?? label) : label;
}
