// How strongly one burst points to an attack on its own.
import { isMild, isNeverNormal } from '../../catalog/traits';
import { SEVERITY } from '../../model/alerts';
import { NONE } from '../../table/columns';
import { isAttackBurst } from '../baseline/counts';
import { SeriesHistory } from '../baseline/history';
import { ESTABLISHED_FROM, FAN_FROM, SUPPLIED_WEIGHT } from '../constants';
import { KNOWN_ACTIVITY_PRIOR, type AnalysisContext, type Observations } from '../context';
import { LISTED, UNLISTED } from '../devices/directory';
import { findJudgingCell, measureLowness, type MatrixContext } from '../matrix';
import { defineFeatures, clearFeatures, createFeatureVector, logCount, saturate, computeWeightedSum } from './features';
import type { BurstEvidencePart, EvidenceWeights } from './features';

export const BURST_FEATURES = defineFeatures({
  base: 'either',
  // What kind of alert it is.
  hostile: 'for',
  suspect: 'for',
  routine: 'against',
  hasTactic: 'for',
  neverNormal: 'for',
  severity: 'for',
  // Where the catalogue cannot read a signature, its severity is all that there is to go by.
  unknown: 'either',
  unknownSeverity: 'for',
  fromOutside: 'either',
  fromStranger: 'for',
  strangerAttempt: 'for',
  // The matrix.
  matrixLow: 'against',
  futile: 'against',
  // The baseline.
  surge: 'for',
  firstOnPair: 'for',
  secondOnPair: 'for',
  otherAttempts: 'for',
  hostileSweep: 'for',
  spread: 'against',
  exposed: 'against',
  familiarStranger: 'against',
  busyActor: 'against',
  history: 'either',
  // A few repeats may fall together by chance.
  fewNewRepeats: 'against',
  repeats: 'against',
  days: 'against',
  shareOfDays: 'against',
  schedule: 'against',
  actorRepeats: 'against',
  newActorRepeats: 'against',
  peers: 'against',
  hostilePeers: 'against',
  misfires: 'against',
  hostPeers: 'against',
});
const F = BURST_FEATURES.at;

/** The parts of a burst's prior, in log-odds. */
export type BurstEvidence = Record<BurstEvidencePart, number>;

export const splitEvidence = ({ weights }: AnalysisContext, x: Float64Array): BurstEvidence => ({
  kind: computeWeightedSum(weights.burst, x, F.hostile, F.matrixLow),
  matrix: computeWeightedSum(weights.burst, x, F.matrixLow, F.surge),
  baseline: computeWeightedSum(weights.burst, x, F.surge),
});

const history = new SeriesHistory();

/** Its steps above medium. A missing severity counts as medium. */
const rateSeverity = (severity: number): number => severity && severity - SEVERITY.medium;

/** All but the matrix's features, and those that differ between the bursts of one series. */
function computeSeriesFeatures(observations: Observations, burst: number, x: Float64Array): Float64Array {
  const { bursts, classifications, directory, baseline, actors } = observations;
  const classification = classifications[bursts.threat[burst]];
  const isHostile = classification.intent === 'hostile';
  clearFeatures(x);
  x[F.base] = 1;
  x[F.hostile] = Number(isHostile);
  x[F.suspect] = Number(classification.intent === 'suspect');
  x[F.routine] = Number(classification.intent === 'routine');
  x[F.unknown] = Number(classification.kind === 'unknown');
  x[F.hasTactic] = Number(classification.tactic !== undefined);
  x[F.fromOutside] = Number(!directory.isInside(actors[burst]));
  x[F.fromStranger] = Number(
    bursts.source[burst] === actors[burst] &&
      directory.places[actors[burst]] === UNLISTED &&
      directory.places[bursts.target[burst]] === LISTED,
  );
  x[F.strangerAttempt] = x[F.fromStranger] * Number(!isMild(classification));
  if (isNeverNormal(classification)) {
    x[F.neverNormal] = 1;
    return x;
  }

  const { watchedDays, occasions, otherOccasions, peers } = baseline.getHistory(burst, history);
  const otherDays = Math.max(1, watchedDays - 1);
  x[F.history] = saturate(watchedDays - 1);
  x[F.firstOnPair] = occasions && !history.isNew ? 0 : x[F.history];
  x[F.secondOnPair] = occasions === 1 ? x[F.history] : 0;
  // No inventory is complete, and a device that has been there for days is just missing from it.
  if (x[F.fromStranger])
    x[F.familiarStranger] = saturate(Math.max(0, baseline.countWatchedDays(actors[burst]) - ESTABLISHED_FROM));
  if (history.isNew) x[F.fewNewRepeats] = 1 / occasions;
  else {
    x[F.repeats] = saturate(history.bursts);
    x[F.days] = saturate(Math.max(0, history.days - 1));
    x[F.shareOfDays] = Math.min(1, history.days / otherDays);
    x[F.schedule] = history.scheduled / otherDays;
  }
  // What many devices show is a rollout or a logon script, unless it is what a worm does. So for a hostile threat from
  // inside, peers count only up to a point, unless it has long been a part of their background.
  const isBackground = baseline.isBackgroundThreat(bursts.threat[burst]) && baseline.hasBackground(actors[burst]);
  const maxPeers = isHostile && !x[F.fromOutside] && !isBackground ? FAN_FROM : Infinity;
  const isOnHost = bursts.source[burst] === NONE && classification.effect === 'action';
  x[isHostile ? F.hostilePeers : F.peers] = logCount(Math.min(maxPeers, peers));
  // A large site sees a rule that seldom misfires on one device all day long.
  x[F.misfires] = isHostile && isBackground ? logCount(peers / FAN_FROM ** 2) : 0;
  x[F.hostPeers] = isOnHost ? logCount(Math.min(maxPeers, peers / (1 + otherOccasions))) : 0;
  x[F.spread] = classification.control ? 0 : logCount(Math.min(maxPeers, history.actorSeries));
  setActorFeatures(observations, burst, x);
  return x;
}

/** What else the actor does. `history` must be the burst's. */
function setActorFeatures(observations: Observations, burst: number, x: Float64Array): void {
  const { bursts, baseline, actors } = observations;
  // However many mild oddities a device raises, they make an attack's step on it no less of a surprise.
  const isStep = isAttackBurst(observations, baseline.firstBursts[bursts.series[burst]]);
  const noveltyRate = baseline.computeNoveltyRate(actors[burst], isStep);
  const exposureRate = x[F.fromOutside] ? baseline.computeExposureRate(bursts.target[burst]) : 0;
  x[F.exposed] = logCount(exposureRate);
  if (history.isFirstSweep && !x[F.fromOutside]) {
    // However many hours a sweep takes, it is one act and no habit.
    x[F.hostileSweep] = x[F.hostile] * x[F.history];
    return;
  }
  x[F.busyActor] = x[F.history] * logCount(noveltyRate - ESTABLISHED_FROM);
  x[history.isNewForActor ? F.newActorRepeats : F.actorRepeats] = saturate(history.actorOccasions);
  // An attacker tries several things on one device. But so does a scanner on each, and everybody on a portal.
  if (x[F.fromOutside] || !history.isSweep)
    x[F.otherAttempts] = saturate(history.otherAttempts / FAN_FROM / (1 + noveltyRate + exposureRate));
}

function setMatrixFeatures(context: MatrixContext, burst: number, x: Float64Array): void {
  const { bursts, classifications, matrix } = context;
  const cell = findJudgingCell(context, burst);
  x[F.futile] = matrix.futile[cell];
  x[F.matrixLow] = isNeverNormal(classifications[bursts.threat[burst]]) ? 0 : measureLowness(matrix, cell);
}

export function computeBurstFeatures(context: MatrixContext, burst: number, x: Float64Array): Float64Array {
  computeSeriesFeatures(context, burst, x);
  setMatrixFeatures(context, burst, x);
  x[F.severity] = rateSeverity(context.bursts.severity[burst]);
  x[F.unknownSeverity] = x[F.unknown] * x[F.severity];
  x[F.surge] = context.baseline.computeSurge(burst);
  return x;
}

/** Most of the memory's series only count towards the baseline. Just those with an earlier step need a prior. */
function createNeedsPriorTest({ bursts, past, baseline }: Observations): (series: number) => boolean {
  const withStep = new Set(past ? bursts.series.subarray(past.stepsFrom) : []);
  return (series) => baseline.firstBursts[series] < bursts.count || withStep.has(series);
}

/** For each series, the part of its bursts' priors that they share and that does not need the matrix. */
export function weighSeries(observations: Observations, weights: EvidenceWeights): Float64Array {
  const { firstBursts } = observations.baseline;
  const x = createFeatureVector(BURST_FEATURES);
  const sums = new Float64Array(firstBursts.length);
  const needsPrior = createNeedsPriorTest(observations);
  for (let id = 0; id < sums.length; id++) {
    if (needsPrior(id))
      sums[id] = computeWeightedSum(weights.burst, computeSeriesFeatures(observations, firstBursts[id], x));
  }
  return sums;
}

/** The weighted sum of `computeBurstFeatures` for every burst. It adds to `bySeries`, which is from `weighSeries`. */
export function computePriors(
  context: Omit<AnalysisContext, 'priors'>,
  bySeries = weighSeries(context, context.weights),
): Float32Array {
  const { bursts, baseline, weights } = context;
  const x = createFeatureVector(BURST_FEATURES);
  const needsPrior = createNeedsPriorTest(context);
  for (let id = 0; id < bySeries.length; id++) {
    if (!needsPrior(id)) continue;
    setMatrixFeatures(context, baseline.firstBursts[id], x);
    bySeries[id] += computeWeightedSum(weights.burst, x, F.matrixLow, F.surge);
  }
  const severityWeights = context.classifications.map(
    ({ kind }) => weights.burst[F.severity] + (kind === 'unknown' ? weights.burst[F.unknownSeverity] : 0),
  );
  const priors = new Float32Array(bursts.series.length);
  for (let burst = 0; burst < priors.length; burst++) {
    const own =
      severityWeights[bursts.threat[burst]] * rateSeverity(bursts.severity[burst]) +
      weights.burst[F.surge] * baseline.computeSurge(burst);
    priors[burst] = bySeries[bursts.series[burst]] + own;
  }
  // These only stand for the memory's series.
  if (context.past) priors.fill(KNOWN_ACTIVITY_PRIOR, bursts.count, context.past.stepsFrom);
  for (const burst of context.marks.keys()) priors[burst] += SUPPLIED_WEIGHT;
  return priors;
}
