// One fault moves the modelled measurements in fixed proportions, however it grows or the setpoints move: it has a direction.
import { max, sum } from 'd3';
import type { ModelDeviation } from './dynamics';
import type { Twin } from './schema';
import { SMOOTHING_WINDOW, type SampleSpan } from './window';

/** A fault's direction is noted over this many time constants. */
const SETTLING_TIME_CONSTANTS = 3;
/** Tags differ in speed, so one fault strays from its direction by up to this share of its size. */
const DIRECTION_TOLERANCE = 0.1;

/** The sample by which the drifts have left the direction that they had at first: there a second cause has joined in. */
export function findDirectionChange(
  { from, to }: SampleSpan,
  deviations: ModelDeviation[],
  { boundary, dynamics }: Twin,
): number {
  const settled =
    from +
    Math.ceil(SETTLING_TIME_CONSTANTS * (max(dynamics.outputs, ({ settling }) => settling) ?? 0)) +
    SMOOTHING_WINDOW;
  if (deviations.length < 2 || settled >= to) return to;
  const computeMeanDrifts = (start: number, end: number): number[] =>
    deviations.map(({ drift }, output) => sum(drift.subarray(start, end)) / (end - start) / boundary.drift[output]);

  const initial = computeMeanDrifts(from, settled);
  let size = Math.hypot(...initial);
  // A fault that has not moved them has no direction. If they move later, they cross their bounds.
  if (size <= 1) return to;
  const direction = initial.map((part) => part / size);
  for (let start = settled; start + 2 * SMOOTHING_WINDOW <= to; start += SMOOTHING_WINDOW) {
    const now = computeMeanDrifts(start, start + 2 * SMOOTHING_WINDOW);
    const along = sum(now, (part, output) => part * direction[output]);
    size = Math.max(size, Math.abs(along));
    const across = Math.hypot(...now.map((part, output) => part - along * direction[output]));
    if (across > Math.max(1, DIRECTION_TOLERANCE * size)) return start + 2 * SMOOTHING_WINDOW;
  }
  return to;
}
