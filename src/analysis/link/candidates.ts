// The bursts that could be steps of a chain: the unusual ones, and those beside them on the same devices.
import { indexesWhere, lowerBound } from '../../table/columns';
import { entryOf } from '../../table/groups';
import { CONSIDERED_FROM, HORIZON, NEAREST, SUPPLIED_WEIGHT, UNUSUAL_FROM } from '../constants';
import type { AnalysisContext } from '../context';
import { NOWHERE } from '../devices/directory';
import type { Spread } from '../entities';
import { BURST_FEATURES, describeBurst, splitEvidence, type Evidence } from '../evidence/burst';
import { emptyVector, toLogOdds } from '../evidence/features';
import { foldCandidates, type Group } from './groups';
import { createStep, stepOrder, type Step } from './step';

export const UNUSUAL_PRIOR = toLogOdds(UNUSUAL_FROM);

export interface Candidate extends Step {
  isUnusual: boolean;
  evidence: Evidence;
  /** How much history there is to judge it by, from 0 to 1. */
  history: number;
  /** From 0 to 1, and 1 with no background at all. */
  isolation: number;
  entities: { id: number; spread: Spread }[];
  /** Its place among the candidates. */
  place: number;
  group: Group;
}

/** In the order of `stepOrder`. */
export function createCandidates(context: AnalysisContext, bursts: Uint32Array): Candidate[] {
  const { entities, actors, directory } = context;
  const steps = Array.from(bursts, (burst) => createStep(context, burst)).sort(stepOrder(directory));
  const named = steps.map(({ burst }) => entities.inBurst(burst));
  const spreads = entities.measureSpread(named.flat(), actors);
  const x = emptyVector(BURST_FEATURES);
  const candidates = steps.map(
    ({ burst, threat, classification, source, target, actor, start, end, severity, prior, futile }, place) => {
      const evidence = splitEvidence(context, describeBurst(context, burst, x));
      if (context.marks.has(burst)) evidence.baseline += SUPPLIED_WEIGHT;
      // Not spread: objects of one shape are smaller and quicker, and there may be a million. `foldCandidates` sets the group.
      // prettier-ignore
      return {
      burst, threat, classification, source, target, actor, start, end, severity, prior, futile, place,
      isUnusual: prior >= UNUSUAL_PRIOR,
      evidence,
      history: x[BURST_FEATURES.at.history],
      isolation: context.baseline.isolation(burst),
      entities: named[place].map((id) => ({ id, spread: spreads.get(id) ?? { devices: 1, occasions: 1 } })),
      group: undefined as unknown as Group,
    };
    },
  );
  foldCandidates(context, candidates);
  return candidates;
}

export const findUnusual = ({ priors }: AnalysisContext): Uint32Array =>
  indexesWhere(priors.length, (burst) => priors[burst] >= UNUSUAL_PRIOR);

/** The unusual bursts, and the habitual ones nearest to each of `around` on its devices. */
export function addNeighbours(context: AnalysisContext, around: Iterable<number>): Uint32Array {
  const { bursts, priors, actors, directory, byActor, byTarget } = context;
  const floor = toLogOdds(CONSIDERED_FROM);
  const isChosen = new Uint8Array(priors.length);
  const [mayAct, mayBeHit] = [byActor, byTarget].map((index) => {
    const lists = new Map<number, Uint32Array>();
    return (device: number) =>
      entryOf(lists, device, () =>
        index.of(device).filter((burst) => priors[burst] >= floor && priors[burst] < UNUSUAL_PRIOR),
      );
  });

  /** Those that start in the same instant are taken together, so that the order of rows cannot matter. */
  function chooseNearest(others: Uint32Array, time: number): void {
    const startAt = (at: number): number => bursts.start[others[at]];
    const middle = lowerBound(others.length, startAt, time);
    const from = Math.max(time - HORIZON, startAt(Math.max(0, middle - NEAREST)));
    const to = Math.min(time + HORIZON, startAt(Math.min(others.length, middle + NEAREST) - 1));
    for (let at = middle - 1; at >= 0 && startAt(at) >= from; at--) isChosen[others[at]] = 1;
    for (let at = middle; at < others.length && startAt(at) <= to; at++) isChosen[others[at]] = 1;
  }

  for (const burst of around) {
    for (const device of new Set([actors[burst], bursts.target[burst]])) {
      if (directory.places[device] === NOWHERE) continue;
      chooseNearest(mayAct(device), bursts.start[burst]);
      chooseNearest(mayBeHit(device), bursts.start[burst]);
    }
  }
  return indexesWhere(priors.length, (burst) => isChosen[burst] === 1 || priors[burst] >= UNUSUAL_PRIOR);
}
