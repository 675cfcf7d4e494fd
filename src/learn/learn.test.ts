import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createTestDataset, toFeatureMatrix, TEST_RUN } from '../testing/learn';
import { clusterByCorrelation } from './clusters';
import { computeClassWeights, getMatrixRow, undersample } from './data';
import { runGradientDescent } from './dense/descent';
import { applyScaler } from './dense/scale';
import { encodeFeatures, fitEncoding } from './encode';
import { evolveSubset } from './genetic';
import { buildConfusionMatrix, computeClassifierMetrics } from './metrics';
import { loadDenseLearners, predict } from './model';
import { createRandom, createIndexRange } from './random';
import { estimateShapley } from './shapley';
import { splitByClass } from './split';
import { fitAdaBoost } from './trees/adaboost';
import { fitBooster } from './trees/boost';
import { computeEnsembleMargins } from './trees/ensemble';
import { binMatrix, chooseBinCount } from './trees/bins';
import { fitForest, computeForestImportance } from './trees/forest';
import { computeTreeShapley } from './trees/shapley';
import { addLeafValues, sortBinnedRows, traverseTrees } from './trees/traverse';

const closeToAll = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

test('metrics match a worked case', () => {
  const figures = computeClassifierMetrics(
    buildConfusionMatrix(Uint8Array.of(0, 0, 0, 0, 1, 1, 2, 2), Uint8Array.of(0, 0, 0, 1, 1, 0, 2, 1), 4),
  );
  // Accuracy is all hits over all records. The AID4I paper misprints it.
  expect(figures.accuracy).toBe(5 / 8);
  expect(figures.classes[1]).toEqual({ support: 2, precision: 1 / 3, recall: 1 / 2, f1: 0.4 });
  expect(figures.macroF1).toBeCloseTo((0.75 + 0.4 + 2 / 3) / 3);
  expect(figures.macroRecall).toBeCloseTo((0.75 + 0.5 + 0.5) / 3);
});

describe('known answers', () => {
  const steps = createTestDataset([[1], [2], [3], [10], [11], [12]], [0, 0, 0, 1, 1, 0]);

  test('a stump cuts where Gini falls most, half-way between the values', async () => {
    const stump = fitForest(steps, { trees: 1, maxDepth: 1, minLeaf: 0 }, TEST_RUN);
    expect(stump.trees[0].threshold[0]).toBe(6.5);
    expect([...(await predict(stump, toFeatureMatrix([[6.5], [6.6], [-1e30]]), 2))]).toEqual(
      closeToAll([1, 0, 1 / 3, 2 / 3, 1, 0]),
    );
  });

  test('one round of boosting takes a Newton step from the prior', () => {
    const { trees } = fitBooster(steps, { rounds: 1, rate: 1, maxDepth: 1, ridge: 1 }, TEST_RUN);
    // The chance is 1/3, so each side's gradients add up to ∓1 and its curvatures to 2/3.
    expect([...trees[0].values]).toEqual(closeToAll([-0.6, 0.6]));
  });

  test('AdaBoost gives its first stump the log-odds of being right', () => {
    const { trees } = fitAdaBoost(steps, { rounds: 1, rate: 1, maxDepth: 1 }, TEST_RUN);
    expect([...trees[0].values]).toEqual(closeToAll([Math.log(5), 0, 0, Math.log(5)]));
  });

  test('ridge matches the closed form', async () => {
    const data = createTestDataset([[-1], [-1], [1], [1]], [0, 0, 1, 1]);
    const { layers } = (await loadDenseLearners()).fitLeastSquares(data, { noise: 4 }, TEST_RUN);
    // Σxy / (Σx² + λ) is 2 / 8, and the outputs are then scaled by 5.
    expect([...layers[0].weights.values, ...layers[0].bias]).toEqual(closeToAll([-1.25, 1.25, 2.5, 2.5], 3));
  });

  test('an oblivious tree asks one question at each level', () => {
    const random = createRandom(1);
    const rows = Array.from({ length: 400 }, () => [random(), random(), random()]);
    const data = createTestDataset(
      rows,
      rows.map(([a, b, c]) => Number(a > 0.5 ? b > 0.3 : c > 0.7)),
    );
    const [{ feature, threshold }] = fitBooster(
      data,
      { rounds: 1, rate: 1, maxDepth: 2, oblivious: true },
      TEST_RUN,
    ).trees;
    expect([feature[1], threshold[1]]).toEqual([feature[2], threshold[2]]);
    const [free] = fitBooster(data, { rounds: 1, rate: 1, maxDepth: 2 }, TEST_RUN).trees;
    expect(free.feature[1]).not.toBe(free.feature[2]);
  });

  test('the forest and L1 both find the features that matter', () => {
    const random = createRandom(2);
    const rows = Array.from({ length: 900 }, () => [random(), random(), random()].map((value) => 2 * value - 1));
    const data = createTestDataset(
      rows,
      rows.map(([a, b]) => (a > 0.5 ? 1 : 2 * Number(b > 0.5))),
    );
    const [, first, second] = computeForestImportance(data, { trees: 20, maxDepth: 8, minLeaf: 1 }, TEST_RUN);
    expect(first[0]).toBeGreaterThan(0.9);
    expect(second[1]).toBeGreaterThan(0.6);
    expect(second[2]).toBeLessThan(0.1);
    const inputs = applyScaler({ centre: [0, 0, 0], spread: [0.4, 0.4, 0.4], levels: [0, 0, 0] }, data.x);
    const { values } = runGradientDescent(
      inputs,
      data,
      { loss: 'logistic', epochs: 20, lasso: 0.05 },
      TEST_RUN,
    ).weights;
    expect([0, 3, 6].map((at) => values.subarray(at, at + 3).some(Boolean))).toEqual([true, true, false]);
  });
});

describe('Shapley values', () => {
  const factorial = (n) => (n ? n * factorial(n - 1) : 1);
  function computeShapleyByDefinition(features, evaluate) {
    const sets = [...createIndexRange(2 ** features)];
    const countMembers = (set) => set.toString(2).replaceAll('0', '').length;
    return [...createIndexRange(features)].map((feature) =>
      sets
        .filter((set) => !(set & (1 << feature)))
        .reduce(
          (sum, set) =>
            sum +
            ((factorial(countMembers(set)) * factorial(features - countMembers(set) - 1)) / factorial(features)) *
              (evaluate(set | (1 << feature)) - evaluate(set)),
          0,
        ),
    );
  }

  /** A tree's output when only the features in the set are known. */
  function computeExpectation(tree, width, row, set, output, node = 0) {
    const { child, feature, threshold, cover, values } = tree;
    const k = output - tree.output;
    if (child[node] < 0) return k >= 0 && k < width ? values[~child[node] + k] : 0;
    const below = (side) => computeExpectation(tree, width, row, set, output, child[node] + side);
    if (set & (1 << feature[node])) return below(Number(row[feature[node]] > threshold[node]));
    return (cover[child[node]] * below(0) + cover[child[node] + 1] * below(1)) / cover[node];
  }

  test('are exact for trees', () => {
    const table = fc.array(
      fc.tuple(fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 4, maxLength: 4 }), fc.nat(2)),
      { minLength: 30, maxLength: 60 },
    );
    fc.assert(
      fc.property(table, fc.boolean(), (records, isForest) => {
        const data = createTestDataset(
          records.map(([row]) => row),
          records.map(([, label], i) => (i < 3 ? i : label)),
        );
        const model = isForest
          ? fitForest(data, { trees: 3, maxDepth: 9, minLeaf: 0 }, TEST_RUN)
          : fitBooster(data, { rounds: 2, rate: 0.5, maxLeaves: 8 }, TEST_RUN);
        const row = getMatrixRow(data.x, 0);
        const computeMargin = (set) =>
          model.trees.reduce(
            (sum, tree) =>
              sum +
              computeExpectation(tree, model.width, row, set, 2) -
              computeExpectation(tree, model.width, row, set, 0),
            0,
          ) / (isForest ? 3 : 1);
        expect(computeTreeShapley(model, row, 2, 0)).toEqual(
          closeToAll(computeShapleyByDefinition(4, computeMargin), 5),
        );
        // With every feature known, that is also what running the trees gives.
        const outputs = computeEnsembleMargins(model, data.x);
        expect(outputs[2] - outputs[0] - model.base[2] + model.base[0]).toBeCloseTo(computeMargin(15), 4);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  test('are sampled without bias for other models', async () => {
    const model = ([a, b, c]) => a * b * c + 2 * a + Math.max(b, c);
    const row = Float32Array.of(2, 3, 1);
    const baseline = [1, 0, 2];
    const sampled = await estimateShapley(row, baseline, 4000, async (columns) =>
      columns[0].map((_, i) => model(columns.map((values) => values[i]))),
    );
    expect(sampled).toEqual(
      closeToAll(
        computeShapleyByDefinition(3, (set) => model(baseline.map((value, i) => (set & (1 << i) ? row[i] : value)))),
        1,
      ),
    );
  });
});

test('a forest is the same however many threads share it', () => {
  const random = createRandom(3);
  const rows = Array.from({ length: 3000 }, () => [random(), random()]);
  const data = createTestDataset(
    rows,
    rows.map(([a, b]) => Number(a > b)),
  );
  const growPart = (part) => fitForest(data, { trees: 5, maxDepth: 20, minLeaf: 0, part }, TEST_RUN).trees;
  expect([0, 1, 2].flatMap((part) => growPart([part, 3]))).toEqual(growPart());
});

test('rows that go down trees in blocks reach the leaves that each would reach alone', () => {
  const cell = fc.oneof(fc.constant(0), fc.integer({ min: -40, max: 40 }));
  const table = fc.array(fc.tuple(fc.tuple(cell, cell, cell), fc.nat(1)), {
    minLength: 20,
    maxLength: 150,
    size: 'max',
  });
  fc.assert(
    fc.property(table, (records) => {
      const rows = records.map(([row]) => row);
      const data = createTestDataset(
        rows,
        records.map(([, label], i) => (i < 2 ? i : label)),
      );
      const trees = fitBooster(data, { rounds: 4, rate: 0.5, maxLeaves: 6 }, TEST_RUN).trees.map((tree) => ({
        ...tree,
        output: 0,
      }));
      const walk = (row, { child, feature, threshold, values }) => {
        let node = 0;
        while (child[node] >= 0) node = child[node] + Number(row[feature[node]] > threshold[node]);
        return values[~child[node]];
      };
      const alone = closeToAll(rows.map((row) => trees.reduce((sum, tree) => sum + walk(row, tree), 0)));

      const fromValues = new Float32Array(rows.length);
      addLeafValues(fromValues, trees, 1, data.x);
      expect([...fromValues]).toEqual(alone);
      const fromBins = new Float32Array(rows.length);
      traverseTrees(fromBins, trees, 1, sortBinnedRows(binMatrix(data.x, chooseBinCount(rows.length)), trees, data.x));
      expect([...fromBins]).toEqual(alone);
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('imputation and categories are fitted on the training rows alone', () => {
  const y = new Uint8Array(7);
  const train = createIndexRange(5);
  const numbers = { values: Float32Array.of(1, 1, 4, 10, NaN, 1000, NaN) };
  expect(['median', 'mean', 'most frequent'].map((how) => fitEncoding(numbers, train, y, how).fill)).toEqual([4, 4, 1]);
  const texts = { values: Float32Array.of(0, 0, NaN, NaN, 0, 1, 1), texts: ['tcp', 'udp'] };
  const encodings = [numbers, texts].map((column) => fitEncoding(column, train, y, 'most frequent'));
  expect(encodings[1].categories.toSorted()).toEqual(['', 'tcp']);
  expect(
    encodeFeatures(encodings, [numbers, texts], Uint32Array.of(5, 6)).columns.map((values) => [...values]),
  ).toEqual([
    [1000, 1],
    [0, 0],
  ]);
});

test('a split keeps every row once, groups whole, and each class in order', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(2), fc.nat(40)), { minLength: 41, maxLength: 200 }), (records) => {
      const y = Uint8Array.from(records, ([label]) => label);
      const rows = createIndexRange(records.length);
      const groups = Uint32Array.from(records, ([, group]) => group);
      const parts = splitByClass(rows, y, 3, groups, [0.5, 0.3, 0.2]);
      expect(Uint32Array.from(parts.flatMap((part) => [...part])).sort()).toEqual(rows);
      expect(parts.flatMap((part) => [...new Set(part.map((row) => groups[row]))]).length).toBe(new Set(groups).size);
      const [early, late] = splitByClass(rows, y, 3, rows, [0.8, 0.2]);
      for (const row of late) expect(early.some((other) => y[other] === y[row] && other > row)).toBe(false);
    }),
    { seed: 1 },
  );
});

test('thinning spares rare classes, and weights can undo it', () => {
  const y = Uint8Array.from({ length: 1000 }, (_, i) => Number(i % 100 === 0));
  const sample = Uint8Array.from(undersample(createIndexRange(1000), y, 2, 50, createRandom(1)), (row) => y[row]);
  expect([sample.length, sample.filter(Boolean).length]).toEqual([50, 10]);
  expect(computeClassWeights(sample, [990, 10], 0)).toEqual(closeToAll([(0.99 * 50) / 40, (0.01 * 50) / 10]));
  expect(computeClassWeights(sample, [990, 10], 1)).toEqual(closeToAll([25 / 40, 25 / 10]));
});

test('the genetic search finds a planted subset', () => {
  const fitness = (subset) => subset.reduce((sum, item) => sum + (item % 3 ? -1 : 1), 0);
  expect(
    evolveSubset(
      [...createIndexRange(10)],
      fitness,
      { population: 20, generations: 30, isOver: () => false },
      createRandom(1),
    ),
  ).toEqual([0, 3, 6, 9]);
});

test('features that move together share a cluster', () => {
  const { columns } = toFeatureMatrix([
    [1, 5, -2],
    [2, 1, -4],
    [3, 6, -6],
    [4, 2, -8.5],
  ]);
  expect(clusterByCorrelation([0, 1, 2], columns, 0.9)).toEqual([[0, 2], [1]]);
});
