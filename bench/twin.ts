// Timings of the twin, through the page.
import type { Page } from '@playwright/test';
import { inBrowser, longTasks, peakBytes, seconds, timeUntil } from './measure';
import { corpusFile, processFile } from './telemetry';

const drop = (page: Page, file: string, until: string) =>
  timeUntil(page, 'change', () => page.locator('input[type=file]').setInputFiles(file), until);
const click = (page: Page, name: string | RegExp, until: string) =>
  timeUntil(page, 'click', () => page.getByRole('button', { name, exact: true }).click(), until);

async function train(page: Page, url: string, file: string): Promise<number> {
  await page.goto(url);
  await drop(page, file, '[aria-label="Columns"]');
  return click(page, 'Train', '[aria-label="Detector"]');
}

async function monitor(page: Page, url: string, samples: number): Promise<string> {
  await train(page, url, await processFile(10_000, 1));
  const longest = await longTasks(page);
  const reading = await drop(page, await processFile(samples, 2), '[aria-label="Columns"]');
  await page.getByText('Saved', { exact: true }).waitFor();
  const ms = await click(page, /-twin/, '.curve path[d]');
  return `read ${seconds(reading)}, monitored and drawn ${seconds(ms)}; peak ${((await peakBytes(page)) / 1e9).toFixed(2)} GB; longest task ${await longest()} ms`;
}

export const twinBenchmarks = (url: string): Record<string, () => Promise<string>> => ({
  ...(process.env.GREYCHAIN_CORPUS && {
    'twin, training on BATADAL': () =>
      inBrowser((page) => train(page, url, corpusFile('batadal-normal.csv.gz'))).then(seconds),
  }),
  'twin, 100k samples of 40 tags': () => inBrowser((page) => monitor(page, url, 100_000)),
  'twin, 1M samples of 40 tags': () => inBrowser((page) => monitor(page, url, 1_000_000)),
});
