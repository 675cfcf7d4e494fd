// The fourteen families of AID4I, each as a learner and a grid. A grid starts with its simplest point, which is the first try.
import { cross } from 'd3';
import type { Dataset, Run } from '../../learn/data';
import { fitScaler, scaled } from '../../learn/dense/scale';
import { denseLearners, type Model } from '../../learn/model';
import { fitAdaBoost } from '../../learn/trees/adaboost';
import { fitBooster } from '../../learn/trees/boost';
import { fitForest, type ForestSettings } from '../../learn/trees/forest';
import { InputError } from '../../model/errors';
import { quoted } from '../../model/words';

export type Settings = Record<string, number>;

interface Family {
  name: string;
  grid: Record<string, number[]>;
  /** Past this many rows it grows too slow, or too large to store. */
  mostRows?: number;
  /** It goes on until the training rows are right, whatever they weigh, so one balance is enough to try. */
  outgrowsWeights?: boolean;
  /** Several threads can each fit a part of it. */
  isDivisible?: boolean;
  fit(data: Dataset, settings: Settings, run: Run, part?: ForestSettings['part']): Model | Promise<Model>;
}

const FAMILIES = {
  'leaf-wise': {
    name: 'Leaf-wise boosting (LightGBM’s method)',
    grid: { leaves: [8, 16], rounds: [100] },
    fit: (data, { leaves, rounds }, run) =>
      fitBooster(data, { rounds, rate: 0.1, maxLeaves: leaves, sampling: 'gradient' }, run),
  },
  forest: {
    name: 'Random forest',
    outgrowsWeights: true,
    grid: { depth: [10, 24], trees: [100] },
    isDivisible: true,
    fit: (data, { depth, trees }, run, part) => fitForest(data, { trees, maxDepth: depth, minLeaf: 0, part }, run),
  },
  newton: {
    name: 'Regularised boosting (XGBoost’s method)',
    grid: { depth: [3, 5], rounds: [60] },
    fit: (data, { depth, rounds }, run) =>
      fitBooster(
        data,
        {
          rounds,
          rate: 0.2,
          maxDepth: depth,
          ridge: 2,
          minWeight: 1,
          minGain: 0.1,
          sampling: 'uniform',
          featureShare: 0.5,
        },
        run,
      ),
  },
  tree: {
    name: 'Decision tree',
    grid: { depth: [8, 16], leaf: [10, 2] },
    fit: (data, { depth, leaf }, run) => fitForest(data, { trees: 1, maxDepth: depth, minLeaf: leaf }, run),
  },
  gradient: {
    name: 'Gradient boosting',
    grid: { depth: [3, 4], rounds: [60] },
    fit: (data, { depth, rounds }, run) =>
      fitBooster(data, { rounds, rate: 0.15, maxDepth: depth, minWeight: 2, firstOrder: true }, run),
  },
  oblivious: {
    name: 'Oblivious boosting (CatBoost’s method)',
    grid: { depth: [4, 5], rounds: [60] },
    fit: (data, { depth, rounds }, run) =>
      fitBooster(
        data,
        {
          rounds,
          rate: 0.25,
          maxDepth: depth,
          ridge: 3,
          oblivious: true,
          orderedStatistics: true,
          sampling: 'bayesian',
        },
        run,
      ),
  },
  ada: {
    name: 'AdaBoost',
    outgrowsWeights: true,
    grid: { depth: [3, 5], rounds: [60] },
    fit: (data, { depth, rounds }, run) => fitAdaBoost(data, { rounds, rate: 0.5, maxDepth: depth }, run),
  },
  sgd: {
    name: 'Logistic regression by SGD',
    grid: { penalty: [1e-4, 1e-6] },
    mostRows: 100_000,
    fit: async (data, { penalty }, run) =>
      (await denseLearners()).fitByDescent(data, { loss: 'logistic', epochs: 8, ridge: penalty }, run),
  },
  perceptron: {
    name: 'Perceptron',
    grid: { epochs: [8, 20] },
    mostRows: 100_000,
    fit: async (data, { epochs }, run) =>
      (await denseLearners()).fitByDescent(data, { loss: 'perceptron', epochs }, run),
  },
  ridge: {
    name: 'Ridge',
    grid: { penalty: [100, 1] },
    mostRows: 100_000,
    fit: async (data, { penalty }, run) => (await denseLearners()).fitLeastSquares(data, { noise: penalty }, run),
  },
  network: {
    name: 'Neural network',
    grid: { units: [64, 128], epochs: [12] },
    mostRows: 100_000,
    fit: async (data, { units, epochs }, run) =>
      (await denseLearners()).fitNetwork(data, { hidden: [units, units / 2], epochs }, run),
  },
  svm: {
    name: 'Support vector machine',
    grid: { narrowness: [0.5, 2] },
    mostRows: 30_000,
    fit: async (data, { narrowness }, run) =>
      (await denseLearners()).fitByDescent(
        data,
        { loss: 'hinge', epochs: 10, ridge: 1e-5, kernel: { centres: 200, narrowness } },
        run,
      ),
  },
  process: {
    name: 'Gaussian process',
    grid: { narrowness: [0.5, 2] },
    mostRows: 30_000,
    fit: async (data, { narrowness }, run) =>
      (await denseLearners()).fitLeastSquares(data, { noise: 0.05, kernel: { centres: 300, narrowness } }, run),
  },
  neighbours: {
    name: 'k-nearest neighbours',
    grid: { k: [15, 5] },
    mostRows: 4000,
    fit({ x, y, weights }, { k }) {
      const scaler = fitScaler(x);
      return { type: 'neighbours', scaler, points: scaled(scaler, x), labels: y, weights, k };
    },
  },
} satisfies Record<string, Family>;

export type FamilyId = keyof typeof FAMILIES;
export const FAMILY_IDS = Object.keys(FAMILIES) as FamilyId[];
export const familyOf = (id: FamilyId): Family => FAMILIES[id];

export function familiesCalled(names: string[] = FAMILY_IDS): FamilyId[] {
  const unknown = names.find((name) => !Object.hasOwn(FAMILIES, name));
  if (unknown !== undefined)
    throw new InputError(`${quoted(unknown)} is not one of the families: ${FAMILY_IDS.join(', ')}`);
  return FAMILY_IDS.filter((id) => names.includes(id));
}

export interface Candidate {
  family: FamilyId;
  settings: Settings;
  /** How far rare classes are weighted up: 1 makes all classes count alike. */
  balance: number;
  /** Its place in its family's grid. */
  complexity: number;
}

const BALANCES = [0.75, 1, 0.5];

export function gridOf(family: FamilyId): Candidate[] {
  const points = Object.entries(familyOf(family).grid).reduce<Settings[]>(
    (partial, [name, values]) => cross(partial, values, (settings, value) => ({ ...settings, [name]: value })),
    [{}],
  );
  return cross(points, familyOf(family).outgrowsWeights ? [0.5] : BALANCES, (settings, balance) => ({
    family,
    settings,
    balance,
    complexity: points.indexOf(settings),
  }));
}

/** The quick model that compares imputations and sets of features. */
export const SCOUT: Candidate = {
  family: 'leaf-wise',
  settings: { leaves: 8, rounds: 40 },
  balance: 0.75,
  complexity: 0,
};
