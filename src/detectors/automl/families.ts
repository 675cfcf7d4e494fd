// The fourteen families of AID4I, each as a learner and a grid. A grid starts with its simplest point, which is the first try.
import { cross } from 'd3';
import type { Dataset, FitContext } from '../../learn/data';
import { fitScaler, applyScaler } from '../../learn/dense/scale';
import { loadDenseLearners, type TrainedModel } from '../../learn/model';
import { fitAdaBoost } from '../../learn/trees/adaboost';
import { fitBooster } from '../../learn/trees/boost';
import { fitForest, type ForestSettings } from '../../learn/trees/forest';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';

export type Hyperparameters = Record<string, number>;

interface ModelFamily {
  name: string;
  grid: Record<string, number[]>;
  /** Past this many rows it grows too slow, or too large to store. */
  maxRows?: number;
  /** It goes on until the training rows are right, whatever they weigh, so one balance is enough to try. */
  isInsensitiveToWeights?: boolean;
  /** Several threads can each fit a part of it. */
  isParallelisable?: boolean;
  fit(
    data: Dataset,
    settings: Hyperparameters,
    run: FitContext,
    part?: ForestSettings['part'],
  ): TrainedModel | Promise<TrainedModel>;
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
    isInsensitiveToWeights: true,
    grid: { depth: [10, 24], trees: [100] },
    isParallelisable: true,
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
    isInsensitiveToWeights: true,
    grid: { depth: [3, 5], rounds: [60] },
    fit: (data, { depth, rounds }, run) => fitAdaBoost(data, { rounds, rate: 0.5, maxDepth: depth }, run),
  },
  sgd: {
    name: 'Logistic regression by SGD',
    grid: { penalty: [1e-4, 1e-6] },
    maxRows: 100_000,
    fit: async (data, { penalty }, run) =>
      (await loadDenseLearners()).fitByDescent(data, { loss: 'logistic', epochs: 8, ridge: penalty }, run),
  },
  perceptron: {
    name: 'Perceptron',
    grid: { epochs: [8, 20] },
    maxRows: 100_000,
    fit: async (data, { epochs }, run) =>
      (await loadDenseLearners()).fitByDescent(data, { loss: 'perceptron', epochs }, run),
  },
  ridge: {
    name: 'Ridge',
    grid: { penalty: [100, 1] },
    maxRows: 100_000,
    fit: async (data, { penalty }, run) => (await loadDenseLearners()).fitLeastSquares(data, { noise: penalty }, run),
  },
  network: {
    name: 'Neural network',
    grid: { units: [64, 128], epochs: [12] },
    maxRows: 100_000,
    fit: async (data, { units, epochs }, run) =>
      (await loadDenseLearners()).fitNetwork(data, { hidden: [units, units / 2], epochs }, run),
  },
  svm: {
    name: 'Support vector machine',
    grid: { narrowness: [0.5, 2] },
    maxRows: 30_000,
    fit: async (data, { narrowness }, run) =>
      (await loadDenseLearners()).fitByDescent(
        data,
        { loss: 'hinge', epochs: 10, ridge: 1e-5, kernel: { centres: 200, narrowness } },
        run,
      ),
  },
  process: {
    name: 'Gaussian process',
    grid: { narrowness: [0.5, 2] },
    maxRows: 30_000,
    fit: async (data, { narrowness }, run) =>
      (await loadDenseLearners()).fitLeastSquares(data, { noise: 0.05, kernel: { centres: 300, narrowness } }, run),
  },
  neighbours: {
    name: 'k-nearest neighbours',
    grid: { k: [15, 5] },
    maxRows: 4000,
    fit({ x, y, weights }, { k }) {
      const scaler = fitScaler(x);
      return { type: 'neighbours', scaler, points: applyScaler(scaler, x), labels: y, weights, k };
    },
  },
} satisfies Record<string, ModelFamily>;

export type FamilyId = keyof typeof FAMILIES;
export const FAMILY_IDS = Object.keys(FAMILIES) as FamilyId[];
export const getModelFamily = (id: FamilyId): ModelFamily => FAMILIES[id];

export function parseFamilyIds(names: string[] = FAMILY_IDS): FamilyId[] {
  const unknown = names.find((name) => !Object.hasOwn(FAMILIES, name));
  if (unknown !== undefined)
    throw new InputError(`${quoteText(unknown)} is not one of the families: ${FAMILY_IDS.join(', ')}`);
  return FAMILY_IDS.filter((id) => names.includes(id));
}

export interface ModelCandidate {
  family: FamilyId;
  settings: Hyperparameters;
  /** How far rare classes are weighted up: 1 makes all classes count alike. */
  balance: number;
  /** Its place in its family's grid. */
  complexity: number;
}

const BALANCES = [0.75, 1, 0.5];

export function listGridCandidates(family: FamilyId): ModelCandidate[] {
  const points = Object.entries(getModelFamily(family).grid).reduce<Hyperparameters[]>(
    (partial, [name, values]) => cross(partial, values, (settings, value) => ({ ...settings, [name]: value })),
    [{}],
  );
  return cross(points, getModelFamily(family).isInsensitiveToWeights ? [0.5] : BALANCES, (settings, balance) => ({
    family,
    settings,
    balance,
    complexity: points.indexOf(settings),
  }));
}

/** The quick model that compares imputations and sets of features. */
export const QUICK_CANDIDATE: ModelCandidate = {
  family: 'leaf-wise',
  settings: { leaves: 8, rounds: 40 },
  balance: 0.75,
  complexity: 0,
};
