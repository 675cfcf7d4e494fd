// Stages 4 to 6 on the neighbourhood of the news. Chains elsewhere stay as they are.
import { linkChains, type Analysis, type LinkedChains, type UnlinkedBursts } from '../../../analysis/analyse';
import { HOP_SOURCES, HORIZON, NEAREST, OCCASION, SUSPECT_FOR } from '../../../analysis/constants';
import type { AnalysisContext } from '../../../analysis/context';
import { GREY, isGreyed } from '../../../analysis/grey';
import { UNUSUAL_PRIOR } from '../../../analysis/link/candidates';
import type { StepTree } from '../../../analysis/link/forest';
import type { Step } from '../../../analysis/link/step';
import type { Chain } from '../../../analysis/rank';
import { lowerBound } from '../../../table/columns';
import { getOrCreate, memoize } from '../../../table/groups';
import { DisjointSets } from '../../../table/sets';
import type { BurstChanges } from './growing-bursts';

/** How many devices back the ways into a new step's devices are followed. */
const HOPS_BACK = 2;

const listObservedSteps = ({ steps, earlier }: StepTree): Step[] =>
  [...(earlier?.steps ?? []), ...steps].filter(({ recovery }) => !recovery);

const findFirstStart = ({ bursts }: AnalysisContext, some: number[]): number =>
  some.reduce((first, burst) => Math.min(first, bursts.start[burst]), Infinity);

/** `seeds` are the bursts that are new, start earlier than they did, or are newly unusual. */
export function relinkChains(
  context: AnalysisContext,
  unlinked: UnlinkedBursts,
  previous: Analysis,
  changes: BurstChanges,
  seeds: number[],
): LinkedChains {
  const carried = previous.chains.map((chain) => carryChain(context, chain, changes.renumber));
  const unusual = chooseNeighbourhood(context, unlinked.unusual, carried, seeds);
  const greyReasons = carryGreyReasons(previous.greyReasonsAlone, unlinked.greyReasons, changes);
  const local = linkChains(context, { unusual, greyReasons }, findSuspicious(context, unlinked.unusual, seeds));
  return { ...local, chains: replaceChains(carried, local.chains, seeds) };
}

/** A neighbourhood cannot show that a burst in view should be greyed. Only a rule can, once the burst has changed. */
function carryGreyReasons(previous: Uint8Array, unlinked: Uint8Array, { touched, renumber, firstMoved }: BurstChanges) {
  const reasons = new Uint8Array(unlinked.length);
  reasons.set(previous.subarray(0, firstMoved));
  for (let burst = firstMoved; burst < previous.length; burst++) reasons[renumber(burst)] = previous[burst];
  for (const { burst, alertsBefore } of touched) {
    const staysInView = alertsBefore && !isGreyed(reasons[burst]) && unlinked[burst] !== GREY.known;
    if (!staysInView) reasons[burst] = unlinked[burst];
  }
  return reasons;
}

/** The chain itself, unless one of its bursts has moved or grown. */
function carryChain({ bursts }: AnalysisContext, chain: Chain, renumber: BurstChanges['renumber']): Chain {
  const isCurrent = ({ burst, start, end, severity }: Step): boolean =>
    renumber(burst) === burst &&
    bursts.start[burst] === start &&
    bursts.end[burst] === end &&
    bursts.severity[burst] === severity;
  if (listObservedSteps(chain).every(isCurrent)) return chain;
  const carryStep = memoize((step: Step): Step => {
    if (step.recovery) return { ...step, recovery: { ...step.recovery, needed: carryStep(step.recovery.needed) } };
    const burst = renumber(step.burst);
    return { ...step, burst, start: bursts.start[burst], end: bursts.end[burst], severity: bursts.severity[burst] };
  });
  const carryTree = ({ steps, links, earlier }: StepTree): StepTree => ({
    steps: steps.map(carryStep),
    links: links.map((link) => ({ ...link, from: carryStep(link.from), to: carryStep(link.to) })),
    earlier: earlier && carryTree(earlier),
  });
  return { ...chain, ...carryTree(chain) };
}

/** The unusual bursts that the seeds could be linked with, and the rest of any chain that those are in. */
function chooseNeighbourhood(
  context: AnalysisContext,
  unusual: Uint32Array,
  chains: Chain[],
  seeds: number[],
): Uint32Array {
  const { bursts, actors, priors } = context;
  const isUnusual = (burst: number): boolean => priors[burst] >= UNUSUAL_PRIOR;
  const listEnds = (burst: number): number[] => [actors[burst], bursts.target[burst]];
  const since = findFirstStart(context, seeds);
  const chosen = new Set<number>();
  // An unseen hop may come from any device that has just been active.
  for (const seed of seeds.filter(isUnusual)) {
    const place = lowerBound(unusual.length, (at) => unusual[at], seed);
    for (const burst of unusual.subarray(Math.max(0, place - HOP_SOURCES), place + HOP_SOURCES)) chosen.add(burst);
  }

  const recent = unusual.filter((burst) => since - bursts.end[burst] <= HORIZON).reverse();
  let devices = seeds.filter(isUnusual).flatMap(listEnds);
  for (let hop = 0; hop < HOPS_BACK && devices.length; hop++) {
    const room = new Map(devices.map((device) => [device, 2 * NEAREST]));
    devices = [];
    for (const burst of recent) {
      const device = room.get(actors[burst]) ? actors[burst] : bursts.target[burst];
      if (!room.get(device)) continue;
      room.set(device, (room.get(device) ?? 0) - 1);
      chosen.add(burst);
      if (!room.has(actors[burst])) devices.push(actors[burst]);
    }
  }

  // A chain that is under way may also go on with a habitual burst.
  const active = new Set(seeds.flatMap(listEnds));
  const isNear = ({ burst, end }: Step): boolean =>
    chosen.has(burst) || (since - end < SUSPECT_FOR && listEnds(burst).some((device) => active.has(device)));
  for (const steps of chains.map(listObservedSteps).filter((observed) => observed.some(isNear)))
    for (const { burst } of steps) if (isUnusual(burst)) chosen.add(burst);
  return Uint32Array.from(chosen).sort();
}

/** The unusual bursts that could put a new command in doubt: on its sender, or on a device that has come to that. */
function findSuspicious(context: AnalysisContext, unusual: Uint32Array, seeds: number[]): Uint32Array {
  const { bursts, actors, classifications, byTarget } = context;
  const commands = seeds.filter((burst) => classifications[bursts.threat[burst]].control === 'command');
  const since = findFirstStart(context, commands) - SUSPECT_FOR - OCCASION;
  const devices = new Set(commands.map((burst) => actors[burst]));
  for (const sender of [...devices]) for (const burst of byTarget.find(sender, since)) devices.add(actors[burst]);
  return unusual.filter(
    (burst) => bursts.start[burst] >= since && (devices.has(actors[burst]) || devices.has(bursts.target[burst])),
  );
}

/** The edge of a neighbourhood lacks context, so only the chains with a seed are taken, with all that overlap them. */
function replaceChains(carried: Chain[], local: Chain[], seeds: number[]): Chain[] {
  const all = [...carried, ...local];
  const sets = new DisjointSets();
  const renewed = all.length;
  const owners = new Map(seeds.map((burst) => [burst, renewed]));
  all.forEach((chain, at) => {
    for (const { burst } of listObservedSteps(chain))
      sets.join(
        at,
        getOrCreate(owners, burst, () => at),
      );
  });
  const isRenewed = (at: number): boolean => sets.find(at) === sets.find(renewed);
  return all
    .filter((_, at) => (at < carried.length ? !isRenewed(at) : isRenewed(at)))
    .sort((a, b) => b.logOdds - a.logOdds);
}
