// Timings of the detectors. The peers need GREYCHAIN_PYTHON, a Python with pandas, scikit-learn and LightGBM.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mean } from 'd3';
import { CLI } from '../e2e/server';
import type { Candidate } from '../src/detectors/automl/families';
import { figuresOf } from '../src/learn/metrics';
import type { DetectorKind } from '../src/model/training';
import { FOLDER } from './inputs';
import { inLab } from './lab/open';
import { click, drop, inBrowser, longTasks, middle, peak, rounds, seconds, timed } from './measure';
import { corpusFile, flowFile } from './telemetry';

const { GREYCHAIN_PYTHON: python, GREYCHAIN_CORPUS: corpus } = process.env;
const NSL_KDD = ['nsl-kdd-train.csv.gz', 'nsl-kdd-test.csv.gz'].map(corpusFile);

async function besidePython(
  url: string,
  family: Candidate['family'],
  settings: Candidate['settings'],
): Promise<string> {
  const candidate = { family, settings, balance: 0, complexity: 0 };
  let seed = 0;
  const runs = await rounds(5, async () => {
    const script = [fileURLToPath(new URL('peers.py', import.meta.url)), family, String(++seed), ...NSL_KDD];
    const peer = JSON.parse(execFileSync(python ?? '', script, { encoding: 'utf8' })) as {
      ms: number;
      accuracy: number;
    };
    return {
      peer,
      ours: await inLab(url, NSL_KDD, (page) =>
        page.evaluate((args) => lab.fitAndPredict(...args), [candidate, seed] as const),
      ),
    };
  });
  const [ours, peer] = (['ours', 'peer'] as const).map((side) => ({
    ms: middle(runs.map((run) => run[side].ms)),
    accuracy: mean(runs, (run) => run[side].accuracy)?.toFixed(4),
  }));
  const speed = Math.round(middle(runs.map((run) => run.ours.rowsPerSecond)) / 1000);
  return `${seconds(ours.ms)} against ${seconds(peer.ms)}, ${(ours.ms / peer.ms).toFixed(2)}×; accuracy ${ours.accuracy} against ${peer.accuracy}; predicts ${speed}k rows/s`;
}

async function besideLayers(url: string): Promise<string> {
  const { backend, trained, predicted, stock } = await inLab(url, [], (page) =>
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

function throughPage(url: string, file: string, kind: DetectorKind, budget: number): Promise<string> {
  return inBrowser(async (page) => {
    await page.goto(url);
    const longest = await longTasks(page);
    const reading = await drop(page, file, '[aria-label="Columns"]');
    await page.getByText('Saved', { exact: true }).waitFor();
    await page.getByLabel('Method').selectOption(kind);
    await page.getByLabel('Seconds at most').fill(String(budget));
    const training = await click(page, 'Train', '[aria-label="Detector"]');
    const raising = await click(page, /^Raise alerts/, '.notices .notice');
    return `read ${seconds(reading)}, train ${seconds(training)}, raise alerts ${seconds(raising)}; peak ${await peak(page)}; longest task ${await longest()} ms`;
  });
}

function throughCommand(file: string, kind: DetectorKind, budget: number): string {
  const model = join(FOLDER, 'model.json');
  const training = timed([CLI, 'train', file, '--detector', kind, '--budget', String(budget), '--out', model]);
  const detecting = timed([CLI, 'detect', model, file, '--out', devNull]);
  const { confusion } = JSON.parse(readFileSync(model, 'utf8')) as { confusion: number[][] };
  return `train ${seconds(training)} (held-back macro-F1 ${figuresOf(confusion).macroF1.toFixed(2)}), detect ${seconds(detecting)}`;
}

export const detectorBenchmarks = (url: string): Record<string, () => Promise<string>> => ({
  ...(python &&
    corpus && {
      'learners, forest': () => besidePython(url, 'forest', { trees: 100, depth: 64 }),
      'learners, boosting': () => besidePython(url, 'leaf-wise', { rounds: 100, leaves: 31 }),
    }),
  'learners, CNN-GRU': () => besideLayers(url),
  ...Object.fromEntries(
    TRIALS.flatMap(([kind, budget, sizes]) =>
      sizes.flatMap((rows): [string, () => Promise<string>][] => [
        [`${kind}, page, ${rows / 1000}k by 60`, async () => throughPage(url, await flowFile(rows), kind, budget)],
        [`${kind}, command, ${rows / 1000}k by 60`, async () => throughCommand(await flowFile(rows), kind, budget)],
      ]),
    ),
  ),
});
