// The consistency twin: which parts of an abnormal stretch fit a rule for an expected anomaly.
import { WINDOW, type Crossing } from './boundary';
import { robustness, type Trace } from './logic/monitor';
import { parseRule, type Reading } from './logic/parse';
import { scopeOf, type Scope } from './logic/scope';
import type { Twin } from './schema';

/** Samples, from the first to before `to`. */
export interface Span {
  from: number;
  to: number;
}

export interface Stretch extends Span {
  /** Where each indicator first leaves its bound, in order of time. */
  crossings: Crossing[];
}

export interface Part extends Span {
  /** The expected anomaly that it fits. */
  rule?: string;
  /** For one that follows an anomaly: the tags that were in line until then. */
  suspects?: number[];
}

/** A rule must hold where the episode starts, or within a window of that. One that holds only for lack of samples does not count. */
export function fitsAt(values: Float32Array, { from, to }: Span): boolean {
  return values.subarray(from, Math.min(to, from + WINDOW)).some((value) => value > 0 && value < Infinity);
}

/**
 * A rule explains whatever goes wrong within the time that it describes, and later the signals that it names, while it
 * holds. Anything else starts a new part, or else a standing fault would be cover for any attack.
 */
export function partsOf(stretches: Stretch[], { tags, step, dynamics, knowledge }: Twin, trace: Trace): Part[] {
  const names = tags.map(({ name }) => name);
  // The drift of a tag that has no state-space model is its residual.
  const indicatorOf = ({ tag, reading }: Scope['signals'][number]): Reading =>
    reading === 'drift' && !dynamics.outputs.some((output) => output.tag === tag) ? 'residual' : reading;
  const candidates = stretches.flatMap(({ from, to, crossings }) =>
    [from, ...crossings.map(({ sample }) => sample)].map((start) => ({ from: start, to })),
  );
  const rules = (candidates.length ? knowledge.rules : []).map(({ name, text }) => {
    const formula = parseRule(text, names);
    const [values, { signals, horizon }] = [robustness(formula, trace), scopeOf(formula)];
    const fits = new Set(candidates.filter((span) => fitsAt(values, span)).map(({ from }) => from));
    return {
      name,
      fits,
      explains: ({ sample, tag, reading }: Crossing, since: number): boolean =>
        tags[tag].role !== 'setpoint' &&
        (sample - since <= WINDOW + horizon / step ||
          (fits.has(sample) && signals.some((signal) => signal.tag === tag && indicatorOf(signal) === reading))),
    };
  });

  return stretches.flatMap(({ from, to, crossings }) => {
    let rule = rules.find(({ fits }) => fits.has(from));
    const parts: Part[] = [{ from, to, rule: rule?.name }];
    for (const [i, crossing] of crossings.entries()) {
      const [last, { sample }] = [parts[parts.length - 1], crossing];
      if (!rule || sample === last.from || rule.explains(crossing, last.from)) continue;
      // A rule that held before cannot be what changed.
      rule = rules.find(({ fits }) => fits.has(sample) && !fits.has(last.from));
      last.to = sample;
      parts.push({ from: sample, to, rule: rule?.name, suspects: crossings.slice(i).map(({ tag }) => tag) });
    }
    return parts;
  });
}
