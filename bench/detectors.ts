// Timings of the detectors. The peers need GREYCHAIN_PYTHON, a Python with pandas, scikit-learn and LightGBM.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mean } from 'd3';
import { CLI } from '../e2e/server';
import type { ModelCandidate } from '../src/detectors/automl/families';
import { computeClassifierMetrics } from '../src/learn/metrics';
import type { DetectorKind } from '../src/model/training';
import { recordAim } from './aims';
import { BENCH_FOLDER } from './inputs';
import { withLabPage } from './lab/open';
import {
  timeClick,
  timeFileDrop,
  withBrowserPage,
  watchLongTasks,
  computeMedian,
  readPeakMemory,
  runRounds,
  formatSeconds,
  timeNodeCommand,
} from './measure';
import { getCorpusPath, ensureFlowFile } from './telemetry';

const { GREYCHAIN_PYTHON: python, GREYCHAIN_CORPUS: corpus } = process.env;
const NSL_KDD = ['nsl-kdd-train.csv.gz', 'nsl-kdd-test.csv.gz'].map(getCorpusPath);

async function compareWithPython(
  url: string,
  family: ModelCandidate['family'],
  settings: ModelCandidate['settings'],
): Promise<string> {
  const candidate = { family, settings, balance: 0, complexity: 0 };
  let seed = 0;
  const runs = await runRounds(Number(process.env.ROUNDS ?? 5), async () => {
    const script = [fileURLToPath(new URL('peers.py', import.meta.url)), family, String(++seed), ...NSL_KDD];
    const peer = JSON.parse(execFileSync(python ?? '', script, { encoding: 'utf8' })) as {
      ms: number;
      accuracy: number;
    };
    return {
      peer,
      ours: await withLabPage(url, NSL_KDD, (page) =>
        page.evaluate((args) => lab.fitAndPredict(...args), [candidate, seed] as const),
      ),
    };
  });
  const [ours, peer] = (['ours', 'peer'] as const).map((side) => ({
    ms: computeMedian(runs.map((run) => run[side].ms)),
    accuracy: mean(runs, (run) => run[side].accuracy)?.toFixed(4),
  }));
  if (family === 'leaf-wise') recordAim('100 rounds of boosting, × LightGBM', ours.ms / peer.ms);
  const speed = Math.round(computeMedian(runs.map((run) => run.ours.rowsPerSecond)) / 1000);
  return `${formatSeconds(ours.ms)} against ${formatSeconds(peer.ms)}, ${(ours.ms / peer.ms).toFixed(2)}×; accuracy ${ours.accuracy} against ${peer.accuracy}; predicts ${speed}k rows/s`;
}

async function compareWithTfjsLayers(url: string): Promise<string> {
  const { backend, trained, predicted, stock } = await withLabPage(url, [], (page) =>
    page.evaluate(() => lab.networkSpeeds()),
  );
  const peers = Object.entries(stock).map(([name, speed]) => `${name} ${speed ? Math.round(speed) : 'cannot'}`);
  return `trains ${Math.round(trained)} samples/s on ${backend} against ${peers.join(', ')}: ${(trained / Math.max(...Object.values(stock))).toFixed(1)}×; predicts ${Math.round(predicted)}/s`;
}

/** Each detector with its budget in seconds, and the rows of a small and a large table. */
const TRIALS: [kind: DetectorKind, budget: number, sizes: number[]][] = [
  ['automl', 120, [80_000, 800_000]],
  ['sequence', 60, [8000, 80_000]],
  ['drl-gan', 60, [8000, 80_000]],
];

function timeInPage(url: string, file: string, kind: DetectorKind, budget: number): Promise<string> {
  return withBrowserPage(async (page) => {
    await page.goto(url);
    const getLongestTask = await watchLongTasks(page);
    const reading = await timeFileDrop(page, file, '[aria-label="Columns"]');
    await page.getByText('Saved', { exact: true }).waitFor();
    await page.getByLabel('Method').selectOption(kind);
    await page.getByLabel('Seconds at most').fill(String(budget));
    const training = await timeClick(page, 'Train', '[aria-label="Detector"]');
    const raising = await timeClick(page, /^Raise alerts/, '.notices .notice');
    return `read ${formatSeconds(reading)}, train ${formatSeconds(training)}, raise alerts ${formatSeconds(raising)}; peak ${await readPeakMemory(page)}; longest task ${await getLongestTask()} ms`;
  });
}

function timeOnCommandLine(file: string, kind: DetectorKind, budget: number): string {
  const model = join(BENCH_FOLDER, 'model.json');
  const training = timeNodeCommand([
    CLI,
    'train',
    file,
    '--detector',
    kind,
    '--budget',
    String(budget),
    '--out',
    model,
  ]);
  const detecting = timeNodeCommand([CLI, 'detect', model, file, '--out', devNull]);
  const { confusion } = JSON.parse(readFileSync(model, 'utf8')) as { confusion: number[][] };
  return `train ${formatSeconds(training)} (held-back macro-F1 ${computeClassifierMetrics(confusion).macroF1.toFixed(2)}), detect ${formatSeconds(detecting)}`;
}

export const createDetectorBenchmarks = (url: string): Record<string, () => Promise<string>> => ({
  ...(python &&
    corpus && {
      'learners, forest': () => compareWithPython(url, 'forest', { trees: 100, depth: 64 }),
      'learners, boosting': () => compareWithPython(url, 'leaf-wise', { rounds: 100, leaves: 31 }),
    }),
  'learners, CNN-GRU': () => compareWithTfjsLayers(url),
  ...Object.fromEntries(
    TRIALS.flatMap(([kind, budget, sizes]) =>
      sizes.flatMap((rows): [string, () => Promise<string>][] => [
        [`${kind}, page, ${rows / 1000}k by 60`, async () => timeInPage(url, await ensureFlowFile(rows), kind, budget)],
        [
          `${kind}, command, ${rows / 1000}k by 60`,
          async () => timeOnCommandLine(await ensureFlowFile(rows), kind, budget),
        ],
      ]),
    ),
  ),
});
