// Timings of live sources. The cluster needs GREYCHAIN_OPENSEARCH.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { JSHandle, Page } from '@playwright/test';
import { quantile, randomLcg } from 'd3';
import { startOpenSearch } from '../e2e/opensearch/cluster';
import { describeCluster } from '../e2e/opensearch/connect';
import { DEFAULT_RETENTION } from '../src/model/feed';
import { recordAim } from './aims';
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
const SLOW_STREAM_MS = 20_000;

interface Stream {
  rate: number;
  /** How many earlier alerts it begins with. */
  backlog: number;
}

/** Each alert carries the time at which it was sent, so its delay can be read off the page. */
async function startEventServer({ rate, backlog }: Stream): Promise<{ address: string; stop: () => void }> {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/event-stream', 'Access-Control-Allow-Origin': '*' });
    const start = Date.now() - (1000 * backlog) / rate;
    let sent = 0;
    const alerts = generateEndlessAlerts(() => (sent < backlog ? start + (1000 * sent) / rate : Date.now()));
    const timer = setInterval(() => {
      let text = '';
      const due = Math.min(sent + 10 * FAST_RATE, ((Date.now() - start) * rate) / 1000);
      while (sent < due) text += `id: ${++sent}\ndata: ${alerts.next().value}\n\n`;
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

/** Watches an attribute that holds the newest alert's time. Gives the wait of the alerts of each of the server's ticks. */
async function watchWaits(page: Page, attribute: string): Promise<JSHandle<number[]>> {
  return page.locator(`[${attribute}]`).evaluateHandle(
    (status: HTMLElement, { name, tick }) => {
      const waits: number[] = [];
      let shown = Infinity;
      new MutationObserver(() => {
        const text = status.getAttribute(name) ?? '0';
        const newest = /^\d+$/.test(text) ? Number(text) : Date.parse(text);
        for (let sent = newest; sent > shown + tick / 2; sent -= tick) waits.push(Date.now() - sent);
        if (newest) shown = newest;
      }).observe(status, { attributeFilter: [name] });
      return waits;
    },
    { name: attribute, tick: TICK_MS },
  );
}

function describeWaits(waits: number[]): string {
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => formatSeconds(quantile(waits, share) ?? NaN));
  return `median ${median}, 95th percentile ${high}, worst ${worst}`;
}

/** Loads the files, adds a stream to their case, and waits until that has caught up. Gives a way to stop it. */
async function connectStream(page: Page, url: string, files: string[], stream: Stream): Promise<() => void> {
  const { address, stop } = await startEventServer(stream);
  await timeLoad(page, url, files);
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.keyboard.press('8');
  for (const name of ['Add a live source', 'Server-sent events']) await page.getByRole('button', { name }).click();
  await page.getByLabel('Address').fill(address);
  await page.getByRole('button', { name: 'Connect' }).click();
  await page.getByRole('button', { name: 'Triage' }).click();
  await page.waitForFunction(
    () => Date.now() - Number(document.querySelector('[data-newest]')?.getAttribute('data-newest')) < 500,
    undefined,
    { timeout: 120_000 },
  );
  return stop;
}

/** How long a live alert takes to reach the chains, in a small case and in one of fifteen times its size. */
async function compareCaseSizes(url: string, getFiles: (rows: number) => Promise<string[]>): Promise<string> {
  async function measure(rows: number, backlog: number): Promise<number[]> {
    const files = await getFiles(rows);
    return withBrowserPage(async (page) => {
      const stop = await connectStream(page, url, files, { rate: SLOW_RATE, backlog });
      const waits = await watchWaits(page, 'data-newest');
      await page.waitForTimeout(SLOW_STREAM_MS);
      return waits.jsonValue().finally(stop);
    });
  }
  const small = await measure(100_000, 0);
  const large = await measure(1_000_000, DEFAULT_RETENTION);
  const ratio = computeMedian(large) / computeMedian(small);
  recordAim('a live alert on 1.5M, seconds', computeMedian(large) / 1000);
  recordAim('a live alert on 1.5M, × on 100k', ratio);
  return `in the chains on 100k: ${describeWaits(small)}; on 1.5M: ${describeWaits(large)}; ${ratio.toFixed(1)}×`;
}

async function measureStream(page: Page, url: string, files: string[]): Promise<string> {
  const stop = await connectStream(page, url, files, { rate: FAST_RATE, backlog: DEFAULT_RETENTION });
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
  'stream, 200 a second on 100k and 1.5M': () => compareCaseSizes(url, getFiles),
  'stream, 5,000 a second on 1.5M': () =>
    getFiles(1_000_000).then((files) => withBrowserPage((page) => measureStream(page, url, files))),
  ...(process.env.GREYCHAIN_OPENSEARCH && { 'cluster, up to 10M': () => measureCluster(url) }),
});
