// New readings against the boundary: how far out each sample is, which samples are abnormal, and through which tags.
import { mean } from 'd3';
import { findIndexes, lowerBound } from '../../table/columns';
import { findDrift, visitSurprises, type ModelComparison } from './boundary';
import type { ModelDeviation } from './dynamics';
import { LEVEL_WINDOW, measureJumps } from './levels';
import type { Twin } from './schema';
import { findAbnormalSpans, computeMovingAverage, SMOOTHING_WINDOW } from './window';

/** Each tag is predicted from the others, so a fault in one pushes their residuals this far too. */
const SPILLOVER_FACTOR = 1.5;
/** Where the edges are not searched for, an indicator stays out until it is back under this share of its bound. */
const HYSTERESIS = { surprise: 0.9, drift: 0.6, jump: 1 };

/** Where one of a tag's indicators leaves its bound. `value` stands for the tag's limits. */
export interface BoundCrossing {
  sample: number;
  tag: number;
  indicator: 'residual' | 'drift' | 'level' | 'value';
}

export interface BoundaryExcess {
  /** For each sample, how far out its worst indicator is, with the boundary at 1. */
  excess: Float32Array;
  isAbnormal: Uint8Array;
  crossings: BoundCrossing[];
}

/** An indicator that wavers around its bound crosses it once. */
export function findCrossings(out: Uint32Array, tag: number, indicator: BoundCrossing['indicator']): BoundCrossing[] {
  const firsts = out.filter((sample, i) => !i || sample - out[i - 1] > SMOOTHING_WINDOW);
  return Array.from(firsts, (sample) => ({ sample, tag, indicator }));
}

const findAbove = (values: Float32Array, bound: number): Uint32Array =>
  findIndexes(values.length, (i) => Math.abs(values[i]) > bound);

/** Raises each of `excess` to at least the value's size over the bound. Says whether any value is past the bound. */
export function raiseExcess(excess: Float32Array, values: Float32Array, bound: number): boolean {
  let isOut = false;
  for (let i = 0; i < excess.length; i++) {
    const size = Math.abs(values[i]) / bound;
    if (size > excess[i]) excess[i] = size;
    if (size > 1) isOut = true;
  }
  return isOut;
}

/**
 * After a setpoint step, the estimated initial state takes up any drift that was there before. That would end a standing
 * fault's episode and start another, in which a rule explains everything anew. So such a drift is tested as it is.
 */
function keepExistingDrift(
  { tag, drift, misfit, start }: ModelDeviation,
  changes: number[],
  bound: number,
): ModelDeviation {
  const kept = { tag, drift, misfit: misfit.slice(), start: start.slice() };
  changes.forEach((change, i) => {
    const before = mean(kept.misfit.subarray(Math.max(0, change - SMOOTHING_WINDOW), change)) ?? 0;
    if (Math.abs(before) <= bound) return;
    kept.misfit.set(drift.subarray(change, changes.at(i + 1)), change);
    kept.start.fill(0, change, changes.at(i + 1));
  });
  return kept;
}

export function measureExcess(comparison: ModelComparison, { boundary }: Twin, noise: number[]): BoundaryExcess {
  const { series, changes, deviations } = comparison;
  const { usual, unsettled } = boundary;
  const excess = new Float32Array(series.length);
  const isAbnormal = new Uint8Array(series.length);
  const crossings: BoundCrossing[][] = [];

  function markSpans(values: Float32Array, normal: number, bounds: number[], width: number): void {
    const sides = bounds.map((bound) => values.map((value) => (value - normal) / (bound - normal)));
    for (const { from, to } of findAbnormalSpans(sides, width)) isAbnormal.fill(1, from, to);
  }

  function markWhileOut(values: Float32Array, bound: number, hysteresis: number): void {
    let isOut = false;
    values.forEach((value, i) => {
      isOut = Math.abs(value) > bound * (isOut ? hysteresis : 1);
      if (isOut) isAbnormal[i] = 1;
    });
  }

  /** For drifts and jumps. Their means do not lag behind the trouble, so its edges need no search. */
  function testWithHysteresis(values: Float32Array, bound: number, tag: number, kind: 'drift' | 'jump'): void {
    if (!raiseExcess(excess, values, bound)) return;
    markWhileOut(values, bound, HYSTERESIS[kind]);
    crossings.push(findCrossings(findAbove(values, bound), tag, kind === 'jump' ? 'residual' : kind));
  }

  function testSurprise(surprise: Float32Array, bound: number): Float32Array {
    const means = computeMovingAverage(surprise);
    if (!raiseExcess(excess, means, bound)) return means;
    if (usual === undefined) markWhileOut(means, bound, HYSTERESIS.surprise);
    else markSpans(surprise, usual, [bound], SMOOTHING_WINDOW);
    return means;
  }

  const countChanges = (until: number): number => lowerBound(changes.length, (i) => changes[i], until);
  const overall = visitSurprises(comparison, { noise, unsettled }, (surprise, tag) => {
    // A residual that is out as soon as its loop has settled may have been out before.
    const hasKnownStart = ({ sample }: BoundCrossing): boolean =>
      !unsettled[tag] || countChanges(sample + 1) === countChanges(sample - unsettled[tag] - SMOOTHING_WINDOW);
    const out = findAbove(testSurprise(surprise, boundary.single), SPILLOVER_FACTOR * boundary.single);
    crossings.push(findCrossings(out, tag, 'residual').filter(hasKnownStart));
  });
  testSurprise(overall, boundary.overall);

  for (const { tag, centre, bound, jump } of boundary.levels) {
    const offsets = series.columns[tag].map((value) => value - centre);
    const means = computeMovingAverage(offsets, LEVEL_WINDOW);
    if (raiseExcess(excess, means, bound)) {
      markSpans(offsets, 0, [bound, -bound], LEVEL_WINDOW);
      crossings.push(findCrossings(findAbove(means, bound), tag, 'level'));
    }
    if (jump === undefined) continue;
    const jumps = measureJumps(findDrift(comparison, tag) ?? series.columns[tag], series);
    testWithHysteresis(jumps, jump, tag, 'jump');
  }

  deviations.forEach((modelled, output) => {
    const { misfit, start } = keepExistingDrift(modelled, changes, boundary.drift[output]);
    testWithHysteresis(computeMovingAverage(misfit), boundary.drift[output], modelled.tag, 'drift');
    testWithHysteresis(computeMovingAverage(start), boundary.start[output], modelled.tag, 'drift');
  });

  return { excess, isAbnormal, crossings: crossings.flat() };
}
