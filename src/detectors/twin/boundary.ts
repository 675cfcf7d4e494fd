// The feature twin's indicators, and the detector twin's boundary around their normal values.
import { max, mean, median, quantile } from 'd3';
import { gather, indexesWhere, lowerBound } from '../../table/columns';
import type { Departure } from './dynamics';
import type { Reading } from './logic/parse';
import type { Tag, Twin } from './schema';

type Boundary = Twin['boundary'];

/** Indicators are means over this many samples, up to and with the present one. */
export const WINDOW = 8;
/** How far past the highest normal values the boundary lies. A mean over more tags has a lighter tail, and needs less. */
const marginFor = (tags: number): number => 1.18 + 3 / Math.max(3, tags);
const DRIFT_MARGIN = 1.6;
/** Each tag is predicted from the others, so a fault in one pushes their residuals this far too. */
const SPILL = 1.5;

export interface Observed {
  tags: Tag[];
  residuals: Float32Array[];
  departures: Departure[];
  /** The samples at which a setpoint steps. */
  changes: number[];
}

/** Where one of a tag's indicators leaves its bound. */
export interface Crossing {
  sample: number;
  tag: number;
  reading: Reading;
}

function smoothed(values: Float32Array): Float32Array {
  const means = new Float32Array(values.length);
  for (let i = 0, total = 0; i < values.length; i++)
    means[i] = (total += values[i] - (i < WINDOW ? 0 : values[i - WINDOW])) / WINDOW;
  return means;
}

/** A logarithm, so that many tags that are a little off count for more than one spike. */
const surpriseOf = (residuals: Float32Array, noise: number): Float32Array =>
  smoothed(residuals.map((residual) => Math.log1p((residual / noise) ** 2)));

/** Setpoints are set from outside, so nothing predicts them. */
function surprisesOf(
  { tags, residuals, changes }: Observed,
  noise: number[],
  unsettled: number[],
  each?: (tag: number, surprise: Float32Array) => void,
): { overall: Float32Array; single: Float32Array } {
  const predicted = [...tags.keys()].filter((tag) => tags[tag].role !== 'setpoint');
  const [overall, single] = [0, 1].map(() => new Float32Array(residuals[0].length));
  for (const tag of predicted) {
    const counted = residuals[tag].slice();
    for (const change of changes) counted.fill(0, change, change + unsettled[tag]);
    const surprise = surpriseOf(counted, noise[tag]);
    each?.(tag, surprise);
    surprise.forEach((value, i) => {
      overall[i] += value / predicted.length;
      if (value > single[i]) single[i] = value;
    });
  }
  return { overall, single };
}

/**
 * Just after a setpoint steps, actuators saturate and the next sample is hard to predict. For the tags of that loop the
 * test of the initial state then stands in. A tag that is no part of a loop is watched throughout.
 */
function unsettledFor(
  { tags, residuals, changes }: Observed,
  noise: number[],
  { outputs }: Twin['dynamics'],
): number[] {
  const length = Math.ceil(max(outputs, ({ settling }) => settling) ?? 5 * WINDOW);
  return tags.map(({ role }, tag) => {
    const surprise = surpriseOf(residuals[tag], noise[tag]);
    const reacts = (mean(changes, (change) => surprise[change + WINDOW - 1]) ?? Infinity) > 1.5 * (mean(surprise) ?? 0);
    return reacts || role === 'control' || outputs.some((output) => output.tag === tag) ? length : 0;
  });
}

/** From samples that the predictor has not seen. The dynamics have too few parameters to need that. */
export function fitBoundary(
  observed: Observed,
  held: Uint32Array,
  spreads: number[],
  dynamics: Twin['dynamics'],
): Boundary {
  const noise = observed.residuals.map((residuals, tag) =>
    Math.max(Math.sqrt(mean(held, (i) => residuals[i] ** 2) ?? 0), 1e-3 * spreads[tag]),
  );
  const unsettled = unsettledFor(observed, noise, dynamics);
  const surprises = surprisesOf(observed, noise, unsettled);
  const beyond = (name: 'overall' | 'single'): number => {
    const values = gather(surprises[name], held);
    const [usual, highest] = [median(values) ?? 0, quantile(values, 0.999) ?? 0];
    // Few samples show little of the tail.
    return Math.max(
      0.05,
      usual + (marginFor(name === 'single' ? 1 : noise.length - 1) + 100 / held.length) * (highest - usual),
    );
  };
  const widest = (values: Float32Array): number => DRIFT_MARGIN * (max(smoothed(values), Math.abs) ?? 0) + 1e-6;
  const drift = observed.departures.map(({ misfit }) => widest(misfit));
  const start = observed.departures.map((departure, output) => Math.max(widest(departure.start), 2 * drift[output]));
  return { noise, unsettled, overall: beyond('overall'), single: beyond('single'), drift, start };
}

/** For each sample, how far out its worst indicator is, with the boundary at 1. And where each one goes out. */
export function excessOf(
  observed: Observed,
  { boundary, dynamics }: Twin,
  noise: number[],
): { excess: Float32Array; crossings: Crossing[] } {
  const crossings: Crossing[][] = [];
  const changesBefore = (sample: number): number =>
    lowerBound(observed.changes.length, (i) => observed.changes[i], sample);
  const { overall, single } = surprisesOf(observed, noise, boundary.unsettled, (tag, surprise) => {
    // What shows as soon as a loop has settled may have been there before.
    const isDated = ({ sample }: Crossing): boolean =>
      !boundary.unsettled[tag] ||
      changesBefore(sample + 1) === changesBefore(sample - boundary.unsettled[tag] - WINDOW);
    const out = indexesWhere(surprise.length, (i) => surprise[i] > SPILL * boundary.single);
    crossings.push(crossingsOf(out, tag, 'residual').filter(isDated));
  });
  const excess = overall.map((value, i) => Math.max(value / boundary.overall, single[i] / boundary.single));
  observed.departures.forEach(({ misfit, start }, output) => {
    for (const [values, bound] of [
      [smoothed(misfit), boundary.drift[output]],
      [smoothed(start), boundary.start[output]],
    ] as const) {
      values.forEach((value, i) => (excess[i] = Math.max(excess[i], Math.abs(value) / bound)));
      const out = indexesWhere(values.length, (i) => Math.abs(values[i]) > bound);
      crossings.push(crossingsOf(out, dynamics.outputs[output].tag, 'drift'));
    }
  });
  return { excess, crossings: crossings.flat() };
}

/** From the samples at which an indicator is out. One that wavers around its bound crosses it once. */
export const crossingsOf = (out: Uint32Array, tag: number, reading: Reading): Crossing[] =>
  Array.from(
    out.filter((sample, i) => !i || sample - out[i - 1] > WINDOW),
    (sample) => ({ sample, tag, reading }),
  );
