// AID4I's feature selection: a threshold on Shapley values, then a genetic search among the features that pass.
import { mean, sum } from 'd3';
import {
  groupRowsByClass,
  selectMatrixColumns,
  countByClass,
  getMatrixRow,
  selectMatrixRows,
  pickBestClasses,
  type FitContext,
} from '../../learn/data';
import { evolveSubset } from '../../learn/genetic';
import { buildConfusionMatrix, computeClassifierMetrics } from '../../learn/metrics';
import { createRandom, createIndexRange, sampleInOrder } from '../../learn/random';
import { splitByClass } from '../../learn/split';
import { fitBooster } from '../../learn/trees/boost';
import { predictTrees } from '../../learn/trees/ensemble';
import { fitForest } from '../../learn/trees/forest';
import { computeTreeShapley } from '../../learn/trees/shapley';
import type { TrainingSettings } from '../../model/training';
import { gather } from '../../table/columns';
import { createFitContext, type JobBudget } from '../budget';
import { toDataset, computeSamplingWeights, type TrainingSample } from '../training-sample';

export type ImportanceThreshold = Required<TrainingSettings>['threshold'];

export interface FeatureSelection {
  /** Each feature's share of the mean absolute Shapley value. */
  importance: number[];
  passed: number[];
  evolved: number[];
  wasCut: boolean;
}

const ROWS_PER_CLASS = 30;
const GENETIC_SETTINGS = { population: 10, generations: 4 };
/** Keeping every feature costs a set this much macro-F1, and keeping fewer costs less. */
const FEATURE_COUNT_PENALTY = 0.005;

export function selectFeatures(
  sample: TrainingSample,
  threshold: ImportanceThreshold,
  jobBudget: JobBudget,
): FeatureSelection {
  const run = createFitContext(jobBudget);
  const importance = computeShapleyImportance(sample, run);
  const cutoff = threshold === 'mean' ? 1 / importance.length : threshold;
  const passed = [...importance.keys()].filter(
    (feature) => importance[feature] >= Math.min(cutoff, Math.max(...importance)),
  );

  const { x, y, sizes } = sample;
  const all = createIndexRange(x.rows);
  const counts = countByClass(y, sizes.length);
  const [train, test] = splitByClass(all, y, sizes.length, all, [0.65, 0.35]).map((rows): TrainingSample => {
    const labels = gather(y, rows);
    const shares = countByClass(labels, sizes.length).map((count, label) => count && count / counts[label]);
    return { x: selectMatrixRows(x, rows), y: labels, sizes: sizes.map((size, label) => size * shares[label]) };
  });
  function computeFitness(features: number[]): number {
    const data = toDataset({ ...train, x: selectMatrixColumns(train.x, features) }, 0.5);
    const forest = fitForest(data, { trees: 10, maxDepth: 14, minLeaf: 2 }, { ...run, isOver: () => false });
    const predicted = pickBestClasses(predictTrees(forest, selectMatrixColumns(test.x, features)), sizes.length);
    const { macroF1 } = computeClassifierMetrics(
      buildConfusionMatrix(test.y, predicted, sizes.length, computeSamplingWeights(test)),
    );
    return macroF1 - (FEATURE_COUNT_PENALTY * features.length) / passed.length;
  }
  const evolved = run.isOver()
    ? passed
    : evolveSubset(passed, computeFitness, { ...GENETIC_SETTINGS, isOver: run.isOver }, createRandom(run.seed));
  return { importance, passed, evolved, wasCut: run.wasCut };
}

/** Every attack counts alike, so that what finds a rare one is not lost. */
function computeShapleyImportance(sample: TrainingSample, run: FitContext): number[] {
  const { x, y, sizes } = sample;
  const booster = fitBooster(toDataset(sample, 1), { rounds: 30, rate: 0.2, maxLeaves: 10, featureShare: 0.5 }, run);
  const random = createRandom(run.seed);
  const members = groupRowsByClass(createIndexRange(x.rows), y, sizes.length).map((rows) =>
    sampleInOrder(rows, ROWS_PER_CLASS, random),
  );
  const shares = members.slice(1).map((rows, i) => {
    const values = [...rows, ...members[0]].map((row) => computeTreeShapley(booster, getMatrixRow(x, row), i + 1, 0));
    const means = x.columns.map((_, feature) => mean(values, (row) => Math.abs(row[feature])) ?? 0);
    const total = sum(means);
    return means.map((value) => total && value / total);
  });
  return x.columns.map((_, feature) => mean(shares, (row) => row[feature]) ?? 0);
}
