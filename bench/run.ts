// `npm run bench [PATTERN]`: times the built product beside its baselines. docs/performance.md has the method.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { CLI, serve } from '../e2e/server';
import { detectorBenchmarks } from './detectors';
import { indicatorBenchmarks } from './indicators';
import { alertFile, FOLDER, inventoryFile, type Shape } from './inputs';
import { growthBenchmarks } from './growth';
import { liveBenchmarks } from './live';
import { inBrowser, loadTime, middle, peak, rounds, seconds, timed } from './measure';
import { memoryBenchmarks } from './memory/year';
import { timePeer, type Peer } from './peer-time';
import { twinBenchmarks } from './twin/timings';
import { start, workbench } from './workbench';

const MILLION = 1_000_000;
const OTHER_FORMATS = ['csv', 'csv.gz', 'json', 'cef', 'fast', 'key-value'] as const;
const BESIDE_CSV = { 'JSON array': 'json', CEF: 'cef', 'fast.log': 'fast', 'key=value': 'key-value' } as const;
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const only = new RegExp(process.argv[2] ?? '');
const inventory = await inventoryFile();
const { url, stop } = await serve();
const ONE_FILE = new URL('../dist/greychain.html', import.meta.url).href;

const synthetic = async (shape: Partial<Shape>): Promise<string[]> => [
  await alertFile({ rows: MILLION, format: 'csv', mix: 'site', ...shape }),
  inventory,
];

/** All take turns, so that a slow minute on the machine hits each. */
async function compare(
  files: string[],
  baselines: [name: string, time: (page: Page) => Promise<number>][],
  address = url,
  isStirred = true,
): Promise<string> {
  const runs = await rounds(ROUNDS, async () => ({
    others: await rounds(baselines.length, (i) => inBrowser(baselines[i][1])),
    ...(await inBrowser((page) => loadTime(page, address, files, isStirred))),
  }));
  const ours = middle(runs.map(({ ms }) => ms));
  const ratios = baselines.map(([name], i) => {
    const theirs = middle(runs.map(({ others }) => others[i]));
    return `${(ours / theirs).toFixed(2)}× ${name} (${seconds(theirs)})`;
  });
  const longest = Math.max(...runs.map(({ longestTask }) => longestTask));
  return `${Math.round(statSync(files[0]).size / 1e6)} MB: ${seconds(ours)}, ${ratios.join(', ')}; longest task ${longest || 'under 50'} ms`;
}

function besidePeer(files: string[], address = url, isStirred = true): Promise<string> {
  const peers: Peer[] = files[0].endsWith('.jsonl') ? ['JSON.parse'] : ['DuckDB-Wasm', 'Papa Parse'];
  return compare(
    files,
    peers.map((peer) => [peer, (page) => timePeer(page, peer, files[0])]),
    address,
    isStirred,
  );
}

/** These formats have no peer, so they stand beside the same alerts as CSV. */
async function besideCsv(format: Shape['format']): Promise<string> {
  const csv = await synthetic({});
  return compare(await synthetic({ format }), [['CSV', async (page) => (await loadTime(page, url, csv)).ms]]);
}

async function tenfold(mix: Shape['mix']): Promise<string> {
  const [small, large] = [await synthetic({ mix }), await synthetic({ mix, rows: 10 * MILLION })];
  const base = middle(await rounds(3, async () => (await inBrowser((page) => loadTime(page, url, small))).ms));
  const { ms, longestTask, memory } = await inBrowser(async (page) => ({
    ...(await loadTime(page, url, large)),
    memory: await peak(page),
  }));
  return `${seconds(ms)} against ${seconds(base)}, ${(ms / base).toFixed(1)}×; peak ${memory}; longest task ${longestTask || 'under 50'} ms`;
}

async function bothSizes(format: Shape['format']): Promise<string> {
  const figures: string[] = [];
  for (const rows of [10_000, MILLION]) {
    const files = await synthetic({ format, rows });
    const { ms } = await inBrowser((page) => loadTime(page, url, files));
    const command = timed([CLI, 'analyze', ...files, '--format', 'stix', '--out', devNull]);
    figures.push(`${rows}: page ${seconds(ms)}, command line ${seconds(command)}`);
  }
  return figures.join('; ');
}

async function commandLine(files: string[], ...options: string[]): Promise<string> {
  const papa = `require('papaparse').parse(require('fs').createReadStream(process.argv[1], 'utf8'), { chunk() {} })`;
  const runs = await rounds(3, () => [
    timed([CLI, 'analyze', ...files, ...options, '--out', devNull]),
    timed(['-e', papa, files[0]]),
  ]);
  const [ours, peer] = [0, 1].map((i) => middle(runs.map((run) => run[i])));
  return `${seconds(ours)} against ${seconds(peer)}, ${(ours / peer).toFixed(2)}×`;
}

function fox(): string[] {
  const folder = join(process.env.GREYCHAIN_CORPUS ?? '', 'scorecard/cases/ait-fox');
  writeFileSync(join(FOLDER, 'ait-fox.csv'), gunzipSync(readFileSync(join(folder, 'alerts.csv.gz'))));
  return [join(FOLDER, 'ait-fox.csv'), join(folder, 'inventory.csv')];
}

const BENCHMARKS: Record<string, () => Promise<string>> = {
  'start, hosted': () => start(url),
  'start, one file': () => start(ONE_FILE),
  'page, 1M CSV, site-like': async () => besidePeer(await synthetic({})),
  'page, 1M CSV, uniform': async () => besidePeer(await synthetic({ mix: 'uniform' })),
  'page, 1M CSV, with users and hashes': async () => besidePeer(await synthetic({ format: 'entities.csv' })),
  ...Object.fromEntries(
    Object.entries(BESIDE_CSV).map(([name, format]) => [`page, 1M ${name}`, () => besideCsv(format)]),
  ),
  'page, 1M JSON Lines, flat': async () => besidePeer(await synthetic({ format: 'jsonl' })),
  'page, 1M JSON Lines, Suricata': async () => besidePeer(await synthetic({ format: 'eve' })),
  'page, 1M CSV, site-like, one file': async () => besidePeer(await synthetic({}), ONE_FILE),
  'page, 1M CSV, site-like, untouched': async () => besidePeer(await synthetic({}), url, false),
  'page, 10k CSV, untouched': async () => besidePeer(await synthetic({ rows: 10_000 }), url, false),
  'page, 10k CSV': async () => besidePeer(await synthetic({ rows: 10_000 })),
  ...(process.env.GREYCHAIN_CORPUS && { 'page, ait-fox': () => besidePeer(fox()) }),
  ...Object.fromEntries(OTHER_FORMATS.map((format) => [`formats, ${format}`, () => bothSizes(format)])),
  'scale, 10M, site-like': () => tenfold('site'),
  'scale, 10M, a million outsiders': () => tenfold('outsiders'),
  'scale, 10M, uniform': () => tenfold('uniform'),
  'workbench, 10k': async () => workbench(url, await synthetic({ rows: 10_000 })),
  'workbench, 1M': async () => workbench(url, await synthetic({})),
  'command line, 10k, JSON report': async () => commandLine(await synthetic({ rows: 10_000 })),
  'command line, 1M, top chain as STIX': async () => commandLine(await synthetic({}), '--format', 'stix'),
  'command line, 1M, JSON report': async () => commandLine(await synthetic({})),
  ...(process.env.GREYCHAIN_CORPUS && { 'command line, ait-fox, JSON report': () => commandLine(fox()) }),
  ...indicatorBenchmarks(url, () => synthetic({})),
  ...detectorBenchmarks(url),
  ...memoryBenchmarks(url),
  ...twinBenchmarks(url),
  ...growthBenchmarks,
  ...liveBenchmarks(url, () => synthetic({})),
};

try {
  for (const [name, run] of Object.entries(BENCHMARKS))
    if (only.test(name)) console.log(`${name.padEnd(38)}${await run()}`);
} finally {
  stop();
}
