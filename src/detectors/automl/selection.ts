// AID4I's feature selection: a threshold on Shapley values, then a genetic search among the features that pass.
import { mean, sum } from 'd3';
import { byClass, columnsOf, countsOf, rowAt, rowsOf, winners } from '../../learn/data';
import { evolveSubset } from '../../learn/genetic';
import { confusionOf, figuresOf } from '../../learn/metrics';
import { randomFrom, sequence, some } from '../../learn/random';
import { cut } from '../../learn/split';
import { fitBooster } from '../../learn/trees/boost';
import { predictTrees } from '../../learn/trees/ensemble';
import { fitForest } from '../../learn/trees/forest';
import { treeShapley } from '../../learn/trees/shapley';
import type { TrainingSettings } from '../../model/training';
import { gather } from '../../table/columns';
import { runFor, type Allowance } from '../budget';
import { datasetOf, inflationOf, type Sample } from '../samples';

export type Threshold = Required<TrainingSettings>['threshold'];

export interface Selection {
  /** Each feature's share of the mean absolute Shapley value. */
  importance: number[];
  passed: number[];
  evolved: number[];
  wasCut: boolean;
}

const ROWS_PER_CLASS = 30;
const BREEDING = { population: 10, generations: 4 };
/** What a whole set of features must earn in macro-F1 to be worth keeping. */
const PARSIMONY = 0.005;

export function select(sample: Sample, threshold: Threshold, allowance: Allowance): Selection {
  const run = runFor(allowance);
  const importance = importanceIn(sample, run);
  const bar = threshold === 'mean' ? 1 / importance.length : threshold;
  const passed = [...importance.keys()].filter(
    (feature) => importance[feature] >= Math.min(bar, Math.max(...importance)),
  );

  const { x, y, sizes } = sample;
  const all = sequence(x.rows);
  const counts = countsOf(y, sizes.length);
  const [train, test] = cut(all, y, sizes.length, all, [0.65, 0.35]).map((rows): Sample => {
    const labels = gather(y, rows);
    const shares = countsOf(labels, sizes.length).map((count, label) => count && count / counts[label]);
    return { x: rowsOf(x, rows), y: labels, sizes: sizes.map((size, label) => size * shares[label]) };
  });
  function fitnessOf(features: number[]): number {
    const data = datasetOf({ ...train, x: columnsOf(train.x, features) }, 0.5);
    const forest = fitForest(data, { trees: 10, maxDepth: 14, minLeaf: 2 }, { ...run, isOver: () => false });
    const predicted = winners(predictTrees(forest, columnsOf(test.x, features)), sizes.length);
    const { macroF1 } = figuresOf(confusionOf(test.y, predicted, sizes.length, inflationOf(test)));
    return macroF1 - (PARSIMONY * features.length) / passed.length;
  }
  const evolved = run.isOver()
    ? passed
    : evolveSubset(passed, fitnessOf, { ...BREEDING, isOver: run.isOver }, randomFrom(run.seed));
  return { importance, passed, evolved, wasCut: run.wasCut };
}

/** Every attack counts alike, so that what finds a rare one is not lost. */
function importanceIn(sample: Sample, run: ReturnType<typeof runFor>): number[] {
  const { x, y, sizes } = sample;
  const booster = fitBooster(datasetOf(sample, 1), { rounds: 30, rate: 0.2, maxLeaves: 10, featureShare: 0.5 }, run);
  const random = randomFrom(run.seed);
  const members = byClass(sequence(x.rows), y, sizes.length).map((rows) => some(rows, ROWS_PER_CLASS, random));
  const shares = members.slice(1).map((rows, i) => {
    const values = [...rows, ...members[0]].map((row) => treeShapley(booster, rowAt(x, row), i + 1, 0));
    const means = x.columns.map((_, feature) => mean(values, (row) => Math.abs(row[feature])) ?? 0);
    const total = sum(means);
    return means.map((value) => total && value / total);
  });
  return x.columns.map((_, feature) => mean(shares, (row) => row[feature]) ?? 0);
}
