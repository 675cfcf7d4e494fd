// `npm run bench [PATTERN]`: times the built product beside its baselines. docs/performance.md has the method.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';
import { CLI, serve } from '../e2e/server';
import { detectorBenchmarks } from './detectors';
import { alertFile, FOLDER, inventoryFile, type Shape } from './inputs';
import { liveBenchmarks } from './live';
import { CHAINS, inBrowser, loadTime, middle, peakBytes, peerTime, rounds, seconds, timed, timeUntil } from './measure';
import { twinBenchmarks } from './twin';

const MILLION = 1_000_000;
const ROUNDS = Number(process.env.ROUNDS ?? 5);
const only = new RegExp(process.argv[2] ?? '');
const inventory = await inventoryFile();
const { url, stop } = await serve();

const synthetic = async (shape: Partial<Shape>): Promise<string[]> => [
  await alertFile({ rows: MILLION, format: 'csv', mix: 'site', ...shape }),
  inventory,
];

/** The two take turns, so that a slow minute on the machine hits both. */
async function besidePeer(files: string[]): Promise<string> {
  const runs = await rounds(ROUNDS, async () => ({
    peer: await inBrowser((page) => peerTime(page, url, files[0])),
    ...(await inBrowser((page) => loadTime(page, url, files))),
  }));
  const [ours, peer] = [middle(runs.map(({ ms }) => ms)), middle(runs.map((run) => run.peer))];
  const longest = Math.max(...runs.map(({ longestTask }) => longestTask));
  return `${Math.round(statSync(files[0]).size / 1e6)} MB: ${seconds(ours)} against ${seconds(peer)}, ${(ours / peer).toFixed(2)}×; longest task ${longest || 'under 50'} ms`;
}

async function tenfold(mix: Shape['mix']): Promise<string> {
  const [small, large] = [await synthetic({ mix }), await synthetic({ mix, rows: 10 * MILLION })];
  const base = middle(await rounds(3, async () => (await inBrowser((page) => loadTime(page, url, small))).ms));
  const { ms, longestTask, peak } = await inBrowser(async (page) => ({
    ...(await loadTime(page, url, large)),
    peak: await peakBytes(page),
  }));
  return `${seconds(ms)} against ${seconds(base)}, ${(ms / base).toFixed(1)}×; peak ${(peak / 1e9).toFixed(2)} GB; longest task ${longestTask || 'under 50'} ms`;
}

async function interactions(page: Page, files: string[]): Promise<string> {
  const imported = await loadTime(page, url, files);
  await page.getByText('Saved', { exact: true }).waitFor();
  const press = (key: string) => () => page.keyboard.press(key);
  const paced = async (run: (round: number) => Promise<number>): Promise<string> => {
    let round = 0;
    const times = await rounds(7, () => page.waitForTimeout(300).then(() => run(round++)));
    return `${Math.round(middle(times))} ms (worst ${Math.round(Math.max(...times))})`;
  };
  const storyAt = async (i: number) =>
    `.story[data-id="${await page.locator('.item').nth(i).getAttribute('data-id')}"]`;
  const selecting = await paced(async (i) => timeUntil(page, 'keydown', press('j'), await storyAt(i + 1)));
  const judging = await paced(async () => timeUntil(page, 'keydown', press('f'), await storyAt(8)));

  await page.keyboard.press('/');
  const searches = [
    '10.20.3.0/24',
    'modbus',
    'severity:high port:445',
    'dst:host-17 scan',
    'after:2026-06-05 -state:greyed',
    'src:10.21.0.0/16',
    'rdp',
  ];
  const filtering = await paced(async (i) => {
    await page.locator('#search').fill(searches[i]);
    return timeUntil(page, 'keydown', press('Enter'), `[data-search="${searches[i]}"]`);
  });

  await page.getByText('Saved', { exact: true }).waitFor();
  await page.goto(url);
  await page.waitForTimeout(1500);
  const reopening = await timeUntil(page, 'click', () => page.locator('.case-list .link').click(), CHAINS);
  return `select ${selecting}, verdict ${judging}, filter ${filtering}; reopen ${seconds(reopening)} against import ${seconds(imported.ms)}`;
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
  'page, 1M CSV, site-like': async () => besidePeer(await synthetic({})),
  'page, 1M CSV, uniform': async () => besidePeer(await synthetic({ mix: 'uniform' })),
  'page, 1M JSON Lines, flat': async () => besidePeer(await synthetic({ format: 'jsonl' })),
  'page, 1M JSON Lines, Suricata': async () => besidePeer(await synthetic({ format: 'eve' })),
  'page, 10k CSV': async () => besidePeer(await synthetic({ rows: 10_000 })),
  ...(process.env.GREYCHAIN_CORPUS && { 'page, ait-fox': () => besidePeer(fox()) }),
  'scale, 10M, site-like': () => tenfold('site'),
  'scale, 10M, a million outsiders': () => tenfold('outsiders'),
  'scale, 10M, uniform': () => tenfold('uniform'),
  'workbench, 1M': () => synthetic({}).then((files) => inBrowser((page) => interactions(page, files))),
  'command line, 10k, JSON report': async () => commandLine(await synthetic({ rows: 10_000 })),
  'command line, 1M, top chain as STIX': async () => commandLine(await synthetic({}), '--format', 'stix'),
  'command line, 1M, JSON report': async () => commandLine(await synthetic({})),
  ...(process.env.GREYCHAIN_CORPUS && { 'command line, ait-fox, JSON report': () => commandLine(fox()) }),
  ...detectorBenchmarks(url),
  ...twinBenchmarks(url),
  ...liveBenchmarks(url, () => synthetic({})),
};

try {
  for (const [name, run] of Object.entries(BENCHMARKS))
    if (only.test(name)) console.log(`${name.padEnd(38)}${await run()}`);
} finally {
  stop();
}
