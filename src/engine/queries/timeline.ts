import type { Period } from '../../model/time';
import { lowerBound } from '../../table/columns';
import type { CaseSnapshot } from '../case-snapshot';
import { listUngreyedBursts } from '../lone-alerts/bursts';

export const TIMELINE_BINS = 240;

export interface TimelineBin extends Period {
  greyed: number;
  other: number;
}

/** Equal stretches of a period, and a way to find the one that holds a time. */
export function dividePeriod({ start, end }: Period, count: number) {
  const width = Math.max(1, end - start + 1) / count;
  return {
    parts: Array.from({ length: count }, (_, i): Period => ({
      start: start + i * width,
      end: start + (i + 1) * width,
    })),
    findPart: (time: number): number => Math.floor((time - start) / width),
  };
}

/** Bursts over time. They are in order of their start, so each bin takes a few look-ups. */
export function queryTimeline({ analysis: { bursts, greyReasons } }: CaseSnapshot): TimelineBin[] {
  const ungreyed = listUngreyedBursts(greyReasons);
  const countAllBefore = (time: number): number => lowerBound(bursts.count, (burst) => bursts.start[burst], time);
  const countUngreyedBefore = (time: number): number =>
    lowerBound(ungreyed.length, (at) => bursts.start[ungreyed[at]], time);
  return dividePeriod(bursts.period, TIMELINE_BINS).parts.map(({ start, end }) => {
    const other = countUngreyedBefore(end) - countUngreyedBefore(start);
    return { start, end, greyed: countAllBefore(end) - countAllBefore(start) - other, other };
  });
}
