// An attacker's login or command may look just like the operator's. These are the bursts that are kept in view for that.
import { range } from 'd3';
import { isAttackStep } from '../catalog/traits';
import { DAY, type Period } from '../model/time';
import { lowerBound, NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import {
  BENEFIT_OF_DOUBT,
  CLOCK_TOLERANCE,
  COINCIDENT_FROM,
  OCCASION,
  SUSPECT_FOR,
  SUSPECT_FROM,
  WAY_IN_WITHIN,
} from './constants';
import { isCallHome, type AnalysisContext } from './context';
import { PUBLIC } from './devices/directory';
import { toLogOdds } from './evidence/features';
import type { StepTree } from './link/forest';
import { createStep, findReachedDevice, type Link, type Step } from './link/step';
import { isController } from './matrix';

export const SUSPECT_PRIOR = toLogOdds(SUSPECT_FROM);
const MILD_PRIOR = toLogOdds(COINCIDENT_FROM);

/** A chain with those of its steps that advance it, in order of time. Steps in earlier cases count too. */
interface ChainProgress {
  chain: StepTree;
  advances: Step[];
}

/** Such an alert may well be a command. */
export const isUnreadableOnController = (context: AnalysisContext, burst: number): boolean =>
  context.classifications[context.bursts.threat[burst]].kind === 'unknown' &&
  isController(context, context.bursts.target[burst]);

const mayBeCommand = (context: AnalysisContext, burst: number): boolean =>
  context.classifications[context.bursts.threat[burst]].control === 'command' ||
  isUnreadableOnController(context, burst);

/** The nightly scan comes whether or not there is an attack. What the chain itself has scheduled began with it. */
function isScheduledJob(context: AnalysisContext, burst: number, { steps, earlier }: StepTree): boolean {
  const { baseline, bursts } = context;
  if (!baseline.keepsSchedule(burst) || mayBeCommand(context, burst)) return false;
  const { start } = earlier?.steps.at(0) ?? steps[0];
  return baseline.counts.series.first(bursts.series[burst]) + DAY <= start || baseline.getHistory(burst).isSweep;
}

type NearbyVisitor = (burst: number, chain: StepTree) => void;

/** Visits the case's bursts that may belong to one of the chains, some of them more than once. */
export function visitBurstsNearChains(context: AnalysisContext, chains: StepTree[], visit: NearbyVisitor): void {
  const all = chains.map((chain) => ({ chain, advances: listAdvances(chain) }));
  const visitUnscheduled: NearbyVisitor = (burst, chain) => {
    if (!isScheduledJob(context, burst, chain)) visit(burst, chain);
  };
  for (const progress of all) {
    visitSuspectActs(context, progress, visitUnscheduled);
    visitWaysIn(context, progress, visitUnscheduled);
    visitCallsHome(context, progress, visit);
  }
  visitCommands(context, all, visit);
  visitMildHabits(context, all, visitUnscheduled);
}

/**
 * Whether or not a chain is raised, a device's commands are in doubt from shortly before something unusual happens on it
 * until long after. That may have been in an earlier case, so the context must still have the memory's bursts.
 */
export function visitCommandsOfSuspects(
  context: AnalysisContext,
  unusual: Uint32Array,
  visit: (burst: number) => void,
): void {
  const { bursts, actors, classifications, past, byActor } = context;
  if (!classifications.some(({ control, kind }) => control === 'command' || kind === 'unknown')) return;
  const isBeforeOrOwn = (burst: number): boolean => burst < bursts.count || bursts.start[burst] <= bursts.period.start;
  const suspectSince = new Map<number, number[]>();
  const suspect = (device: number, since: number) => getOrCreate(suspectSince, device, () => []).push(since);
  function listActsOfSuspects(before: number, after: number): Uint32Array[] {
    return [...suspectSince].flatMap(([device, times]) =>
      joinPeriodsAround(times, before, after).map(({ start, end }) => byActor.find(device, start, end)),
    );
  }

  const steps = Array.from(unusual.filter(isBeforeOrOwn), (burst) => createStep(context, burst)).filter(
    (step) => step.prior >= SUSPECT_PRIOR && (step.classification.tactic || isAttackStep(step)) && !step.futile,
  );
  for (const step of steps) suspect(findReachedDevice(context, step), step.start);
  // An intruder's next login looks habitual, and takes the suspicion with it.
  const followsSuspicion = (burst: number): boolean =>
    suspectSince
      .get(actors[burst])
      ?.some((time) => time <= bursts.start[burst] && bursts.start[burst] <= time + OCCASION) ?? false;
  const earlier = range(past?.stepsFrom ?? actors.length, actors.length)
    .filter(isBeforeOrOwn)
    .filter(followsSuspicion);
  // A log is cleared after the deed, so that puts what came before in doubt.
  const clearings = steps.filter(({ classification }) => classification.kind === 'log-clearing');
  const beforeClearings = clearings.map(({ actor, start }) => byActor.find(actor, start - SUSPECT_FOR, start));
  for (const acts of [earlier, ...listActsOfSuspects(0, OCCASION), ...beforeClearings])
    for (const burst of acts)
      if (classifications[bursts.threat[burst]].effect === 'entry') suspect(bursts.target[burst], bursts.start[burst]);
  for (const { actor, start } of clearings) suspect(actor, start - SUSPECT_FOR);
  for (const acts of listActsOfSuspects(CLOCK_TOLERANCE, SUSPECT_FOR))
    for (const burst of acts) if (mayBeCommand(context, burst)) visit(burst);
}

/** The periods around some times, in order. Those that overlap become one. */
function joinPeriodsAround(times: number[], before: number, after: number): Period[] {
  const periods: Period[] = [];
  for (const time of new Float64Array(times).sort()) {
    const last = periods.at(-1);
    if (last && time - before <= last.end) last.end = time + after;
    else periods.push({ start: Math.max(0, time - before), end: time + after });
  }
  return periods;
}

/** Without repeats, and without dead ends that barely belong, since one stray alert would stretch a chain over days. */
function listAdvances({ steps, links, earlier }: StepTree): Step[] {
  const allLinks = [...(earlier?.links ?? []), ...links];
  const followed = new Set(allLinks.map(({ from }) => from));
  const isIdle = ({ relation, isFolded, to, weight = Infinity }: Link): boolean =>
    !!isFolded || relation === 'repeat' || (weight < BENEFIT_OF_DOUBT / 2 && !followed.has(to));
  const idle = new Set(allLinks.filter(isIdle).map(({ to }) => to));
  return [...(earlier?.steps ?? []), ...steps].filter((step) => !idle.has(step));
}

const measureDuration = (steps: Step[]): number => Math.abs(steps[steps.length - 1].start - steps[0].start);

/** The slower an attack has been, the further off its missed steps may lie. */
function widenPeriod(advances: Step[]): Period {
  const margin = OCCASION + measureDuration(advances) / Math.sqrt(advances.length);
  return { start: advances[0].start - margin, end: advances[advances.length - 1].start + margin };
}

/** Whatever else the chain's actors do that is suspect or hostile. */
function visitSuspectActs(context: AnalysisContext, { chain, advances }: ChainProgress, visit: NearbyVisitor): void {
  const { bursts, classifications, baseline, byActor } = context;
  const { start, end } = widenPeriod(advances);
  for (const actor of new Set(advances.map((step) => step.actor))) {
    const begun = new Set<number>();
    for (const burst of byActor.find(actor, start, end)) {
      const { intent } = classifications[bursts.threat[burst]];
      if (intent !== 'suspect' && intent !== 'hostile') continue;
      visit(burst, chain);
      const began = baseline.counts.series.first(bursts.series[burst]);
      // On its first day with alerts, a device with a long history also begins each of its habits.
      const couldBeOlder =
        began < baseline.counts.devices.first(actor) + DAY && !baseline.getHistoryFlags(burst).isShort;
      if (began >= advances[0].start && !couldBeOlder) begun.add(bursts.series[burst]);
    }
    if (!begun.size) continue;
    for (const burst of byActor.find(actor, end)) if (begun.has(bursts.series[burst])) visit(burst, chain);
  }
}

/** What could have led into each of the site's devices before it first acts in the chain. */
function visitWaysIn(context: AnalysisContext, { chain, advances }: ChainProgress, visit: NearbyVisitor): void {
  const { bursts, classifications, directory, actors, byTarget } = context;
  const { start } = widenPeriod(advances);
  const getClassification = (burst: number) => classifications[bursts.threat[burst]];
  const listWaysIn = (device: number, until: number): Uint32Array =>
    byTarget
      .find(device, Math.min(start, until - WAY_IN_WITHIN), until + CLOCK_TOLERANCE)
      .filter((burst) => getClassification(burst).tactic && getClassification(burst).effect !== 'probe');

  const inside = advances.filter(({ actor }) => directory.isInside(actor));
  for (const [device, firstAct] of new Map(inside.toReversed().map((step) => [step.actor, step.start]))) {
    const loginSources = new Map<number, number>();
    for (const burst of listWaysIn(device, firstAct)) {
      visit(burst, chain);
      if (getClassification(burst).effect === 'entry' && directory.isInside(actors[burst]))
        loginSources.set(actors[burst], bursts.start[burst]);
    }
    // The device that a login came from needs a way in too.
    for (const [source, time] of loginSources)
      for (const burst of listWaysIn(source, time)) if (!directory.isInside(actors[burst])) visit(burst, chain);
  }
}

/** Whichever device calls the address that the chain calls, and however long it has done so. */
function visitCallsHome(context: AnalysisContext, { chain, advances }: ChainProgress, visit: NearbyVisitor): void {
  const { bursts, classifications, directory, byTarget } = context;
  const calls = advances.filter((step) => isCallHome(step.classification) && directory.places[step.target] === PUBLIC);
  for (const server of new Set(calls.map(({ target }) => target)))
    for (const burst of byTarget.find(server))
      if (isCallHome(classifications[bursts.threat[burst]])) visit(burst, chain);
}

/** Commands to controllers for as long as a next step may take. From any device, since the hops to it may be unseen. */
function visitCommands(context: AnalysisContext, all: ChainProgress[], visit: NearbyVisitor): void {
  const periods = all.flatMap(({ chain, advances }) => {
    const wait = OCCASION + measureDuration(advances) / advances.length;
    return advances.map(({ start }) => ({ start, end: start + wait, chain }));
  });
  for (const { from, to, chain } of findBurstRanges(context, periods))
    for (let burst = from; burst < to; burst++) if (mayBeCommand(context, burst)) visit(burst, chain);
}

/** What the site's devices do around a step, if it is only mildly habitual. */
function visitMildHabits(context: AnalysisContext, all: ChainProgress[], visit: NearbyVisitor): void {
  const { bursts, priors, baseline, directory, actors, classifications } = context;
  const isInChain = new Uint8Array(directory.count);
  for (const { actor, target } of all.flatMap(({ advances }) => advances)) isInChain[actor] = isInChain[target] = 1;
  function isUnrelatedTraffic(burst: number): boolean {
    if (!directory.isInside(actors[burst])) return true;
    if (bursts.source[burst] === NONE || classifications[bursts.threat[burst]].control) return false;
    return !isInChain[actors[burst]] && !isInChain[bursts.target[burst]];
  }
  const periods = all.flatMap(({ chain, advances }) =>
    advances.map(({ start }) => ({ start: start - OCCASION, end: start + OCCASION, chain })),
  );
  for (const { from, to, chain } of findBurstRanges(context, periods)) {
    for (let burst = from; burst < to; burst++) {
      if (priors[burst] < MILD_PRIOR || isUnrelatedTraffic(burst)) continue;
      // In a short capture nearly everything is only mildly habitual.
      if (!baseline.getHistoryFlags(burst).isShort) visit(burst, chain);
    }
  }
}

/** The bursts that start in the periods. Each is in one range only, so that many chains cost no more than one. */
function findBurstRanges({ bursts }: AnalysisContext, periods: (Period & { chain: StepTree })[]) {
  const countBefore = (time: number): number => lowerBound(bursts.count, (at) => bursts.start[at], time);
  let to = 0;
  return periods
    .toSorted((a, b) => a.start - b.start)
    .map(({ start, end, chain }) => {
      const from = Math.max(to, countBefore(start));
      to = Math.max(from, countBefore(end + 0.001));
      return { from, to, chain };
    });
}
