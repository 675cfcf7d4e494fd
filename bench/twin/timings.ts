// Timings of the twin.
import { devNull } from 'node:os';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { CLI } from '../../e2e/server';
import { BENCH_FOLDER } from '../inputs';
import {
  timeClick,
  timeFileDrop,
  withBrowserPage,
  watchLongTasks,
  readPeakMemory,
  formatSeconds,
  timeNodeCommand,
} from '../measure';
import { getCorpusPath, ensureProcessFile } from '../telemetry';

async function train(page: Page, url: string, file: string): Promise<number> {
  await page.goto(url);
  await timeFileDrop(page, file, '[aria-label="Columns"]');
  return timeClick(page, 'Train', '[aria-label="Detector"]');
}

async function monitor(page: Page, url: string, samples: number): Promise<string> {
  await train(page, url, await ensureProcessFile(10_000, 1));
  const getLongestTask = await watchLongTasks(page);
  const reading = await timeFileDrop(page, await ensureProcessFile(samples, 2), '[aria-label="Columns"]');
  await page.getByText('Saved', { exact: true }).waitFor();
  const ms = await timeClick(page, /-twin/, '.curve path[d]');
  return `read ${formatSeconds(reading)}, monitored and drawn ${formatSeconds(ms)}; peak ${await readPeakMemory(page)}; longest task ${await getLongestTask()} ms`;
}

async function timeOnCommandLine(): Promise<string> {
  const twin = join(BENCH_FOLDER, 'twin.json');
  const training = timeNodeCommand([
    CLI,
    'train',
    await ensureProcessFile(10_000, 1),
    '--detector',
    'twin',
    '--out',
    twin,
  ]);
  const files = [await ensureProcessFile(100_000, 2), await ensureProcessFile(1_000_000, 2)];
  const [small, large] = files.map((file) =>
    formatSeconds(timeNodeCommand([CLI, 'detect', twin, file, '--out', devNull])),
  );
  return `train on 10k ${formatSeconds(training)}, detect 100k ${small}, 1M ${large}`;
}

export const createTwinBenchmarks = (url: string): Record<string, () => Promise<string>> => ({
  ...(process.env.GREYCHAIN_CORPUS && {
    'twin, training on BATADAL': () =>
      withBrowserPage((page) => train(page, url, getCorpusPath('batadal-normal.csv.gz'))).then(formatSeconds),
  }),
  'twin, 100k samples of 40 tags': () => withBrowserPage((page) => monitor(page, url, 100_000)),
  'twin, 1M samples of 40 tags': () => withBrowserPage((page) => monitor(page, url, 1_000_000)),
  'twin, command': timeOnCommandLine,
});
