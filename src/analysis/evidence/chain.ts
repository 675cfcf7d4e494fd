// How likely a whole chain is to be an attack.
import type { Classification } from '../../catalog/classification';
import { isNeverNormal, isRatedMild } from '../../catalog/traits';
import { LOW } from '../../model/matrix';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import type { AnalysisContext } from '../context';
import type { StepTree } from '../link/forest';
import type { Step } from '../link/step';
import { getCellIndex, isController } from '../matrix';
import {
  defineFeatures,
  createFeatureVector,
  logCount,
  saturate,
  toProbability,
  type ChainScorePart,
} from './features';

export const CHAIN_FEATURES = defineFeatures({
  base: 'either',
  // Its steps.
  unusual: 'for',
  meanUnusual: 'for',
  hostile: 'for',
  neverNormal: 'for',
  dual: 'against',
  anomalies: 'against',
  // Unreadable signatures cannot score as hostile or for their tactics, which this makes up for.
  unknown: 'either',
  mild: 'against',
  // Attempts from outside that lead to nothing. They say less on a device that is watched, or that sees them every day.
  onlyAttempts: 'against',
  dailyAttempts: 'against',
  // Its breadth.
  tactics: 'for',
  sweep: 'for',
  firstSweep: 'for',
  twoThreats: 'against',
  // How well its steps follow each other.
  links: 'for',
  // Its stakes.
  stakes: 'for',
});
const F = CHAIN_FEATURES.at;

export const CHAIN_FEATURE_GROUPS: Record<ChainScorePart, number> = {
  steps: F.unusual,
  breadth: F.tactics,
  links: F.links,
  stakes: F.stakes,
};

/** 1 for a controller or a critical device, and 2 for one that is both. */
export function countStakes(context: AnalysisContext, device: number): number {
  const { criticality } = context.directory.facts(device);
  return Number(isController(context, device)) + Number(criticality === 'critical' || criticality === 'high');
}

const isOrdinary = ({ intent }: Classification): boolean => intent === 'dual' || intent === 'routine';

const isOutsideAttempt = ({ directory }: AnalysisContext, { actor, target, classification }: Step): boolean =>
  !directory.isInside(actor) && directory.isDevice(target) && !classification.control && !isNeverNormal(classification);

export function computeChainFeatures(context: AnalysisContext, { earlier, ...own }: StepTree): Float64Array {
  const { matrix, baseline } = context;
  const steps = earlier ? [...earlier.steps, ...own.steps] : own.steps;
  const links = earlier ? [...earlier.links, ...own.links] : own.links;
  const observed = steps.filter(({ recovery }) => !recovery);
  // Repeats and fans say no more than their most unusual member.
  const threats = [...groupBy(observed, ({ threat }) => threat).values()].map((same) => ({
    classification: same[0].classification,
    probability: toProbability(same.reduce((top, { prior }) => Math.max(top, prior), -Infinity)),
  }));
  const sum = (some: typeof threats): number => some.reduce((total, { probability }) => total + probability, 0);
  // Rules may cover every step, which leaves nothing to take a share of.
  const computeShare = (test: (classification: Classification) => boolean): number =>
    sum(threats.filter(({ classification }) => test(classification))) / (sum(threats) || 1);
  const hits = observed.filter(
    ({ threat, target, classification }) =>
      classification.effect !== 'probe' && matrix.levels[getCellIndex(matrix, threat, target)] !== LOW,
  );
  const x = createFeatureVector(CHAIN_FEATURES);
  x[F.base] = 1;
  x[F.unusual] = logCount(sum(threats));
  x[F.meanUnusual] = sum(threats) / threats.length;
  x[F.hostile] = logCount(sum(threats.filter(({ classification }) => classification.intent === 'hostile')));
  x[F.neverNormal] = Number(threats.some(({ classification }) => isNeverNormal(classification)));
  // Squared, since an attack uses some ordinary tools too.
  x[F.dual] = computeShare(isOrdinary) ** 2;
  x[F.anomalies] = computeShare(({ kind }) => kind === 'anomaly');
  x[F.unknown] = computeShare(({ kind }) => kind === 'unknown');
  x[F.mild] = Number(observed.every(isRatedMild));
  if (observed.every((step) => isOutsideAttempt(context, step))) {
    x[F.onlyAttempts] = saturate(Math.max(0, baseline.countWatchedDays(observed[0].target) - 1));
    x[F.dailyAttempts] = saturate(baseline.computeExposureRate(observed[0].target));
  }
  x[F.tactics] = logCount(distinct(threats.flatMap(({ classification }) => classification.tactic ?? [])).length);
  x[F.twoThreats] = Number(threats.length === 2);
  // In a short capture the nightly scanner looks just the same.
  const hostile = observed.filter(
    ({ burst, classification }) => classification.intent === 'hostile' && !baseline.getHistoryFlags(burst).isShort,
  );
  x[F.sweep] = logCount(hostile.reduce((total, { prior }) => total + toProbability(prior), 0));
  x[F.firstSweep] = logCount(hostile.filter(({ burst }) => baseline.getHistoryFlags(burst).isFirstSweep).length);
  // A scanner's attempts follow each other as closely as an intruder's.
  x[F.links] = (1 - x[F.onlyAttempts]) * logCount(links.reduce((total, { weight = 0 }) => total + weight, 0));
  x[F.stakes] = hits.reduce((top, { target }) => Math.max(top, countStakes(context, target)), 0);
  return x;
}
