// The bursts that could be steps of a chain: the unusual ones, and those beside them on the same devices.
import { findIndexes, lowerBound } from '../../table/columns';
import { getOrCreate, groupBy } from '../../table/groups';
import { COMMON_FROM, CONSIDERED_FROM, HORIZON, NEAREST, SUPPLIED_WEIGHT, UNUSUAL_FROM } from '../constants';
import type { AnalysisContext } from '../context';
import { NOWHERE } from '../devices/directory';
import { BURST_FEATURES, computeBurstFeatures, splitEvidence } from '../evidence/burst';
import { createFeatureVector, toLogOdds, toProbability } from '../evidence/features';
import type { CandidateGroup, CandidateStep, SharedEntity } from './candidate-step';
import { groupCandidates } from './groups';
import { createStep, createStepComparator, findReachedDevice, getTacticRank, type Step } from './step';

export const UNUSUAL_PRIOR = toLogOdds(UNUSUAL_FROM);

const features = createFeatureVector(BURST_FEATURES);

function weighAlone(context: AnalysisContext, burst: number) {
  const evidence = splitEvidence(context, computeBurstFeatures(context, burst, features));
  if (context.marks.has(burst)) evidence.baseline += SUPPLIED_WEIGHT;
  return { evidence, history: features[BURST_FEATURES.at.history] };
}

/** In the order of `createStepComparator`. The bursts that are `known` from an earlier graph are not weighed again. */
export function createCandidates(
  context: AnalysisContext,
  bursts: Uint32Array,
  known?: Map<number, CandidateStep>,
): CandidateStep[] {
  const steps = Array.from(bursts, (burst) => createStep(context, burst)).sort(createStepComparator(context.directory));
  const entities = listSharedEntities(context, steps);
  const candidates = steps.map((step, place): CandidateStep => {
    const { burst, threat, classification, source, target, actor, start, end, severity, prior, futile } = step;
    const { evidence, history } = known?.get(burst) ?? weighAlone(context, burst);
    // Not spread: objects of one shape are smaller and quicker, and there may be a million.
    // prettier-ignore
    return {
      burst, threat, classification, source, target, actor, start, end, severity, prior, futile, place,
      evidence, history,
      series: context.bursts.series[burst],
      reached: findReachedDevice(context, step),
      tacticRank: getTacticRank(step),
      isUnusual: prior >= UNUSUAL_PRIOR,
      probability: toProbability(prior),
      entities: entities[place],
      // `groupCandidates` sets it.
      group: undefined as unknown as CandidateGroup,
    };
  });
  groupCandidates(context, candidates);
  return candidates;
}

function listSharedEntities({ entities, actors }: AnalysisContext, steps: Step[]): SharedEntity[][] {
  const named = steps.map(({ burst }) => entities.listInBurst(burst));
  const shared = [...groupBy(named.flat(), (id) => id)].flatMap(([id, uses]) => (uses.length > 1 ? [id] : []));
  const spreads = entities.measureSpread(shared, actors);
  return named.map((ids) =>
    ids
      .flatMap((id) => {
        const spread = spreads.get(id);
        const extent = spread ? spread.devices * spread.occasions : Infinity;
        return extent < COMMON_FROM ? [{ id, rarity: 1 / Math.sqrt(extent) }] : [];
      })
      .sort((a, b) => b.rarity - a.rarity),
  );
}

export function findRarestSharedEntity(from: CandidateStep, to: CandidateStep): SharedEntity | undefined {
  for (const entity of to.entities) for (const other of from.entities) if (other.id === entity.id) return entity;
  return undefined;
}

export const findUnusualBursts = ({ priors }: AnalysisContext): Uint32Array =>
  findIndexes(priors.length, (burst) => priors[burst] >= UNUSUAL_PRIOR);

/** The unusual bursts, and the habitual ones nearest to each of `around` on its devices. */
export function addNeighbours(
  context: AnalysisContext,
  around: Iterable<number>,
  unusual = findUnusualBursts(context),
): Uint32Array {
  const { bursts, priors, actors, directory, byActor, byTarget } = context;
  const floor = toLogOdds(CONSIDERED_FROM);
  const chosen = new Set<number>();
  const [listHabitualByActor, listHabitualByTarget] = [byActor, byTarget].map((index) => {
    const lists = new Map<number, Uint32Array>();
    return (device: number) =>
      getOrCreate(lists, device, () =>
        index.find(device).filter((burst) => priors[burst] >= floor && priors[burst] < UNUSUAL_PRIOR),
      );
  });

  /** Those that start in the same instant are taken together, so that the order of rows cannot matter. */
  function chooseNearest(others: Uint32Array, time: number): void {
    const getStart = (at: number): number => bursts.start[others[at]];
    const middle = lowerBound(others.length, getStart, time);
    const from = Math.max(time - HORIZON, getStart(Math.max(0, middle - NEAREST)));
    const to = Math.min(time + HORIZON, getStart(Math.min(others.length, middle + NEAREST) - 1));
    for (let at = middle - 1; at >= 0 && getStart(at) >= from; at--) chosen.add(others[at]);
    for (let at = middle; at < others.length && getStart(at) <= to; at++) chosen.add(others[at]);
  }

  for (const burst of around) {
    for (const device of new Set([actors[burst], bursts.target[burst]])) {
      if (directory.places[device] === NOWHERE) continue;
      chooseNearest(listHabitualByActor(device), bursts.start[burst]);
      chooseNearest(listHabitualByTarget(device), bursts.start[burst]);
    }
  }
  return chosen.size ? Uint32Array.from([...unusual, ...chosen]).sort() : unusual;
}
