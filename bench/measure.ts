// Each measurement runs in a new browser with an empty profile on disk, so that none warms up another.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { median } from 'd3';
import { launchOptions } from '../e2e/chromium';
import { BENCH_FOLDER } from './inputs';

/** The longest that a step may take, and that the page may go without any change. */
const TIMEOUT_MS = 330_000;
const STALL_MS = 30_000;
const PEAK_INTERVAL_MS = 500;

const peakReaders = new WeakMap<Page, () => Promise<number>>();

export async function withBrowserPage<T>(work: (page: Page) => Promise<T>): Promise<T> {
  const profile = mkdtempSync(join(BENCH_FOLDER, 'profile-'));
  const context = await chromium.launchPersistentContext(profile, {
    ...launchOptions,
    viewport: { width: 1280, height: 720 },
  });
  try {
    context.setDefaultTimeout(TIMEOUT_MS);
    // tsx names functions through a helper, which those sent to the page would otherwise miss.
    await context.addInitScript('globalThis.__name = (f) => f');
    const [page] = context.pages();
    await watchPeakMemory(page);
    return await work(page);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true });
  }
}

/** A browser that has just started is busy for a while. */
export const settle = (page: Page) => page.waitForTimeout(1500);

/** Opens the page. An analyst then moves the pointer, at which the page starts to load tfjs. */
export async function visit(page: Page, url: string, movesPointer = true): Promise<void> {
  await page.goto(url);
  await page.locator('.welcome').waitFor();
  if (movesPointer) await page.mouse.move(10, 10);
  await settle(page);
}

/** From the event that an action causes until the page has painted something that matches a selector. */
export async function timeUntil(
  page: Page,
  event: string,
  act: () => Promise<unknown>,
  selector: string,
): Promise<number> {
  const watch = await page.evaluateHandle(
    ({ type, target, timeoutMs, stallMs }) => ({
      ms: new Promise<number>((resolve, reject) => {
        const poll = (start: number): void => {
          if (document.querySelector(target)) setTimeout(() => resolve(performance.now() - start));
          else requestAnimationFrame(() => poll(start));
        };
        addEventListener(type, ({ timeStamp }) => requestAnimationFrame(() => poll(timeStamp)), {
          capture: true,
          once: true,
        });
        const fail = () => reject(new Error(`${target} never appeared in: ${document.body.innerText.slice(-500)}`));
        let shown = '';
        const watchdog = setInterval(() => {
          if (document.querySelector(target)) clearInterval(watchdog);
          else if (shown === document.body.innerHTML) fail();
          else shown = document.body.innerHTML;
        }, stallMs / 2);
        setTimeout(fail, timeoutMs);
      }),
    }),
    { type: event, target: selector, timeoutMs: TIMEOUT_MS, stallMs: STALL_MS },
  );
  await act();
  return watch.evaluate(({ ms }) => ms);
}

export const timeFileDrop = (page: Page, files: string | string[], until: string): Promise<number> =>
  timeUntil(page, 'change', () => page.locator('input[type=file]').setInputFiles(files), until);

export const timeClick = (page: Page, name: string | RegExp, until: string): Promise<number> =>
  timeUntil(page, 'click', () => page.getByRole('button', { name, exact: true }).click(), until);

/** Starts to watch the page's own thread, and gives a way to ask for its longest task so far. 0 means under 50 ms. */
export async function watchLongTasks(page: Page): Promise<() => Promise<number>> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  return async () => Math.max(0, ...(await tasks.jsonValue()));
}

export const CHAINS_SELECTOR = '[aria-label="Chains"]';

/** From choosing the files to the ranked list, with the longest task on the page's own thread until the graph is up. */
export async function timeLoad(
  page: Page,
  url: string,
  files: string[],
  movesPointer = true,
): Promise<{ ms: number; longestTask: number }> {
  await visit(page, url, movesPointer);
  const getLongestTask = await watchLongTasks(page);
  const ms = await timeFileDrop(page, files, CHAINS_SELECTOR);
  await page.waitForTimeout(1500);
  return { ms, longestTask: await getLongestTask() };
}

/** The most memory that the page's process, workers included, has held. Linux only. */
export async function readPeakGigabytes(page: Page): Promise<number> {
  return (await peakReaders.get(page)?.()) ?? NaN;
}

/** Chromium resets the system's record of a peak whenever it gathers its own metrics, so that is read again and again. */
async function watchPeakMemory(page: Page): Promise<void> {
  const session = await page.context().browser()?.newBrowserCDPSession();
  if (!session || process.platform !== 'linux') return;
  let peakBytes = 0;
  const readPeak = async (): Promise<number> => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    for (const { id } of processInfo.filter(({ type }) => type === 'renderer')) {
      // A process may have ended meanwhile.
      const status = await readFile(`/proc/${id}/status`, 'utf8').catch(() => '');
      peakBytes = Math.max(peakBytes, 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? 0));
    }
    return peakBytes / 1e9;
  };
  peakReaders.set(page, readPeak);
  const timer = setInterval(() => void readPeak().catch(() => undefined), PEAK_INTERVAL_MS);
  page.context().on('close', () => clearInterval(timer));
}

export const formatGigabytes = (gigabytes: number): string => (gigabytes ? `${gigabytes.toFixed(2)} GB` : 'not known');
export const readPeakMemory = async (page: Page): Promise<string> => formatGigabytes(await readPeakGigabytes(page));

export const computeMedian = (values: number[]): number => median(values) ?? NaN;
export const formatSeconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

export async function runRounds<T>(count: number, run: (round: number) => Promise<T> | T): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < count; round++) results.push(await run(round));
  return results;
}

/** The milliseconds that Node takes with these arguments. */
export function timeNodeCommand(args: string[]): number {
  const start = performance.now();
  execFileSync(process.execPath, args, { stdio: 'ignore', timeout: TIMEOUT_MS });
  return performance.now() - start;
}
