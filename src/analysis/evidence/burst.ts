// How strongly one burst points to an attack on its own.
import { SEVERITIES } from '../../model/alerts';
import { LOW } from '../../model/matrix';
import { DAY } from '../../model/time';
import { NONE } from '../../table/columns';
import { SeriesHistory } from '../baseline/history';
import { ENOUGH_DAYS, ESTABLISHED_FROM, FAN_FROM, OCCASION, SUPPLIED_WEIGHT } from '../constants';
import { isNeverNormal, KNOWN_ACTIVITY_PRIOR, type AnalysisContext, type Observations } from '../context';
import { LISTED, UNLISTED } from '../devices/directory';
import { findJudgingCell, type ThreatMatrix } from '../matrix';
import { defineFeatures, createFeatureVector, logCount, saturate, computeWeightedSum } from './features';

export const BURST_FEATURES = defineFeatures({
  base: 'either',
  // What kind of alert it is.
  hostile: 'for',
  suspect: 'for',
  routine: 'against',
  hasTactic: 'for',
  neverNormal: 'for',
  severity: 'for',
  fromOutside: 'either',
  fromStranger: 'for',
  // The matrix.
  matrixLow: 'against',
  futile: 'against',
  // The baseline.
  surge: 'for',
  firstOnPair: 'for',
  secondOnPair: 'for',
  warmingUp: 'against',
  busyActor: 'against',
  history: 'either',
  repeats: 'against',
  rate: 'against',
  days: 'against',
  shareOfDays: 'against',
  schedule: 'against',
  actorRepeats: 'against',
  actorRate: 'against',
  actorDays: 'against',
  peers: 'against',
  hostilePeers: 'against',
  hostPeers: 'against',
  newcomers: 'against',
});
const F = BURST_FEATURES.at;

/** The parts of a burst's prior, in log-odds. */
export type BurstEvidence = Record<'kind' | 'matrix' | 'baseline', number>;

export const splitEvidence = ({ weights }: AnalysisContext, x: Float64Array): BurstEvidence => ({
  kind: computeWeightedSum(weights.burst, x, F.hostile, F.matrixLow),
  matrix: computeWeightedSum(weights.burst, x, F.matrixLow, F.surge),
  baseline: computeWeightedSum(weights.burst, x, F.surge),
});

const MEDIUM_SEVERITY = SEVERITIES.indexOf('medium');
const history = new SeriesHistory();

/** Its steps above medium. A missing severity counts as medium. */
const rateSeverity = (severity: number): number => severity && severity - MEDIUM_SEVERITY;

/** All but the features that differ between the bursts of one series. */
function computeSeriesFeatures(
  context: Observations & { matrix: ThreatMatrix },
  burst: number,
  x: Float64Array,
): Float64Array {
  const { bursts, classifications, matrix, directory, baseline, actors } = context;
  const classification = classifications[bursts.threat[burst]];
  const cell = findJudgingCell(context, burst);
  const isHostile = classification.intent === 'hostile';
  x.fill(0);
  x[F.base] = 1;
  x[F.hostile] = Number(isHostile);
  x[F.suspect] = Number(classification.intent === 'suspect');
  x[F.routine] = Number(classification.intent === 'routine');
  x[F.hasTactic] = Number(classification.tactic !== undefined);
  x[F.fromOutside] = Number(!directory.isInside(actors[burst]));
  x[F.fromStranger] = Number(
    bursts.source[burst] === actors[burst] &&
      directory.places[actors[burst]] === UNLISTED &&
      directory.places[bursts.target[burst]] === LISTED,
  );
  x[F.futile] = matrix.futile[cell];
  if (isNeverNormal(classification)) {
    x[F.neverNormal] = 1;
    return x;
  }
  x[F.matrixLow] = Number(matrix.levels[cell] === LOW);

  const { watchedDays, watched, occasions, actorOccasions, otherOccasions, peers, newcomers } = baseline.getHistory(
    burst,
    history,
  );
  const otherDays = Math.max(1, watchedDays - 1);
  x[F.history] = saturate(watchedDays - 1);
  x[F.firstOnPair] = occasions && !history.isNew ? 0 : x[F.history];
  x[F.secondOnPair] = occasions === 1 ? x[F.history] : 0;
  // A detector of novelties finds everything new on its first day.
  x[F.warmingUp] = history.isEarly && classification.intent === 'odd' ? x[F.history] : 0;
  x[F.busyActor] = x[F.history] * logCount(baseline.computeNoveltyRate(actors[burst]) - ESTABLISHED_FROM);
  if (!history.isNew) {
    x[F.repeats] = saturate(history.bursts);
    x[F.rate] = logCount(occasions / watched);
    x[F.days] = saturate(Math.max(0, history.days - 1));
    x[F.shareOfDays] = Math.min(1, history.days / otherDays);
    x[F.schedule] = history.scheduled / otherDays;
  }
  x[F.actorRepeats] = saturate(actorOccasions);
  x[F.actorRate] = logCount(actorOccasions / watched);
  x[F.actorDays] = Math.min(1, history.actorDays / otherDays);
  // What many devices show is a rollout or a logon script, unless it is what a worm does. So for a hostile threat from
  // inside, peers count only up to a point, unless it has long been a part of their background.
  const isBackground = otherOccasions * OCCASION > (ENOUGH_DAYS * DAY) / 2 && baseline.computeIsolation(burst) === 0;
  const most = isHostile && !x[F.fromOutside] && !isBackground ? FAN_FROM : Infinity;
  const isOnHost = bursts.source[burst] === NONE && classification.effect === 'action';
  x[isHostile ? F.hostilePeers : F.peers] = logCount(Math.min(most, peers));
  x[F.hostPeers] = isOnHost ? logCount(Math.min(most, peers / (1 + otherOccasions))) : 0;
  x[F.newcomers] = logCount(Math.min(most, newcomers / Math.max(1, watched)));
  return x;
}

export function computeBurstFeatures(
  context: Observations & { matrix: ThreatMatrix },
  burst: number,
  x: Float64Array,
): Float64Array {
  computeSeriesFeatures(context, burst, x);
  x[F.severity] = rateSeverity(context.bursts.severity[burst]);
  x[F.surge] = context.baseline.computeSurge(burst);
  return x;
}

/** The weighted sum of `computeBurstFeatures` for every burst, with each series described once. */
export function computePriors(context: Omit<AnalysisContext, 'priors'>): Float32Array {
  const { bursts, baseline, weights } = context;
  const x = createFeatureVector(BURST_FEATURES);
  const bySeries = new Float64Array(bursts.seriesCount);
  for (let id = 0; id < bursts.seriesCount; id++)
    bySeries[id] = computeWeightedSum(weights.burst, computeSeriesFeatures(context, baseline.firstBursts[id], x));
  const priors = new Float32Array(bursts.series.length);
  for (let burst = 0; burst < priors.length; burst++) {
    const own =
      weights.burst[F.severity] * rateSeverity(bursts.severity[burst]) +
      weights.burst[F.surge] * baseline.computeSurge(burst);
    priors[burst] = bySeries[bursts.series[burst]] + own;
  }
  // These only stand for the memory's series.
  if (context.past) priors.fill(KNOWN_ACTIVITY_PRIOR, bursts.count, context.past.stepsFrom);
  for (const burst of context.marks.keys()) priors[burst] += SUPPLIED_WEIGHT;
  return priors;
}
