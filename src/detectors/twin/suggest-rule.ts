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

/** A bound for what may be a little larger next time. */
const formatBound = (size: number, least = 0): string => formatNumber(Math.max(least, SIZE_TOLERANCE * size + 1e-9));

/** For a tag that stays past a limit, such as a dead sensor: the range that it is in. */
function describeValue(name: string, values: Float32Array, limits: { low: number; high: number }): string | undefined {
  const [low = 0, high = 0] = extent(values);
  const margin = Math.max(limits.low - high, low - limits.high) / SIZE_TOLERANCE;
  if (margin <= 0) return undefined;
  return `${name} > ${formatNumber(low - margin, 6)} and ${name} < ${formatNumber(high + margin, 6)}`;
}

/** How far a tag leaves its model in every `length` samples, and to which side if it keeps to one. */
function describeDrift(name: string, drifts: Float32Array, length: number): string | undefined {
  const findLeast = (values: Float32Array): number =>
    min(computeSlidingMax(values, 0, length).subarray(0, Math.max(1, values.length - length))) ?? 0;
  const side = Math.sign(mean(drifts) ?? 0);
  const least = findLeast(drifts.map((value) => side * value));
  const leastSize = findLeast(drifts.map(Math.abs));
  if (least > leastSize / SIZE_TOLERANCE)
    return `drift(${name}) ${side > 0 ? '>' : '<'} ${formatNumber((side * least) / SIZE_TOLERANCE)}`;
  return leastSize > 0 ? `abs(drift(${name})) > ${formatNumber(leastSize / SIZE_TOLERANCE)}` : undefined;
}

/**
 * A rule for episodes like this one. Each of the tags to blame leaves the model the same way, about as far, as
 * suddenly and as long, and all other tags stay about as quiet as they did this time.
 *
 * A rule need only hold soon after the alarm, and is forgiven its last samples, so limits in `always` miss a sudden
 * start or end. `lasts` and `peak` see the whole stretch. Only a standing fault, which has lasted long and is not over
 * when the record ends, goes without most of them: it must stay explained up to an attack that comes during it.
 */
export function suggestTwinRule({ tags, step, knowledge, dynamics }: Twin, trace: RuleTrace, episode: Episode): string {
  const { from, to, blame } = episode;
  const length = Math.min(to - from, MAX_HORIZON);
  const within = `[0, ${formatRuleDuration(length * step)}]`;
  const isLong = to - from > MAX_HORIZON;
  const isStanding = isLong && isCutOff(episode, trace.length);
  // Peaks that another episode of the stretch has set say too little about this one.
  const needsLimits = isStanding || trace.stretchLengths[from] !== to - from;
  const boundPeak = (term: string, values: Float32Array, least?: number): string =>
    `peak(${term}) < ${formatBound(trace.findPeaks(values)[from], least)}`;
  const boundSize = (values: Float32Array, least?: number): string =>
    formatBound(max(values.subarray(from, to + 1), Math.abs) ?? 0, least);

  const clauses = blame.map(({ tag }) => {
    const name = formatRuleTag(tags[tag].name);
    // The first and last samples may be from before and after the fault.
    const edge = isLong ? SMOOTHING_WINDOW : 0;
    const values = trace.getSignal('value', tag).subarray(from + edge, to - edge);
    const drifts = trace.getSignal('drift', tag);
    const peaks = isStanding ? [] : [boundPeak(`drift(${name})`, drifts)];
    const range = describeValue(name, values, knowledge.tags[tag]);
    if (range) return { peaks, limit: range };
    // This tells a falsified sensor from a disturbance of the process. Without a model, the drift already shows it.
    if (dynamics.outputs.some((output) => output.tag === tag))
      peaks.push(boundPeak(`jump(${name})`, trace.getSignal('jump', tag)));
    return {
      peaks,
      sign: describeDrift(name, drifts.subarray(from, to + 1), length),
      limit: needsLimits ? `abs(drift(${name})) < ${boundSize(drifts)}` : undefined,
    };
  });

  function formatRule(count: number): string {
    const named = clauses.slice(0, count);
    const others = trace.getLargestOtherResidual(blame.slice(0, count).map(({ tag }) => tag));
    const longest = SIZE_TOLERANCE * Math.max(SMOOTHING_WINDOW, trace.stretchLengths[from]);
    const limits = named.flatMap(({ limit }) => limit ?? []);
    if (needsLimits) limits.push(`others() < ${boundSize(others, QUIET_RESIDUAL)}`);
    return [
      isStanding ? '' : `lasts[0, ${formatRuleDuration(longest * step)}]`,
      ...named.map(({ sign }) => sign && `eventually${within} ${sign}`),
      ...named.map(({ peaks }) => peaks.join(' and ')),
      isStanding ? '' : boundPeak('others()', others, QUIET_RESIDUAL),
      limits.length ? `always${within} (${limits.join(' and ')})` : '',
    ]
      .filter(Boolean)
      .join('\nand ');
  }
  let count = blame.length;
  while (count > 1 && formatRule(count).length > MAX_RULE_LENGTH) count--;
  return formatRule(count);
}
