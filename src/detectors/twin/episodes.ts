// Abnormal stretches, by the boundary and by the fault twin's limit checks, and the tags to blame for them.
import { mean, sum } from 'd3';
import { overlaps, type Period } from '../../model/time';
import { indexesWhere, lowerBound } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { crossingsOf, WINDOW } from './boundary';
import { partsOf, type Part, type Span, type Stretch } from './consistency';
import { setpointChanges } from './dynamics';
import type { Knowledge, Twin } from './schema';
import type { Watch } from './watch';

export interface Episode extends Period, Span {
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

const isPast = ({ low, high }: Knowledge['tags'][number], value: number): boolean => value < low || value > high;

function stretchesIn({ knowledge }: Twin, { excess, series, crossings }: Watch): Stretch[] {
  const outside = new Uint8Array(series.length);
  const trespasses = knowledge.tags.flatMap((limits, tag) => {
    const values = series.columns[tag];
    const out = indexesWhere(values.length, (i) => isPast(limits, values[i]));
    for (const sample of out) outside[sample] = 1;
    return crossingsOf(out, tag, 'value');
  });
  const spans: Span[] = [];
  for (let i = 0, part = 0; i < excess.length; i++) {
    if (i === series.starts[part + 1]) part++;
    const last = spans.at(-1);
    const isOpen = last !== undefined && i - last.to <= WINDOW && last.from >= series.starts[part];
    if (!outside[i] && excess[i] <= (isOpen && last.to === i ? LINGERS : 1)) continue;
    if (isOpen) last.to = i + 1;
    else spans.push({ from: i, to: i + 1 });
  }
  const all = trespasses.concat(crossings).sort((a, b) => a.sample - b.sample);
  const after = (sample: number): number => lowerBound(all.length, (i) => all[i].sample, sample);
  return spans.map(({ from, to }) => {
    const byIndicator = groupBy(all.slice(after(from), after(to)), ({ tag, reading }) => `${tag} ${reading}`);
    return { from, to, crossings: Array.from(byIndicator.values(), ([first]) => first) };
  });
}

function blameFor(
  { tags, dynamics, boundary, knowledge }: Twin,
  watch: Watch,
  { from, to, suspects }: Part,
): Episode['blame'] {
  const recent = (values: Float32Array): Float32Array => values.subarray(Math.max(0, from - WINDOW + 1), to);
  const weights = tags.map(({ role }, tag) => {
    if (suspects && !suspects.includes(tag)) return 0;
    const output = dynamics.outputs.findIndex((other) => other.tag === tag);
    const surprise =
      role === 'setpoint'
        ? 0
        : (mean(recent(watch.residuals[tag]), (residual) => Math.log1p((residual / watch.noise[tag]) ** 2)) ?? 0);
    const drift =
      output < 0 ? 0 : (mean(recent(watch.departures[output].misfit), Math.abs) ?? 0) / boundary.drift[output];
    const isOutside = recent(watch.series.columns[tag]).some((value) => isPast(knowledge.tags[tag], value));
    return (surprise / boundary.single + drift + (isOutside ? (role === 'setpoint' ? 100 : 1) : 0)) ** 2;
  });
  const total = sum(weights) || 1;
  return weights
    .map((weight, tag) => ({ tag, share: weight / total }))
    .sort((a, b) => b.share - a.share)
    .slice(0, MOST_BLAMED);
}

export function episodesIn(twin: Twin, watch: Watch, isHeld: Held = () => false): Episode[] {
  const { tags, knowledge } = twin;
  const { times, columns } = watch.series;
  const abnormal = partsOf(stretchesIn(twin, watch), twin, watch.trace).map((part): Episode => {
    const { from, to, suspects = [...tags.keys()] } = part;
    const [period, blame] = [{ start: times[from], end: times[to - 1] }, blameFor(twin, watch, part)];
    const isOutside = suspects.some((tag) => isPast(knowledge.tags[tag], columns[tag][from]));
    const cause = tags[blame[0].tag].role === 'setpoint' ? 'setpoint' : isOutside ? 'limit' : 'model';
    const isAttack = cause === 'setpoint' || knowledge.attacks.some((attack) => overlaps(attack, period));
    const rule = isAttack ? undefined : part.rule;
    return { ...period, from, to, cause, blame, rule, label: rule === undefined ? 'attack' : 'anomaly' };
  });
  const isRaised = (sample: number): boolean =>
    abnormal.some(({ from, to, label }) => sample === from || (label === 'attack' && sample > from && sample < to));
  const coerced = setpointChanges(watch.series, tags)
    .filter(({ sample, tag }) => isHeld(tag, times[sample]) && !isRaised(sample))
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
