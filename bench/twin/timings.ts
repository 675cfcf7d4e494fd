// Timings of the twin.
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CLI } from '../../e2e/server';
import { FOLDER } from '../inputs';
import { click, drop, inBrowser, longTasks, peak, seconds, timed } from '../measure';
import { corpusFile, processFile } from '../telemetry';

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
  return `read ${seconds(reading)}, monitored and drawn ${seconds(ms)}; peak ${await peak(page)}; longest task ${await longest()} ms`;
}

async function throughCommand(): Promise<string> {
  const twin = join(FOLDER, 'twin.json');
  const training = timed([CLI, 'train', await processFile(10_000, 1), '--detector', 'twin', '--out', twin]);
  const files = [await processFile(100_000, 2), await processFile(1_000_000, 2)];
  const [small, large] = files.map((file) => seconds(timed([CLI, 'detect', twin, file, '--out', devNull])));
  return `train on 10k ${seconds(training)}, detect 100k ${small}, 1M ${large}`;
}

export const twinBenchmarks = (url: string): Record<string, () => Promise<string>> => ({
  ...(process.env.GREYCHAIN_CORPUS && {
    'twin, training on BATADAL': () =>
      inBrowser((page) => train(page, url, corpusFile('batadal-normal.csv.gz'))).then(seconds),
  }),
  'twin, 100k samples of 40 tags': () => inBrowser((page) => monitor(page, url, 100_000)),
  'twin, 1M samples of 40 tags': () => inBrowser((page) => monitor(page, url, 1_000_000)),
  'twin, command': throughCommand,
});
