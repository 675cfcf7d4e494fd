// The fault twin's limit checks, and the consistency twin: which abnormal stretches fit a rule for an expected anomaly.
import { mean, sum } from 'd3';
import { overlaps, type Period } from '../../model/time';
import { WINDOW } from './boundary';
import { setpointChanges } from './dynamics';
import { robustness } from './logic/monitor';
import { parseRule } from './logic/parse';
import type { Twin } from './schema';
import type { Watch } from './watch';

export interface Episode extends Period {
  /** Its samples, from the first to before `to`. */
  from: number;
  to: number;
  label: 'anomaly' | 'attack';
  /** `held`: a setpoint was changed while an attacker held its controller. */
  cause: 'model' | 'limit' | 'setpoint' | 'held';
  /** The expected anomaly that it fits. */
  rule?: string;
  /** The tags that are most out of line, worst first, with shares that add up to at most 1. */
  blame: { tag: number; share: number }[];
}

/** Says whether an attacker held a tag's controller at a time. */
export type Held = (tag: number, time: number) => boolean;

/** An episode goes on while it stays this near the boundary, and across a lull of one window. */
const LINGERS = 0.9;
const MOST_BLAMED = 6;

/** For each sample, 1 more than the number of a tag that is past its limits, or 0. */
function trespasses({ knowledge }: Twin, { series }: Watch): Uint16Array {
  const tags = new Uint16Array(series.length);
  knowledge.tags.forEach(({ low, high }, tag) =>
    series.columns[tag].forEach((value, i) => (value < low || value > high) && (tags[i] = tag + 1)),
  );
  return tags;
}

function stretchesIn({ excess, series }: Watch, outside: Uint16Array): [from: number, to: number][] {
  const stretches: [number, number][] = [];
  for (let i = 0, part = 0; i < excess.length; i++) {
    if (i === series.starts[part + 1]) part++;
    const last = stretches.at(-1);
    const isOpen = last !== undefined && i - last[1] <= WINDOW && last[0] >= series.starts[part];
    if (!outside[i] && excess[i] <= (isOpen && last[1] === i ? LINGERS : 1)) continue;
    if (isOpen) last[1] = i + 1;
    else stretches.push([i, i + 1]);
  }
  return stretches;
}

function blameFor(
  { tags, dynamics, boundary, knowledge }: Twin,
  watch: Watch,
  from: number,
  to: number,
): Episode['blame'] {
  const recent = (values: Float32Array): Float32Array => values.subarray(Math.max(0, from - WINDOW + 1), to);
  const weights = tags.map(({ role }, tag) => {
    const { low, high } = knowledge.tags[tag];
    const output = dynamics.outputs.findIndex((other) => other.tag === tag);
    const surprise =
      role === 'setpoint'
        ? 0
        : (mean(recent(watch.residuals[tag]), (residual) => Math.log1p((residual / watch.noise[tag]) ** 2)) ?? 0);
    const drift =
      output < 0 ? 0 : (mean(recent(watch.departures[output].misfit), Math.abs) ?? 0) / boundary.drift[output];
    const isOutside = recent(watch.series.columns[tag]).some((value) => value < low || value > high);
    return (surprise / boundary.single + drift + (isOutside ? (role === 'setpoint' ? 100 : 1) : 0)) ** 2;
  });
  const total = sum(weights) || 1;
  return weights
    .map((weight, tag) => ({ tag, share: weight / total }))
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST_BLAMED);
}

/** A rule must hold where the episode starts, or within a window of that. One that holds only for lack of samples does not count. */
export function fitsAt(values: Float32Array, { from, to }: Pick<Episode, 'from' | 'to'>): boolean {
  return values.subarray(from, Math.min(to, from + WINDOW)).some((value) => value > 0 && value < Infinity);
}

export function episodesIn(twin: Twin, watch: Watch, isHeld: Held = () => false): Episode[] {
  const { tags, knowledge } = twin;
  const { times } = watch.series;
  const outside = trespasses(twin, watch);
  const stretches = stretchesIn(watch, outside);
  const rules = (stretches.length ? knowledge.rules : []).map(({ name, text }) => {
    const values = robustness(
      parseRule(
        text,
        tags.map((tag) => tag.name),
      ),
      watch.trace,
    );
    return { name, fits: stretches.map(([from, to]) => fitsAt(values, { from, to })) };
  });

  const abnormal = stretches.map(([from, to], i): Episode => {
    const [period, blame] = [{ start: times[from], end: times[to - 1] }, blameFor(twin, watch, from, to)];
    const cause = tags[blame[0].tag].role === 'setpoint' ? 'setpoint' : outside[from] ? 'limit' : 'model';
    const isAttack = cause === 'setpoint' || knowledge.attacks.some((attack) => overlaps(attack, period));
    const rule = isAttack ? undefined : rules.find(({ fits }) => fits[i])?.name;
    return { ...period, from, to, cause, blame, rule, label: rule === undefined ? 'attack' : 'anomaly' };
  });
  const coerced = setpointChanges(watch.series, tags)
    .filter(
      ({ sample, tag }) =>
        isHeld(tag, times[sample]) && !abnormal.some(({ from, to }) => sample >= from && sample < to),
    )
    .map(({ sample, tag }): Episode => ({
      start: times[sample],
      end: times[sample],
      from: sample,
      to: sample + 1,
      cause: 'held',
      label: 'attack',
      blame: [{ tag, share: 1 }],
    }));
  return [...abnormal, ...coerced].sort((a, b) => a.from - b.from);
}
