// Episodes: the parts of abnormal stretches, each with its label and the tags to blame.
import { mean, sum } from 'd3';
import { overlaps, type Period } from '../../model/time';
import { measureSurprise } from './boundary';
import { splitStretches, type StretchSegment } from './consistency';
import { findSetpointChanges } from './dynamics';
import type { Twin } from './schema';
import type { TwinRun } from './run-twin';
import { findStretches, isOutsideLimits } from './stretches';
import { SMOOTHING_WINDOW, type SampleSpan } from './window';

export interface Episode extends Period, SampleSpan {
  label: 'anomaly' | 'attack';
  /** `foothold`: a setpoint was changed while an attacker held its controller. */
  cause: 'model' | 'limit' | 'setpoint' | 'foothold';
  /** The expected anomaly that it fits. */
  rule?: string;
  /** The tags that are most out of line, worst first, with shares that add up to at most 1. */
  blame: { tag: number; share: number }[];
}

/** Says whether an attacker held a tag's controller at a time. */
export type CompromiseCheck = (tag: number, time: number) => boolean;

const MAX_BLAMED_TAGS = 6;
/** A tag is blamed if it has at least this much of the worst tag's share. */
const MIN_BLAME_SHARE = 0.25;

/** So large that an unsafe setpoint is blamed before the measurements that follow it. */
const UNSAFE_SETPOINT_TROUBLE = 100;

/** How far out of line a tag is in a span: the sum of its indicators, each as a share of its bound. */
function measureTagTrouble(
  { tags, dynamics, boundary, knowledge }: Twin,
  run: TwinRun,
  { from, to }: SampleSpan,
  tag: number,
): number {
  const inSpan = (values: Float32Array): Float32Array => values.subarray(Math.max(0, from - SMOOTHING_WINDOW + 1), to);
  const values = inSpan(run.series.columns[tag]);
  const isOutside = values.some((value) => isOutsideLimits(knowledge.tags[tag], value));
  if (tags[tag].role === 'setpoint') return isOutside ? UNSAFE_SETPOINT_TROUBLE : 0;

  const surprise = (mean(measureSurprise(inSpan(run.residuals[tag]), run.noise[tag])) ?? 0) / boundary.single;
  const output = dynamics.outputs.findIndex((other) => other.tag === tag);
  const drift = output < 0 ? 0 : (mean(inSpan(run.deviations[output].misfit), Math.abs) ?? 0) / boundary.drift[output];
  const level = boundary.levels.find((other) => other.tag === tag);
  const shift = level ? Math.abs((mean(values) ?? 0) - level.centre) / level.bound : 0;
  return surprise + drift + Math.min(1, shift) ** 2 + Number(isOutside);
}

function assignBlame(twin: Twin, run: TwinRun, segment: StretchSegment): Episode['blame'] {
  const weights = twin.tags.map((_, tag) =>
    segment.suspects?.includes(tag) === false ? 0 : measureTagTrouble(twin, run, segment, tag) ** 2,
  );
  const total = sum(weights) || 1;
  const minShare = (MIN_BLAME_SHARE * Math.max(...weights)) / total;
  return weights
    .map((weight, tag) => ({ tag, share: weight / total }))
    .filter(({ share }) => share >= minShare)
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_BLAMED_TAGS);
}

export function findEpisodes(twin: Twin, run: TwinRun, isCompromised: CompromiseCheck = () => false): Episode[] {
  const { tags, knowledge } = twin;
  const { times, columns } = run.series;
  const abnormal = splitStretches(findStretches(twin, run), twin, run).map((segment): Episode => {
    const { from, to, suspects = [...tags.keys()] } = segment;
    const period = { start: times[from], end: times[to - 1] };
    const blame = assignBlame(twin, run, segment);
    const isOutside = suspects.some((tag) => isOutsideLimits(knowledge.tags[tag], columns[tag][from]));
    let cause: Episode['cause'] = isOutside ? 'limit' : 'model';
    if (tags[blame[0].tag].role === 'setpoint') cause = 'setpoint';
    const isAttack = cause === 'setpoint' || knowledge.attacks.some((attack) => overlaps(attack, period));
    const rule = isAttack ? undefined : segment.rule;
    return { ...period, from, to, cause, blame, rule, label: rule === undefined ? 'attack' : 'anomaly' };
  });
  const isRaised = (sample: number): boolean =>
    abnormal.some(({ from, to, label }) => sample === from || (label === 'attack' && sample > from && sample < to));
  const compromisedChanges = findSetpointChanges(run.series, tags)
    .filter(({ sample, tag }) => isCompromised(tag, times[sample]) && !isRaised(sample))
    .map(({ sample, tag }): Episode => ({
      start: times[sample],
      end: times[sample],
      from: sample,
      to: sample + 1,
      cause: 'foothold',
      label: 'attack',
      blame: [{ tag, share: 1 }],
    }));
  return [...abnormal, ...compromisedChanges].sort((a, b) => a.from - b.from);
}
