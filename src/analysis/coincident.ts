// An attacker's login or command may look just like the operator's. These are the bursts that may belong to a chain.
import { DMZ_LEVEL, getPurdueLevel } from '../catalog/device-classes';
import type { Period } from '../model/time';
import { lowerBound } from '../table/columns';
import { CLOCK_TOLERANCE, COINCIDENT_FROM, OCCASION, SUSPECT_FOR, WAY_IN_WITHIN } from './constants';
import type { AnalysisContext } from './context';
import { toLogOdds } from './evidence/features';
import { UNUSUAL_PRIOR } from './link/candidates';
import type { StepTree } from './link/forest';
import { createStep, findReachedDevice, type Step } from './link/step';

/** A command to a controller, a way into a chain's devices, a suspect act of theirs, and what is only mildly habitual. */
export function visitCoincidentBursts(
  context: AnalysisContext,
  chains: StepTree[],
  onFound: (burst: number) => void,
): void {
  const { bursts, classifications, priors, baseline } = context;
  const advancing = chains.map(listNonRepeatSteps);
  for (const advances of advancing) visitBurstsOnDevices(context, advances, onFound);

  const isCommand = classifications.map(({ control }) => control === 'command');
  visitDuring(
    context,
    advancing.flatMap((advances) => listPeriodsNearPlant(context, advances)),
    (burst) => {
      if (isCommand[bursts.threat[burst]]) onFound(burst);
    },
  );
  if (isCommand.includes(true)) visitCommandsOfSuspects(context, isCommand, onFound);
  const mildFrom = toLogOdds(COINCIDENT_FROM);
  const aroundSteps = advancing.flat().map(({ start }) => ({ start: start - OCCASION, end: start + OCCASION }));
  visitDuring(context, aroundSteps, (burst) => {
    // In a short capture nearly everything is only mildly habitual.
    if (priors[burst] >= mildFrom && !baseline.getHistoryFlags(burst).isShort) onFound(burst);
  });
}

/** After each step from which one unseen hop could lead to the plant floor, for as long as a next step may take. */
function listPeriodsNearPlant(context: AnalysisContext, advances: Step[]): Period[] {
  const wait = OCCASION + (advances[advances.length - 1].start - advances[0].start) / advances.length;
  return advances
    .filter(
      (step) => (getPurdueLevel(context.directory.facts(findReachedDevice(context, step))) ?? DMZ_LEVEL) <= DMZ_LEVEL,
    )
    .map(({ start }) => ({ start, end: start + wait }));
}

/** Whether or not a chain is raised, a device's commands are in doubt after something unusual has happened on it. */
function visitCommandsOfSuspects(
  context: AnalysisContext,
  isCommand: boolean[],
  onFound: (burst: number) => void,
): void {
  const { bursts, priors, actors, directory } = context;
  const suspectUntil = new Float64Array(directory.count);
  for (let burst = 0; burst < bursts.count; burst++) {
    if (isCommand[bursts.threat[burst]] && bursts.start[burst] <= suspectUntil[actors[burst]]) onFound(burst);
    if (priors[burst] < UNUSUAL_PRIOR) continue;
    const step = createStep(context, burst);
    if (step.classification.tactic && !step.futile)
      suspectUntil[findReachedDevice(context, step)] = step.start + SUSPECT_FOR;
  }
}

/** The steps that are more than a repeat. */
function listNonRepeatSteps({ steps, links }: StepTree): Step[] {
  const repeats = new Set(
    links.flatMap(({ relation, isFolded, to }) => (isFolded || relation === 'repeat' ? [to] : [])),
  );
  return steps.filter((step) => !repeats.has(step));
}

/** The slower an attack has been, the further off its missed steps may lie. */
function widenPeriod(advances: Step[]): Period {
  const first = advances[0].start;
  const last = advances[advances.length - 1].start;
  const margin = OCCASION + (last - first) / Math.sqrt(advances.length);
  return { start: first - margin, end: last + margin };
}

function visitBurstsOnDevices(context: AnalysisContext, advances: Step[], onFound: (burst: number) => void): void {
  const { bursts, classifications, directory, actors, byActor, byTarget } = context;
  const { start, end } = widenPeriod(advances);
  const getClassification = (burst: number) => classifications[bursts.threat[burst]];
  const listWaysIn = (device: number, until: number): Uint32Array =>
    byTarget
      .find(device, Math.min(start, until - WAY_IN_WITHIN), until + CLOCK_TOLERANCE)
      .filter((burst) => getClassification(burst).tactic && getClassification(burst).effect !== 'probe');

  const inside = advances.filter(({ actor }) => directory.isInside(actor));
  for (const [device, firstAct] of new Map(inside.toReversed().map((step) => [step.actor, step.start]))) {
    for (const burst of byActor.find(device, start, end))
      if (['suspect', 'hostile'].includes(getClassification(burst).intent)) onFound(burst);
    const entrances = new Map<number, number>();
    for (const burst of listWaysIn(device, firstAct)) {
      onFound(burst);
      if (getClassification(burst).effect === 'entry' && directory.isInside(actors[burst]))
        entrances.set(actors[burst], bursts.start[burst]);
    }
    // The device that a login came from needs a way in too.
    for (const [entrance, time] of entrances)
      for (const burst of listWaysIn(entrance, time)) if (!directory.isInside(actors[burst])) onFound(burst);
  }
}

/** Visits each burst that starts in any of the periods, once. */
function visitDuring({ bursts }: AnalysisContext, periods: Period[], visit: (burst: number) => void): void {
  let next = 0;
  for (const { start, end } of periods.toSorted((a, b) => a.start - b.start)) {
    next = Math.max(
      next,
      lowerBound(bursts.count, (at) => bursts.start[at], start),
    );
    for (; next < bursts.count && bursts.start[next] <= end; next++) visit(next);
  }
}
