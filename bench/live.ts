// Timings of live sources. The cluster needs GREYCHAIN_OPENSEARCH.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { JSHandle, Page } from '@playwright/test';
import { randomLcg } from 'd3';
import { startOpenSearch } from '../e2e/opensearch/cluster';
import { describeCluster } from '../e2e/opensearch/connect';
import { generateEndlessAlerts } from './inputs';
import {
  CHAINS_SELECTOR,
  computeMedian,
  timeClick,
  withBrowserPage,
  timeLoad,
  watchLongTasks,
  readPeakMemory,
  formatSeconds,
} from './measure';

const MINUTES = Number(process.env.MINUTES ?? 10);
const TICK_MS = 50;
/** In alerts a second. The slow stream leaves a case at about the size with which it started. */
const FAST_RATE = 5000;
const SLOW_RATE = 200;
const SLOW_STREAM_MS = 15_000;

/** Each alert carries the time at which it was sent, so its delay can be read off the page. */
async function startEventServer(rate: number): Promise<{ address: string; stop: () => void }> {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Access-Control-Allow-Origin': '*' });
    const alerts = generateEndlessAlerts(Date.now);
    const start = Date.now();
    let sent = 0;
    const timer = setInterval(() => {
      let text = '';
      while (sent < ((Date.now() - start) * rate) / 1000) text += `id: ${++sent}\ndata: ${alerts.next().value}\n\n`;
      response.write(text);
    }, TICK_MS);
    response.on('close', () => clearInterval(timer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Watches an attribute that holds the newest alert's time. At each change, the first alert after the old one has waited longest. */
async function watchWaits(page: Page, attribute: string): Promise<JSHandle<number[]>> {
  return page.locator(`[${attribute}]`).evaluateHandle((status: HTMLElement, name) => {
    const all: number[] = [];
    const note = (old: string): unknown => Number(old) === 0 || all.push(Date.now() - (Number(old) || Date.parse(old)));
    new MutationObserver(([{ oldValue }]) => note(oldValue ?? '')).observe(status, {
      attributeFilter: [name],
      attributeOldValue: true,
    });
    return all;
  }, attribute);
}

const describeWaits = (waits: number[]): string =>
  `median ${formatSeconds(computeMedian(waits))}, worst ${formatSeconds(Math.max(...waits))}`;

/** Loads the files, and adds a stream to their case. Gives a way to stop that. */
async function connectStream(page: Page, url: string, files: string[], rate: number): Promise<() => void> {
  const { address, stop } = await startEventServer(rate);
  await timeLoad(page, url, files);
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.keyboard.press('8');
  for (const name of ['Add a live source', 'Server-sent events']) await page.getByRole('button', { name }).click();
  await page.getByLabel('Address').fill(address);
  await page.getByRole('button', { name: 'Connect' }).click();
  await page.getByRole('button', { name: 'Triage' }).click();
  return stop;
}

/** How long a live alert takes to reach the chains, in a small case and in one of ten times its size. */
async function compareCaseSizes(url: string, getFiles: (rows: number) => Promise<string[]>): Promise<string> {
  const medians: number[] = [];
  for (const rows of [100_000, 1_000_000]) {
    const files = await getFiles(rows);
    await withBrowserPage(async (page) => {
      const stop = await connectStream(page, url, files, SLOW_RATE);
      const waits = await watchWaits(page, 'data-newest');
      await page.waitForTimeout(SLOW_STREAM_MS);
      medians.push(computeMedian(await waits.jsonValue()));
      stop();
    });
  }
  const [small, large] = medians;
  return `in the chains: ${formatSeconds(small)} on 100k, ${formatSeconds(large)} on 1M, ${(large / small).toFixed(1)}×`;
}

async function measureStream(page: Page, url: string, files: string[]): Promise<string> {
  const stop = await connectStream(page, url, files, FAST_RATE);
  const getLongestTask = await watchLongTasks(page);
  const shown = await watchWaits(page, 'data-just-in');
  const analysed = await watchWaits(page, 'data-newest');
  const peaks: string[] = [];
  for (let half = 0; half < 2; half++)
    peaks.push(await page.waitForTimeout(MINUTES * 30_000).then(() => readPeakMemory(page)));
  const caseSize = await page.locator('.status-line button').first().innerText();
  stop();
  return `on screen: ${describeWaits(await shown.jsonValue())}; in the chains: ${describeWaits(await analysed.jsonValue())}; ${caseSize} at the end; peak ${peaks.join(' half-way, then ')}; longest task ${await getLongestTask()} ms`;
}

/** Synthetic ECS documents: this many bursts over a week, each of some alerts a second apart. */
function* generateDocuments(bursts: number, each: number): Generator<object> {
  const random = randomLcg(1);
  for (let burst = 0; burst < bursts; burst++) {
    const [rule, source, target] = [300, 2000, 2000].map((count) => Math.floor(count * random() ** 2));
    const [from, to] = [source, target].map((host) => ({ ip: `10.20.${host >> 7}.${1 + (host & 127)}` }));
    const start = Date.UTC(2026, 5, 1) + Math.floor((burst / bursts) * 7 * 86_400_000);
    for (let i = 0; i < each; i++)
      yield { '@timestamp': start + 1000 * i, rule: { name: `Rule ${rule} port scan` }, source: from, destination: to };
  }
}

async function measureCluster(url: string): Promise<string> {
  const server = await startOpenSearch();
  const results: string[] = [];
  try {
    for (const [bursts, each] of [
      [20_000, 50],
      [20_000, 500],
      [200_000, 5],
    ]) {
      const index = `alerts-${bursts}-${each}`;
      await server.create(index, {
        '@timestamp': { type: 'date' },
        'rule.name': { type: 'keyword' },
        'source.ip': { type: 'ip' },
        'destination.ip': { type: 'ip' },
      });
      await server.insert(index, generateDocuments(bursts, each));
      const figures = await withBrowserPage(async (page) => {
        await page.goto(url);
        await describeCluster(page, server.url, index, 'ecs');
        await page.getByRole('button', { name: 'Connect' }).click();
        const ms = await timeClick(page, 'Triage', CHAINS_SELECTOR);
        return `${await page.locator('.status-line button').first().innerText()}: ${formatSeconds(ms)}, peak ${await readPeakMemory(page)}`;
      });
      results.push(figures);
    }
  } finally {
    await server.stop();
  }
  return results.join('; ');
}

export const createLiveBenchmarks = (
  url: string,
  getFiles: (rows: number) => Promise<string[]>,
): Record<string, () => Promise<string>> => ({
  'stream, 200 a second on 100k and 1M': () => compareCaseSizes(url, getFiles),
  'stream, 5,000 a second on 1M': () =>
    getFiles(1_000_000).then((files) => withBrowserPage((page) => measureStream(page, url, files))),
  ...(process.env.GREYCHAIN_OPENSEARCH && { 'cluster, up to 10M': () => measureCluster(url) }),
});
