// What the benchmarks of an open case share.
import type { Page } from '@playwright/test';
import { computeMedian } from './measure';

/** Milliseconds by action. `import` is the load of the case. */
export type Timings = Record<string, number | number[]>;

export async function waitUntilSaved(page: Page): Promise<void> {
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.waitForTimeout(300);
}

export function formatTimings(timings: Timings): string {
  const formatTiming = (ms: number | number[]): string =>
    Array.isArray(ms)
      ? `${formatTiming(computeMedian(ms))} (worst ${Math.round(Math.max(...ms))})`
      : `${Math.round(ms)} ms`;
  const formatRatio = (ms: number | number[]): string =>
    `${(computeMedian([ms].flat()) / Number(timings.import)).toFixed(2)}× the import`;
  return Object.entries(timings)
    .map(([name, ms]) => `\n  ${name.padEnd(36)}${formatTiming(ms).padEnd(24)}${formatRatio(ms)}`)
    .join('');
}
