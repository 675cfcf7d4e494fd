// `npm run accuracy [PATTERN]`: how well the detectors do on public data.
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import { csvParse, mean } from 'd3';
import { CLI } from '../e2e/server';
import type { ClassifierDetector } from '../src/detectors/detector';
import { buildConfusionMatrix, computeClassifierMetrics } from '../src/learn/metrics';
import { getCorpusPath } from './telemetry';
import { fitHeater, evaluateHeater } from './twin/heater';
import { evaluateOfferedRules } from './twin/offered-rules';
import { scoreBatadal, scoreSkab } from './twin/public-data';

const SEEDS = (process.env.SEEDS ?? '1,2,3').split(',');
const only = new RegExp(process.argv[2] ?? '');
const folder = mkdtempSync(join(tmpdir(), 'greychain-accuracy-'));
const runGreychain = (...args: string[]) =>
  promisify(execFile)(process.execPath, [CLI, ...args], { maxBuffer: 2 ** 28 });
const readCsvColumn = (path: string, name: string): string[] =>
  csvParse(gunzipSync(readFileSync(path)).toString()).map((row) => row[name]);

async function trainAndPredict(train: string, test: string, options: string[]): Promise<string[]> {
  await runGreychain('train', train, ...options, '--out', join(folder, 'model'));
  return csvParse((await runGreychain('detect', join(folder, 'model'), test)).stdout).map(({ label }) => label);
}

const getTrainAndTestFiles = (name: string): string[] =>
  ['train', 'test'].map((part) => getCorpusPath(`${name}-${part}.csv.gz`));

/** The gas data has no test file. Blocks of 50 rows stay together, and three of every ten are tested. */
function writeGasFiles(): string[] {
  const lines = gunzipSync(readFileSync(getCorpusPath('gas-pipeline-2014.arff.gz')))
    .toString()
    .split(/\r?\n/);
  const header = lines.flatMap((line) => /^@attribute '(\w+)'/.exec(line)?.[1] ?? []).with(-1, 'label');
  const rows = lines.filter((line) => /^\d/.test(line));
  return [false, true].map((isTest) => {
    const path = join(folder, `gas-${isTest}.csv.gz`);
    writeFileSync(
      path,
      gzipSync(
        `${[header, ...rows.filter((_, row) => [2, 5, 8].includes(Math.floor(row / 50) % 10) === isTest)].join('\n')}\n`,
      ),
    );
    return path;
  });
}

/** Trains on the first file, and tests on the second, once for each seed. */
async function scoreOnTestFile([train, test]: string[], ...options: string[]): Promise<string> {
  const truth = readCsvColumn(test, 'label');
  const classes = [...new Set(truth)].sort();
  const toClassIndexes = (labels: string[]) => Uint8Array.from(labels, (label) => classes.indexOf(label));
  const isNormal = (label: string): boolean => /^(?:normal|0)$/i.test(label);
  const lines: string[] = [];
  for (const seed of SEEDS) {
    const predicted = await trainAndPredict(train, test, [...options, '--seed', seed]);
    const figures = computeClassifierMetrics(
      buildConfusionMatrix(toClassIndexes(truth), toClassIndexes(predicted), classes.length),
    );
    const binaryAccuracy = mean(predicted, (label, row) => Number(isNormal(label) === isNormal(truth[row]))) ?? NaN;
    const recalls = figures.classes.map(({ recall }, label) => `${classes[label]} ${recall.toFixed(2)}`);
    const { training, learned } = JSON.parse(readFileSync(join(folder, 'model'), 'utf8')) as ClassifierDetector;
    const validation = 'validation' in learned.findings ? `, validation ${learned.findings.validation.toFixed(3)}` : '';
    lines.push(
      `seed ${seed} (${training.seconds.toFixed(0)} s${training.wasCut ? ', cut short' : ''}${validation}):  macro-F1 ${figures.macroF1.toFixed(3)}, attack or not ${binaryAccuracy.toFixed(3)}; recall: ${recalls.join(', ')}`,
    );
  }
  return lines.join('\n');
}

async function scoreHeater(): Promise<string> {
  const fitted = fitHeater(getCorpusPath('tclab'));
  return JSON.stringify(
    { ...fitted, ...(await evaluateHeater(fitted.heater, Number(process.env.RUNS ?? 100))) },
    undefined,
    1,
  );
}

const CHECKS: Record<string, () => Promise<string>> = {
  'AutoML, Westermo': () => scoreOnTestFile(getTrainAndTestFiles('westermo')),
  'AutoML, NSL-KDD': () => scoreOnTestFile(getTrainAndTestFiles('nsl-kdd')),
  'twin, BATADAL': scoreBatadal,
  'twin, SKAB': scoreSkab,
  'twin, heater': scoreHeater,
  'twin, offered rules': () => evaluateOfferedRules(fitHeater(getCorpusPath('tclab')).heater),
};

const SEQUENCE_AND_BASELINES = {
  ...Object.fromEntries(
    ['cnn-gru', 'lstm', 'cnn'].map((variant) => [variant, ['--detector', 'sequence', '--variant', variant]]),
  ),
  ...Object.fromEntries(['forest', 'svm'].map((family) => [family, ['--family', family, '--budget', '300']])),
};
for (const [name, options] of Object.entries(SEQUENCE_AND_BASELINES)) {
  CHECKS[`sequence, Westermo, ${name}`] = () => scoreOnTestFile(getTrainAndTestFiles('westermo'), ...options);
  CHECKS[`sequence, gas, ${name}`] = () => scoreOnTestFile(writeGasFiles(), ...options);
}
for (const variant of ['alone', 'oversampling', 'gan'])
  CHECKS[`drl-gan, NSL-KDD, ${variant}`] = () =>
    scoreOnTestFile(getTrainAndTestFiles('nsl-kdd'), '--detector', 'drl-gan', '--variant', variant);

try {
  for (const [name, run] of Object.entries(CHECKS)) if (only.test(name)) console.log(`${name}\n${await run()}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
