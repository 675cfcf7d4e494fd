// The level at which each tag sits. A predictor that knows the last samples follows a small lasting shift, and so misses it.
import { deviation, max, mean, range } from 'd3';
import { invertGram } from '../../learn/regression';
import type { TagLevel, TwinTag, Twin } from './schema';
import type { TagSeries } from './series';
import { computeMovingAverage, SMOOTHING_WINDOW } from './window';

export const LEVEL_WINDOW = 2 * SMOOTHING_WINDOW;
/** A record has shown a tag's range if it is this many times as long as the tag's autocorrelation time. */
const MIN_INDEPENDENT_SAMPLES = 20;
/** A tag is tied to the others if they leave less than this share of its variance unexplained. */
const MAX_TIED_VARIANCE = 0.05;
/** A bound is this many standard deviations of a level, or of a jump. */
const DEVIATIONS = { level: 5, jump: 10 };
/** And at least this many times the widest that was seen. */
const MARGIN = 1.6;
/** A common accuracy class of plant instruments, as a share of the reading. A smaller shift proves nothing. */
const INSTRUMENT_ACCURACY = 0.015;
const MAX_SAMPLES = 1000;

/** Evenly spaced samples, with a mean of 0 and a variance of 1. */
function standardise(values: Float32Array): Float32Array {
  const stride = Math.ceil(values.length / MAX_SAMPLES);
  const sampled = Float32Array.from(range(0, values.length, stride), (i) => values[i]);
  const centre = mean(sampled) ?? 0;
  const spread = deviation(sampled) || 1;
  return sampled.map((value) => (value - centre) / spread);
}

/** A tag's integrated autocorrelation time, as a share of the longest at which the record still shows its range. */
function measureSlowness(values: Float32Array): number {
  const sampled = standardise(values);
  let autocorrelationTime = 1;
  for (let lag = 1; lag < sampled.length; lag++) {
    let products = 0;
    for (let i = lag; i < sampled.length; i++) products += sampled[i] * sampled[i - lag];
    if (products <= 0) break;
    autocorrelationTime += (2 * products) / sampled.length;
  }
  return (MIN_INDEPENDENT_SAMPLES * autocorrelationTime) / sampled.length;
}

/**
 * Which tags wander, as a temperature does in a record of minutes: they are too slow to have shown their range, and
 * nothing accounts for their level. What is learned about such a level is chance, and fails soon after the record ends.
 */
export function findWanderingTags({ columns }: TagSeries, tags: TwinTag[], { outputs }: Twin['dynamics']): boolean[] {
  const hasMovingSetpoint = tags.some(({ role }, tag) => role === 'setpoint' && deviation(columns[tag]));
  // The diagonal of the inverse correlation matrix is one over the variance that the other tags leave.
  const inverse = invertGram(columns.map(standardise), 1e-3);
  return tags.map(
    ({ role }, tag) =>
      role === 'measurement' &&
      !hasMovingSetpoint &&
      !outputs.some((output) => output.tag === tag) &&
      1 / inverse[tag][tag] > MAX_TIED_VARIANCE &&
      measureSlowness(columns[tag]) > 1,
  );
}

/** Each value less the one before it. */
export const computeDifferences = (values: Float32Array, { age }: TagSeries): Float32Array =>
  values.map((value, i) => (age[i] ? value - values[i - 1] : 0));

/** The mean of the last few samples less that of the few before them. Nothing is compared across a gap. */
export function measureJumps(values: Float32Array, { starts }: TagSeries): Float32Array {
  const half = SMOOTHING_WINDOW / 2;
  const jumps = computeMovingAverage(values, half).map((recent, i, means) => recent - means[i - half]);
  for (const start of starts) jumps.fill(0, start, start + SMOOTHING_WINDOW);
  return jumps;
}

function findBound(values: Float32Array, standardDeviations: number): number {
  return Math.max(standardDeviations * (deviation(values) ?? 0), MARGIN * (max(values, Math.abs) ?? 0));
}

/** `findDrift` gives a tag's deviation from its state-space model, if it has one. */
export function fitLevels(
  series: TagSeries,
  tags: TwinTag[],
  findDrift: (tag: number) => Float32Array | undefined,
): TagLevel[] {
  return tags.flatMap(({ role, resolution, wanders }, tag) => {
    if (role === 'setpoint') return [];
    const values = series.columns[tag];
    const centre = mean(values) ?? 0;
    const offsets = values.map((value) => value - centre);
    const means = computeMovingAverage(offsets, LEVEL_WINDOW).subarray(LEVEL_WINDOW);
    const minBound = Math.max(INSTRUMENT_ACCURACY * Math.abs(centre), resolution / 2, 1e-9);
    // An offset may show only at the moment when it is applied: on a tag that wanders, or that a fault has moved.
    const jumpSignal = findDrift(tag) ?? (wanders ? values : undefined);
    return {
      tag,
      centre,
      // The slower the tag, the less of its range the record has shown.
      bound: Math.max(minBound, findBound(means, DEVIATIONS.level * (1 + measureSlowness(values)))),
      jump: jumpSignal && Math.max(minBound, findBound(measureJumps(jumpSignal, series), DEVIATIONS.jump)),
    };
  });
}
