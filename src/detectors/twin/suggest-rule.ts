// The rule that is offered for an episode that an engineer calls expected.
import { extent, max, mean, min } from 'd3';
import type { Episode } from './episodes';
import { computeSlidingMax, type RuleTrace } from './logic/robustness';
import { MAX_RULE_LENGTH, formatRuleDuration, formatRuleTag } from './logic/parse';
import type { Twin } from './schema';
import { isCutOff } from './stretches';
import { SMOOTHING_WINDOW } from './window';

/** In samples: how far an offered rule looks ahead, at most. */
const MAX_HORIZON = 8 * SMOOTHING_WINDOW;
/** A later episode may be this many times smaller, larger or longer. */
const SIZE_TOLERANCE = 2;
/** In standard deviations: what the residuals of other tags may always reach. */
const QUIET_RESIDUAL = 5;

const formatNumber = (value: number, digits = 2): string => String(Number(value.toPrecision(digits)));

interface Clauses {
  /** What must show, now and then. */
  sign?: string;
  /** What must not be passed. */
  limit: string;
}

/** For a tag that stays past a limit, such as a dead sensor: the range that it is in. */
function describeValue(name: string, values: Float32Array, limits: { low: number; high: number }): Clauses | undefined {
  const [low = 0, high = 0] = extent(values);
  const margin = Math.max(limits.low - high, low - limits.high) / SIZE_TOLERANCE;
  if (margin <= 0) return undefined;
  return { limit: `${name} > ${formatNumber(low - margin, 6)} and ${name} < ${formatNumber(high + margin, 6)}` };
}

/** How far a tag leaves its model, and to which side if it keeps to one. The sign is one that shows in every `length` samples. */
function describeDrift(name: string, drifts: Float32Array, length: number): Clauses {
  const drift = `drift(${name})`;
  const limit = `abs(${drift}) < ${formatNumber(SIZE_TOLERANCE * (max(drifts, Math.abs) ?? 0) + 1e-9)}`;
  const findLeast = (values: Float32Array): number =>
    min(computeSlidingMax(values, 0, length).subarray(0, Math.max(1, values.length - length))) ?? 0;
  const side = Math.sign(mean(drifts) ?? 0);
  const least = findLeast(drifts.map((value) => side * value));
  const leastSize = findLeast(drifts.map(Math.abs));
  if (least > leastSize / SIZE_TOLERANCE)
    return { limit, sign: `${drift} ${side > 0 ? '>' : '<'} ${formatNumber((side * least) / SIZE_TOLERANCE)}` };
  return { limit, sign: leastSize > 0 ? `abs(${drift}) > ${formatNumber(leastSize / SIZE_TOLERANCE)}` : undefined };
}

/**
 * Without this, a glitch of one sample would explain an offset of the same size that lasts all day, and the start of
 * any slow attack. Only a standing fault, which has lasted long and is not over when the record ends, has no limit.
 */
function describeDuration({ stretchLengths, length, step }: RuleTrace, episode: Episode): string[] {
  const { from, to } = episode;
  const isStanding = to - from > MAX_HORIZON && isCutOff(episode, length);
  const longest = SIZE_TOLERANCE * Math.max(SMOOTHING_WINDOW, stretchLengths[from]);
  return isStanding ? [] : [`lasts[0, ${formatRuleDuration(longest * step)}]`];
}

/**
 * A rule for episodes like this one. Each of the tags to blame leaves the model the same way, about as far and about
 * as long, and all other tags stay about as quiet as they did this time.
 */
export function suggestTwinRule({ tags, step, knowledge }: Twin, trace: RuleTrace, episode: Episode): string {
  const { from, to, blame } = episode;
  const length = Math.min(to - from, MAX_HORIZON);
  const within = `[0, ${formatRuleDuration(length * step)}]`;
  const clauses = blame.map(({ tag }) => {
    const name = formatRuleTag(tags[tag].name);
    // The first and last samples may be from before and after the fault.
    const edge = to - from > MAX_HORIZON ? SMOOTHING_WINDOW : 0;
    const values = trace.getSignal('value', tag).subarray(from + edge, to - edge);
    const drifts = trace.getSignal('drift', tag).subarray(from, to + 1);
    return describeValue(name, values, knowledge.tags[tag]) ?? describeDrift(name, drifts, length);
  });

  function formatRule(count: number): string {
    const named = blame.slice(0, count).map(({ tag }) => tag);
    const others = max(trace.getLargestOtherResidual(named).subarray(from, to + 1)) ?? 0;
    const namedClauses = clauses.slice(0, count);
    const limits = [
      ...namedClauses.map(({ limit }) => limit),
      `others() < ${formatNumber(Math.max(QUIET_RESIDUAL, SIZE_TOLERANCE * others))}`,
    ];
    return [
      ...describeDuration(trace, episode),
      ...namedClauses.flatMap(({ sign }) => (sign === undefined ? [] : `eventually${within} ${sign}`)),
      `always${within} (${limits.join(' and ')})`,
    ].join('\nand ');
  }
  let count = blame.length;
  while (count > 1 && formatRule(count).length > MAX_RULE_LENGTH) count--;
  return formatRule(count);
}
