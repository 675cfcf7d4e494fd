// Indicators are tested as means over a window. This finds where the trouble behind such a mean really starts and ends.
import { maxIndex } from 'd3';

/** The usual window, in samples. */
export const SMOOTHING_WINDOW = 8;

/** Samples, from the first to before `to`. */
export interface SampleSpan {
  from: number;
  to: number;
}

/** The mean over `width` samples, up to and with the present one. Samples before the first count as 0. */
export function computeMovingAverage(values: Float32Array, width = SMOOTHING_WINDOW): Float32Array {
  const means = new Float32Array(values.length);
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    total += values[i] - (i < width ? 0 : values[i - width]);
    means[i] = total / width;
  }
  return means;
}

/** A sample is evidence of trouble if it is more than halfway from normal to the bound. */
const HALFWAY = 0.5;
/** In windows: the longest lull that one span bridges, and the longest recovery. */
const MAX_WINDOWS = { lull: 2, recovery: 32 };
const MAX_TOLERANCE = 3;

/**
 * A trailing mean leaves its bound late and returns late, so the edges are found in the single samples, by Page's
 * cumulative sum. A sample belongs to a span if the evidence is positive both when summed up to it and back to it.
 * Only spans that take a mean out of bounds are given, each with the place of its highest mean.
 */
function findSpans(
  values: Float32Array,
  width: number,
  means = computeMovingAverage(values, width),
): (SampleSpan & { peak: number })[] {
  const accumulate = (samples: Float32Array): Float32Array => {
    const maxEvidence = MAX_WINDOWS.lull * width * HALFWAY;
    let total = 0;
    return samples.map((value) => {
      total = Math.min(maxEvidence, Math.max(0, total + value - HALFWAY));
      return total;
    });
  };
  const forward = accumulate(values);
  const backward = accumulate(values.toReversed()).reverse();

  const spans = [];
  for (let from = 0; from < values.length; from++) {
    let to = from;
    while (forward[to] > 0 && backward[to] > 0) to++;
    // Noise just after strong trouble has a high trailing mean too, but little evidence of its own.
    if (to > from && forward.subarray(from, to).some((total) => total >= width * HALFWAY)) {
      const peak = from + maxIndex(means.subarray(from, to + width - 1));
      if (means[peak] > 1) spans.push({ from, to, peak });
    }
    from = to;
  }
  return spans;
}

/**
 * The spans in which an indicator is abnormal. `sides` has its samples, with normal at 0 and the bound at 1, once for
 * each direction in which it can go wrong.
 *
 * After strong trouble a process rings, and settles a little off where it was. So from the peak on, and then for as
 * long as the trouble lasted, the bound is half of that peak, but at most three times as wide as usual.
 */
export function findAbnormalSpans(sides: Float32Array[], width: number): SampleSpan[] {
  const tolerance = new Float32Array(sides[0].length).fill(1);
  for (const values of sides) {
    const means = computeMovingAverage(values, width);
    for (const { from, to, peak } of findSpans(values, width, means)) {
      const wider = Math.min(MAX_TOLERANCE, means[peak] / 2);
      const end = from + 1 + means.subarray(from, to).findLastIndex((mean) => mean > wider);
      const recovered = Math.min(values.length, end + Math.min(end - from, MAX_WINDOWS.recovery * width));
      for (let i = peak; i < recovered; i++) tolerance[i] = Math.max(tolerance[i], wider);
    }
  }
  return sides.flatMap((values) =>
    findSpans(
      values.map((value, i) => value / tolerance[i]),
      width,
    ),
  );
}
