// Abnormal stretches, by the boundary and by the fault twin's limit checks. Rules play no part in finding them.
import { max } from 'd3';
import { findIndexes, lowerBound } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { findCrossings, type BoundCrossing } from './excess';
import type { RuleTrace } from './logic/robustness';
import type { TwinRun } from './run-twin';
import type { TwinKnowledge, Twin } from './schema';
import { SMOOTHING_WINDOW, type SampleSpan } from './window';

export interface AbnormalStretch extends SampleSpan {
  /** The first sample at which an indicator is out. The trouble may have started earlier. */
  alarm: number;
  /** Where each indicator first leaves its bound, in order of time. */
  crossings: BoundCrossing[];
}

export const isOutsideLimits = ({ low, high }: TwinKnowledge['tags'][number], value: number): boolean =>
  value < low || value > high;

/** A stretch goes on across a lull of one window, but not across a gap in the record. */
export function findStretches(
  { knowledge }: Twin,
  { excess, isAbnormal, series, crossings }: TwinRun,
): AbnormalStretch[] {
  const isOutside = new Uint8Array(series.length);
  const limitCrossings = knowledge.tags.flatMap((limits, tag) => {
    const values = series.columns[tag];
    const out = findIndexes(values.length, (i) => isOutsideLimits(limits, values[i]));
    for (const sample of out) isOutside[sample] = 1;
    return findCrossings(out, tag, 'value');
  });
  const spans: (SampleSpan & { alarm?: number })[] = [];
  for (let i = 0, part = 0; i < series.length; i++) {
    if (i === series.starts[part + 1]) part++;
    if (!isOutside[i] && !isAbnormal[i]) continue;
    let last = spans.at(-1);
    if (!last || i - last.to > SMOOTHING_WINDOW || last.from < series.starts[part]) {
      last = { from: i, to: i };
      spans.push(last);
    }
    last.to = i + 1;
    if (isOutside[i] || excess[i] > 1) last.alarm ??= i;
  }
  const all = limitCrossings.concat(crossings).sort((a, b) => a.sample - b.sample);
  const countBefore = (sample: number): number => lowerBound(all.length, (i) => all[i].sample, sample);
  return spans.map(({ from, to, alarm = from }) => {
    const byIndicator = groupBy(
      all.slice(countBefore(from), countBefore(to)),
      ({ tag, indicator }) => `${tag} ${indicator}`,
    );
    return { from, to, alarm, crossings: Array.from(byIndicator.values(), ([first]) => first) };
  });
}

export const isCutOff = ({ to }: SampleSpan, samples: number): boolean => to + SMOOTHING_WINDOW >= samples;

export function createRuleTrace({ trace }: TwinRun, stretches: AbnormalStretch[]): RuleTrace {
  const stretchLengths = new Float32Array(trace.length);
  for (const stretch of stretches) {
    const { from, to } = stretch;
    // One that the record cuts off is taken to be half over, since it may well go on.
    stretchLengths.fill((isCutOff(stretch, trace.length) ? 2 : 1) * (to - from), from, to);
  }
  function findPeaks(values: Float32Array): Float32Array {
    const peaks = values.map(Math.abs);
    for (const { from, to } of stretches) {
      // A sudden start may lie a few samples before the one that was found.
      const around = values.subarray(Math.max(0, from - SMOOTHING_WINDOW), to);
      peaks.fill(max(around, Math.abs) ?? 0, from, to);
    }
    return peaks;
  }
  return { ...trace, stretchLengths, findPeaks };
}
