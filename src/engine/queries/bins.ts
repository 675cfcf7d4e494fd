import type { Period } from '../../model/time';

export interface TimelineBin extends Period {
  greyed: number;
  other: number;
}

/** Equal stretches of a period, and a way to count into them. */
export function createTimelineBins({ start, end }: Period, count: number) {
  const width = Math.max(1, end - start + 1) / count;
  const bins = Array.from({ length: count }, (_, i): TimelineBin => ({
    start: start + i * width,
    end: start + (i + 1) * width,
    greyed: 0,
    other: 0,
  }));
  function add(time: number, isGreyed: boolean, weight = 1): void {
    const bin = bins[Math.floor((time - start) / width)];
    if (isGreyed) bin.greyed += weight;
    else bin.other += weight;
  }
  return { bins, add };
}
