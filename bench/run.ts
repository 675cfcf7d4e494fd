// `npm run bench [PATTERN]`: times the built product beside its baselines. docs/performance.md has the method.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { sum } from 'd3';
import { CLI, serve } from '../e2e/server';
import { AIMS_PATTERN, printAims, recordAim, type Aim } from './aims';
import { createDetectorBenchmarks } from './detectors';
import { createExportBenchmarks } from './exports';
import { createIndicatorBenchmarks } from './indicators';
import { ensureAlertFile, BENCH_FOLDER, ensureInventoryFile, ensureSplitFiles, type AlertFileShape } from './inputs';
import { growthBenchmarks } from './growth';
import { createLiveBenchmarks } from './live';
import {
  withBrowserPage,
  timeLoad,
  computeMedian,
  readPeakGigabytes,
  formatGigabytes,
  runRounds,
  formatSeconds,
  timeNodeCommand,
} from './measure';
import { mergeBenchmarks } from './memory/merge';
import { createMemoryBenchmarks } from './memory/year';
import { timePeer, type Peer } from './peer-time';
import { benchmarkPivots } from './pivots';
import { waitUntilSaved } from './timings';
import { createTwinBenchmarks } from './twin/timings';
import { benchmarkStartup, benchmarkWorkbench } from './workbench';

const MILLION = 1_000_000;
const OTHER_FORMATS = ['csv', 'csv.gz', 'json', 'cef', 'fast', 'key-value'] as const;
const COMPARED_WITH_CSV = [
  ['JSON array', 'json'],
  ['CEF', 'cef'],
  ['fast.log', 'fast'],
  ['key=value', 'key-value'],
] as const;
const VENDOR_LOGS = ['leef', 'firepower', 'pan-os', 'syslog-json'] as const;
/** After the save, ten million alerts are indexed and counted into the site's memory within this time. */
const INDEXING_MS = 30_000;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
const [pattern = ''] = process.argv.slice(2);
const only = new RegExp(pattern === 'aims' ? AIMS_PATTERN : pattern);
const inventory = await ensureInventoryFile();
const { url, stop } = await serve();
const ONE_FILE = new URL('../dist/greychain.html', import.meta.url).href;

const ensureSyntheticFiles = async (shape: Partial<AlertFileShape>): Promise<string[]> => [
  await ensureAlertFile({ rows: MILLION, format: 'csv', mix: 'site', ...shape }),
  inventory,
];

interface Comparison {
  address?: string;
  movesPointer?: boolean;
  /** For the ratio to the first baseline, and for the time itself. */
  ratioAim?: Aim;
  timeAim?: Aim;
}

/** All take turns, so that a slow minute on the machine hits each. */
async function compare(
  files: string[],
  baselines: [name: string, time: (page: Page) => Promise<number>][],
  { address = url, movesPointer = true, ratioAim, timeAim }: Comparison,
): Promise<string> {
  const runs = await runRounds(ROUNDS, async () => ({
    others: await runRounds(baselines.length, (i) => withBrowserPage(baselines[i][1])),
    ...(await withBrowserPage((page) => timeLoad(page, address, files, movesPointer))),
  }));
  const ours = computeMedian(runs.map(({ ms }) => ms));
  recordAim(timeAim, ours / 1000);
  const ratios = baselines.map(([name], i) => {
    const theirs = computeMedian(runs.map(({ others }) => others[i]));
    if (i === 0) recordAim(ratioAim, ours / theirs);
    return `${(ours / theirs).toFixed(2)}× ${name} (${formatSeconds(theirs)})`;
  });
  const longest = Math.max(...runs.map(({ longestTask }) => longestTask));
  return `${Math.round(sum(files, (file) => statSync(file).size) / 1e6)} MB: ${formatSeconds(ours)}, ${ratios.join(', ')}; longest task ${longest || 'under 50'} ms`;
}

function compareWithPeers(files: string[], comparison: Comparison = {}): Promise<string> {
  const peers: Peer[] = files[0].endsWith('.jsonl') ? ['JSON.parse'] : ['DuckDB-Wasm', 'Papa Parse'];
  return compare(
    files,
    peers.map((peer) => [peer, (page) => timePeer(page, peer, files[0])]),
    comparison,
  );
}

/** These formats have no peer, so they stand beside the same alerts as CSV. */
async function compareWithCsv(format: AlertFileShape['format'], ratioAim?: Aim): Promise<string> {
  const csv = await ensureSyntheticFiles({});
  return compare(
    await ensureSyntheticFiles({ format }),
    [['CSV', async (page) => (await timeLoad(page, url, csv)).ms]],
    { ratioAim },
  );
}

async function compareWithOneFile(count: number): Promise<string> {
  const whole = await ensureSyntheticFiles({});
  return compare(
    [...(await ensureSplitFiles(whole[0], count)), inventory],
    [['one file', async (page) => (await timeLoad(page, url, whole)).ms]],
    {},
  );
}

async function measureTenfoldScale(mix: AlertFileShape['mix']): Promise<string> {
  const small = await ensureSyntheticFiles({ mix });
  const large = await ensureSyntheticFiles({ mix, rows: 10 * MILLION });
  const base = computeMedian(
    await runRounds(3, async () => (await withBrowserPage((page) => timeLoad(page, url, small))).ms),
  );
  const { ms, longestTask, peaks } = await withBrowserPage(async (page) => {
    const load = await timeLoad(page, url, large);
    const loaded = await readPeakGigabytes(page);
    await waitUntilSaved(page);
    const saved = await readPeakGigabytes(page);
    await page.waitForTimeout(INDEXING_MS);
    return { ...load, peaks: [loaded, saved, await readPeakGigabytes(page)] };
  });
  if (mix === 'site') {
    recordAim('10M alerts, GB at the peak of the load', peaks[0]);
    recordAim('10M alerts, GB at the peak once saved and indexed', peaks[2]);
  }
  const [loaded, saved, indexed] = peaks.map(formatGigabytes);
  return `${formatSeconds(ms)} against ${formatSeconds(base)}, ${(ms / base).toFixed(1)}×; peak ${loaded}, once saved ${saved}, once indexed ${indexed}; longest task ${longestTask || 'under 50'} ms`;
}

async function timeBothSizes(format: AlertFileShape['format']): Promise<string> {
  const figures: string[] = [];
  for (const rows of [10_000, MILLION]) {
    const files = await ensureSyntheticFiles({ format, rows });
    const { ms } = await withBrowserPage((page) => timeLoad(page, url, files));
    const command = timeNodeCommand([CLI, 'analyze', ...files, '--format', 'stix', '--out', devNull]);
    figures.push(`${rows}: page ${formatSeconds(ms)}, command line ${formatSeconds(command)}`);
  }
  return figures.join('; ');
}

async function timeCommandLine(files: string[], options: string[] = [], aim?: Aim): Promise<string> {
  const papa = `require('papaparse').parse(require('fs').createReadStream(process.argv[1], 'utf8'), { chunk() {} })`;
  const runs = await runRounds(3, () => [
    timeNodeCommand([CLI, 'analyze', ...files, ...options, '--out', devNull]),
    timeNodeCommand(['-e', papa, files[0]]),
  ]);
  const [ours, peer] = [0, 1].map((i) => computeMedian(runs.map((run) => run[i])));
  recordAim(aim, ours / 1000);
  return `${formatSeconds(ours)} against ${formatSeconds(peer)}, ${(ours / peer).toFixed(2)}×`;
}

function unpackAitFox(): string[] {
  const folder = join(process.env.GREYCHAIN_CORPUS ?? '', 'scorecard/cases/ait-fox');
  writeFileSync(join(BENCH_FOLDER, 'ait-fox.csv'), gunzipSync(readFileSync(join(folder, 'alerts.csv.gz'))));
  return [join(BENCH_FOLDER, 'ait-fox.csv'), join(folder, 'inventory.csv')];
}

const BENCHMARKS: Record<string, () => Promise<string>> = {
  'start, hosted': () => benchmarkStartup(url),
  'start, one file': () => benchmarkStartup(ONE_FILE),
  'page, 1M CSV, site-like': async () =>
    compareWithPeers(await ensureSyntheticFiles({}), { ratioAim: '1M CSV, site-like, × DuckDB-Wasm' }),
  'page, 1M CSV, uniform': async () =>
    compareWithPeers(await ensureSyntheticFiles({ mix: 'uniform' }), { ratioAim: '1M CSV, uniform, × DuckDB-Wasm' }),
  'page, 1M CSV, with users and hashes': async () =>
    compareWithPeers(await ensureSyntheticFiles({ format: 'entities.csv' }), {
      ratioAim: '1M CSV, with users and hashes, × DuckDB-Wasm',
    }),
  ...Object.fromEntries(
    COMPARED_WITH_CSV.map(([name, format]) => [`page, 1M ${name}`, () => compareWithCsv(format, `1M ${name}, × CSV`)]),
  ),
  'page, 1M JSON Lines, flat': async () =>
    compareWithPeers(await ensureSyntheticFiles({ format: 'jsonl' }), {
      ratioAim: '1M JSON Lines, flat, × JSON.parse',
    }),
  'page, 1M JSON Lines, Suricata': async () => compareWithPeers(await ensureSyntheticFiles({ format: 'eve' })),
  'page, 1M CSV, site-like, one file': async () =>
    compareWithPeers(await ensureSyntheticFiles({}), { address: ONE_FILE }),
  'page, 1M CSV, site-like, untouched': async () =>
    compareWithPeers(await ensureSyntheticFiles({}), { movesPointer: false }),
  'page, 1M CSV in 500 files': () => compareWithOneFile(500),
  'page, 10k CSV, untouched': async () =>
    compareWithPeers(await ensureSyntheticFiles({ rows: 10_000 }), { movesPointer: false }),
  'page, 10k CSV': async () =>
    compareWithPeers(await ensureSyntheticFiles({ rows: 10_000 }), { timeAim: '10k in the page, seconds' }),
  ...(process.env.GREYCHAIN_CORPUS && { 'page, ait-fox': () => compareWithPeers(unpackAitFox()) }),
  ...Object.fromEntries(OTHER_FORMATS.map((format) => [`formats, ${format}`, () => timeBothSizes(format)])),
  ...Object.fromEntries(VENDOR_LOGS.map((format) => [`logs, 1M ${format}`, () => compareWithCsv(format)])),
  'scale, 10M, site-like': () => measureTenfoldScale('site'),
  'scale, 10M, a million outsiders': () => measureTenfoldScale('outsiders'),
  'scale, 10M, uniform': () => measureTenfoldScale('uniform'),
  'workbench, 10k': async () => benchmarkWorkbench(url, await ensureSyntheticFiles({ rows: 10_000 })),
  'workbench, 1M': async () => benchmarkWorkbench(url, await ensureSyntheticFiles({}), true),
  'workbench, pivots, 1M': () => benchmarkPivots(url),
  'command line, 10k, JSON report': async () =>
    timeCommandLine(await ensureSyntheticFiles({ rows: 10_000 }), [], '10k on the command line, seconds'),
  'command line, 1M, top chain as STIX': async () =>
    timeCommandLine(await ensureSyntheticFiles({}), ['--format', 'stix']),
  'command line, 1M, JSON report': async () => timeCommandLine(await ensureSyntheticFiles({})),
  ...(process.env.GREYCHAIN_CORPUS && { 'command line, ait-fox, JSON report': () => timeCommandLine(unpackAitFox()) }),
  ...createExportBenchmarks(url, (rows) => ensureSyntheticFiles({ rows })),
  ...createIndicatorBenchmarks(url, (rows) => ensureSyntheticFiles({ rows })),
  ...createDetectorBenchmarks(url),
  ...createMemoryBenchmarks(url),
  ...mergeBenchmarks,
  ...createTwinBenchmarks(url),
  ...growthBenchmarks,
  ...createLiveBenchmarks(url, (rows) => ensureSyntheticFiles({ rows })),
};

try {
  for (const [name, run] of Object.entries(BENCHMARKS)) {
    if (!only.test(name)) continue;
    const figures = await run().catch((error: unknown) => {
      process.exitCode = 1;
      return `FAILED: ${String(error)}`;
    });
    console.log(`${name.padEnd(38)}${figures}`);
  }
  printAims(['', 'aims'].includes(pattern));
} finally {
  stop();
}
