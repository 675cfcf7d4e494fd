// The controller twin's state-space model, which follows the measurements from the control inputs alone.
// A controller that makes up for a slow attack hides it from the next-sample predictor, but not from this.
import { deviation, max, mean, range, sum } from 'd3';
import { fitRidge } from '../../learn/regression';
import { gather } from '../../table/columns';
import type { TwinTag, Twin } from './schema';
import type { SampleSplit, TagSeries } from './series';
import { SMOOTHING_WINDOW } from './window';

type Dynamics = Twin['dynamics'];

const PENALTY = 1e-4;
/** A measurement is modelled only if the inputs explain it this well on samples that the fit has not seen. */
const MAX_UNEXPLAINED_VARIANCE = 0.3;
/** A transient lasts this many time constants. */
const TRANSIENT_TIME_CONSTANTS = 4;
const MAX_TIME_CONSTANTS = 6;

const listTagsWithRole = (tags: TwinTag[], role: TwinTag['role']): number[] =>
  [...tags.keys()].filter((tag) => tags[tag].role === role);

/** The model's states, one at a time: each control input through each first-order lag. After a gap they start at rest. */
function* generateStates(
  { columns, starts }: TagSeries,
  tags: TwinTag[],
  constants: number[],
): Generator<Float32Array> {
  for (const input of listTagsWithRole(tags, 'control').map((tag) => columns[tag])) {
    for (const rate of constants.map((constant) => 1 - Math.exp(-1 / constant))) {
      const state = new Float32Array(input.length);
      for (let part = 0; part + 1 < starts.length; part++) {
        for (let i = starts[part], level = input[i]; i < starts[part + 1]; i++) {
          state[i] = level;
          level += rate * (input[i] - level);
        }
      }
      yield state;
    }
  }
}

export function fitDynamics(series: TagSeries, tags: TwinTag[], { fitting, heldOut }: SampleSplit): Dynamics {
  const longest = max(series.starts.slice(1), (end, part) => end - series.starts[part]) ?? 0;
  const constants = range(MAX_TIME_CONSTANTS)
    .map((i) => 2 * 3 ** i)
    .filter((constant, i) => i === 0 || constant < longest / 12);
  const states = [...generateStates(series, tags, constants)];
  if (!states.length) return { constants, outputs: [] };
  // The state at a record's start is not known, and takes a while to be forgotten.
  const warmUp = Math.min(longest / 5, 2 * constants[constants.length - 1]);
  const isWarm = (sample: number): boolean =>
    sample - (series.starts.findLast((start) => start <= sample) ?? 0) >= warmUp;
  const rows = fitting.filter(isWarm);
  const testRows = heldOut.filter(isWarm);
  const centres = states.map((state) => mean(gather(state, rows)) ?? 0);
  const spreads = states.map((state) => deviation(state) || 1);
  const scaled = states.map((state, i) => gather(state, rows).map((value) => (value - centres[i]) / spreads[i]));

  const measured = listTagsWithRole(tags, 'measurement');
  const targets = measured.map((tag) => gather(series.columns[tag], rows));
  const outputs = fitRidge(scaled, targets, PENALTY).flatMap((weights, i) => {
    const slopes = weights.map((weight, k) => weight / spreads[k]);
    const offset = (mean(targets[i]) ?? 0) - sum(slopes, (slope, k) => slope * centres[k]);
    const values = series.columns[measured[i]];
    const misfit =
      mean(testRows, (row) => (values[row] - offset - sum(slopes, (slope, k) => slope * states[k][row])) ** 2) ??
      Infinity;
    const settling =
      sum(weights, (weight, k) => Math.abs(weight) * constants[k % constants.length]) / sum(weights, Math.abs);
    // Inputs that never moved have no weight, and so no time constant.
    return settling > 0 && misfit < MAX_UNEXPLAINED_VARIANCE * (deviation(values) ?? 0) ** 2
      ? { tag: measured[i], gains: [...slopes, offset], settling }
      : [];
  });
  return { constants, outputs };
}

/** The samples at which a setpoint steps, and which one. A step that follows another at once is part of the same move. */
export function findSetpointChanges({ columns, age }: TagSeries, tags: TwinTag[]): { sample: number; tag: number }[] {
  const changes: { sample: number; tag: number }[] = [];
  for (const tag of listTagsWithRole(tags, 'setpoint')) {
    const values = columns[tag];
    for (let i = 1; i < values.length; i++) {
      const wasMoving = i >= 2 && age[i] > 0 && values[i - 1] !== values[i - 2];
      if (values[i] !== values[i - 1] && !wasMoving) changes.push({ sample: i, tag });
    }
  }
  return changes.sort((a, b) => a.sample - b.sample);
}

export interface ModelDeviation {
  tag: number;
  /** Measured less modelled. */
  drift: Float32Array;
  /** The same, but during a transient from the estimated initial state. */
  misfit: Float32Array;
  /** During a transient, how far the initial state that Eq. 4 estimates is from where the process was. */
  start: Float32Array;
}

export function measureModelDeviations(
  { constants, outputs }: Dynamics,
  series: TagSeries,
  tags: TwinTag[],
): ModelDeviation[] {
  const drifts = outputs.map(({ tag, gains }) => series.columns[tag].map((value) => value - gains[gains.length - 1]));
  let k = 0;
  for (const state of outputs.length ? generateStates(series, tags, constants) : []) {
    outputs.forEach(({ gains }, output) => {
      const drift = drifts[output];
      const gain = gains[k];
      for (let i = 0; i < drift.length; i++) drift[i] -= gain * state[i];
    });
    k++;
  }
  const changes = new Set(findSetpointChanges(series, tags).map(({ sample }) => sample));
  return outputs.map(({ tag, settling }, output) => ({
    tag,
    ...correctForTransients(drifts[output], settling, series.starts, changes),
  }));
}

/**
 * Eq. 3 and 4. An error z in the initial state adds z·exp(−k / τ) to the output k samples later, so the z that fits the
 * samples so far best is a ratio of two running sums. After a gap the state is unknown: it is estimated, and not tested.
 */
function correctForTransients(
  drift: Float32Array,
  settling: number,
  starts: number[],
  changes: Set<number>,
): Omit<ModelDeviation, 'tag'> {
  const misfit = drift.slice();
  const start = new Float32Array(drift.length);
  const decay = Math.exp(-1 / settling);
  for (let part = 0; part + 1 < starts.length; part++) {
    const unknownUntil = starts[part] + TRANSIENT_TIME_CONSTANTS * settling;
    let until = unknownUntil;
    let response = 1;
    let products = 0;
    let squares = 0;
    let before = 0;
    for (let i = starts[part]; i < starts[part + 1]; i++) {
      if (changes.has(i)) {
        until = i + TRANSIENT_TIME_CONSTANTS * settling;
        response = 1;
        products = 0;
        squares = 0;
        before = mean(drift.subarray(Math.max(0, i - SMOOTHING_WINDOW), i)) ?? 0;
      }
      if (i >= until) continue;
      products += response * drift[i];
      squares += response * response;
      misfit[i] = drift[i] - (response * products) / squares;
      // After a gap the estimate is poor at first, so the misfit is faded in.
      if (i < unknownUntil) misfit[i] *= (1 - (unknownUntil - i) / (TRANSIENT_TIME_CONSTANTS * settling)) ** 2;
      else start[i] = products / squares - before;
      response *= decay;
    }
  }
  return { drift, misfit, start };
}
