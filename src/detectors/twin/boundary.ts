// The feature twin's indicators, and the detector twin's boundary around their normal values.
import { max, mean, median, quantile } from 'd3';
import { gather } from '../../table/columns';
import type { ModelDeviation } from './dynamics';
import { fitLevels } from './levels';
import type { TwinTag, Twin } from './schema';
import type { TagSeries } from './series';
import { computeMovingAverage, SMOOTHING_WINDOW } from './window';

type Boundary = Twin['boundary'];

/** How far past the highest normal values the boundary lies. A mean over more tags has a lighter tail, and needs less. */
const computeMargin = (tags: number): number => 1.18 + 3 / Math.max(3, tags);
const DRIFT_MARGIN = 1.6;

/** A series, and how far it is from what the predictor and the state-space model say. */
export interface ModelComparison {
  tags: TwinTag[];
  series: TagSeries;
  residuals: Float32Array[];
  deviations: ModelDeviation[];
  /** The samples at which a setpoint steps. */
  changes: number[];
}

export const findDrift = ({ deviations }: ModelComparison, tag: number): Float32Array | undefined =>
  deviations.find((modelled) => modelled.tag === tag)?.drift;

/** A logarithm, so that many tags that are a little off count for more than one spike. */
export const measureSurprise = (residuals: Float32Array, noise: number): Float32Array =>
  residuals.map((residual) => Math.log1p((residual / noise) ** 2));

/** A tag's residuals, without those of the time in which it settles after a setpoint step. */
export function dropUnsettled({ residuals, changes }: ModelComparison, unsettled: number[], tag: number): Float32Array {
  const kept = residuals[tag].slice();
  for (const change of changes) kept.fill(0, change, change + unsettled[tag]);
  return kept;
}

/** Shows each tag's surprise to `visit`, and gives their mean. Setpoints are set from outside, so nothing predicts them. */
export function visitSurprises(
  comparison: ModelComparison,
  { noise, unsettled }: Pick<Boundary, 'noise' | 'unsettled'>,
  visit: (surprise: Float32Array, tag: number) => void,
): Float32Array {
  const { tags, series } = comparison;
  const predicted = [...tags.keys()].filter((tag) => tags[tag].role !== 'setpoint');
  const overall = new Float32Array(series.length);
  for (const tag of predicted) {
    const surprise = measureSurprise(dropUnsettled(comparison, unsettled, tag), noise[tag]);
    visit(surprise, tag);
    for (let i = 0; i < overall.length; i++) overall[i] += surprise[i] / predicted.length;
  }
  return overall;
}

/**
 * Just after a setpoint steps, actuators saturate and the next sample is hard to predict. For the tags of that loop the
 * test of the initial state then stands in. A tag that is no part of a loop is watched throughout.
 */
function findSettlingLengths(
  { tags, residuals, changes }: ModelComparison,
  noise: number[],
  { outputs }: Twin['dynamics'],
) {
  const length = Math.ceil(max(outputs, ({ settling }) => settling) ?? 5 * SMOOTHING_WINDOW);
  return tags.map(({ role }, tag) => {
    const surprise = computeMovingAverage(measureSurprise(residuals[tag], noise[tag]));
    const afterSteps = mean(changes, (change) => surprise[change + SMOOTHING_WINDOW - 1]) ?? Infinity;
    const reacts = afterSteps > 1.5 * (mean(surprise) ?? 0);
    return reacts || role === 'control' || outputs.some((output) => output.tag === tag) ? length : 0;
  });
}

/** From samples that the predictor has not seen. The dynamics and levels have too few parameters to need that. */
export function fitBoundary(
  comparison: ModelComparison,
  heldOut: Uint32Array,
  spreads: number[],
  dynamics: Twin['dynamics'],
): Boundary {
  const noise = comparison.residuals.map((residuals, tag) =>
    Math.max(Math.sqrt(mean(heldOut, (i) => residuals[i] ** 2) ?? 0), 1e-3 * spreads[tag]),
  );
  const unsettled = findSettlingLengths(comparison, noise, dynamics);
  const worst = new Float32Array(heldOut.length);
  const surprises = visitSurprises(comparison, { noise, unsettled }, (surprise) => {
    const means = gather(computeMovingAverage(surprise), heldOut);
    for (let i = 0; i < worst.length; i++) worst[i] = Math.max(worst[i], means[i]);
  });
  const overall = gather(computeMovingAverage(surprises), heldOut);
  const computeBound = (values: Float32Array, tags: number): number => {
    const usual = median(values) ?? 0;
    const highest = quantile(values, 0.999) ?? 0;
    // Few samples show little of the tail.
    return usual + Math.max(0.05, (computeMargin(tags) + 100 / heldOut.length) * (highest - usual));
  };
  const computeDriftBound = (values: Float32Array): number =>
    DRIFT_MARGIN * (max(computeMovingAverage(values), Math.abs) ?? 0) + 1e-6;
  const drift = comparison.deviations.map(({ misfit }) => computeDriftBound(misfit));
  return {
    noise,
    unsettled,
    usual: median(overall) ?? 0,
    overall: computeBound(overall, noise.length - 1),
    single: computeBound(worst, 1),
    drift,
    start: comparison.deviations.map((modelled, output) =>
      Math.max(computeDriftBound(modelled.start), 2 * drift[output]),
    ),
    levels: fitLevels(comparison.series, comparison.tags, (tag) => findDrift(comparison, tag)),
  };
}
