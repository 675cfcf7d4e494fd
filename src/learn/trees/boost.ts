// Gradient boosting. The methods of Friedman, XGBoost, LightGBM and CatBoost are settings of this one loop.
import { findIndexes } from '../../table/columns';
import { countByClass, softmax, type Dataset, type FeatureMatrix, type FitContext } from '../data';
import { createRandom, createIndexRange, shuffle, sampleInOrder, type Random } from '../random';
import { binMatrix, chooseBinCount } from './bins';
import { addLeafValues } from './traverse';
import { flattenTree, type TreeEnsemble } from './ensemble';
import type { FlatTree } from './tree';
import { SAMPLINGS, type Sampling } from './sampling';
import { DEFAULT_TREE_SHAPE, ShallowGrower, type ShallowShape } from './shallow';
import { RowPartition } from './splits';

interface BoostSettings extends Partial<ShallowShape> {
  rounds: number;
  rate: number;
  /** Splits by the squared error of the gradients, as Friedman does. Only the leaves then use the curvature. */
  firstOrder?: boolean;
  sampling?: Sampling;
  /** The share of the features that each tree may use. */
  featureShare?: number;
  /** Replaces each category by a statistic of the labels of the rows before it in a random order. */
  orderedStatistics?: boolean;
}

/** A leaf with almost no curvature would otherwise throw its rows far out. */
const MAX_STEP = 4;

export function fitBooster(dataset: Dataset, settings: BoostSettings, { seed, isOver }: FitContext): TreeEnsemble {
  const { y, classes, weights } = dataset;
  const { rounds, rate, firstOrder, featureShare = 1 } = settings;
  const { lasts, draw } = SAMPLINGS[settings.sampling ?? 'none'];
  const random = createRandom(seed);
  const { x, recode } = settings.orderedStatistics
    ? encodeOrderedStatistics(dataset, random)
    : { x: dataset.x, recode: undefined };
  const data = binMatrix(x, chooseBinCount(x.rows));
  const shape = { ...DEFAULT_TREE_SHAPE, ...settings };
  const grower = new ShallowGrower(data, 1, shape);

  const base = countByClass(y, classes).map((count, label) => Math.log(count * weights[label] + 1e-6));
  const scores = new Float32Array(x.rows * classes).map((_, at) => base[at % classes]);
  const [g, h, curvature, factors] = Array.from({ length: 4 }, () => new Float32Array(x.rows));
  const targets = { width: 1, slot: new Uint8Array(x.rows), g, h: firstOrder ? h : curvature };
  const spare = new Uint32Array(x.rows + 1);
  const everyFeature = createIndexRange(x.columns.length);
  // Two classes need one tree a round. More need one each, and a shorter step, since all move at once.
  const [firstOutput, damping] = classes === 2 ? [1, 1] : [0, (classes - 1) / classes];

  function computeProbabilities(sample: Uint32Array): Float32Array {
    const probabilities = new Float32Array(sample.length * classes);
    for (let i = 0, at = 0; i < sample.length; i++) {
      for (let k = sample[i] * classes, end = k + classes; k < end; k++) probabilities[at++] = scores[k];
    }
    return softmax(probabilities, classes);
  }

  function grow(sample: Uint32Array, probabilities: Float32Array, output: number): FlatTree {
    for (let i = 0, at = output; i < sample.length; i++, at += classes) {
      const row = sample[i];
      const weight = (h[row] = weights[y[row]] * factors[row]);
      g[row] = weight * ((y[row] === output ? 1 : 0) - probabilities[at]);
      curvature[row] = weight * (probabilities[at] * (1 - probabilities[at]) + 1e-7);
    }
    const list = sample.slice();
    const features = sampleInOrder(everyFeature, Math.ceil(featureShare * everyFeature.length), random);
    return flattenTree(
      grower.grow(new RowPartition(list, targets, spare), [...features]),
      data,
      output,
      ({ from, to, totals }) => {
        let total = firstOrder ? 0 : totals[1];
        if (firstOrder) for (let i = from; i < to; i++) total += curvature[list[i]];
        const newton = (damping * totals[0]) / (total + shape.ridge + 1e-9);
        const value = rate * Math.max(-MAX_STEP, Math.min(MAX_STEP, newton));
        for (let i = from; i < to; i++) scores[list[i] * classes + output] += value;
        return [value];
      },
    );
  }

  function computeErrors(): Float32Array {
    const probabilities = softmax(scores.slice(), classes);
    return factors.map((_, row) => weights[y[row]] * (1 - probabilities[row * classes + y[row]]));
  }

  const trees: FlatTree[] = [];
  for (let round = 0; round < rounds && !(round && isOver());) {
    draw(factors, random, computeErrors);
    const sample = findIndexes(x.rows, (row) => factors[row] > 0);
    const before = trees.length;
    for (const end = Math.min(rounds, round + lasts); round < end; round++) {
      const probabilities = computeProbabilities(sample);
      for (let output = firstOutput; output < classes; output++) trees.push(grow(sample, probabilities, output));
    }
    addLeafValues(
      scores,
      trees.slice(before),
      1,
      x,
      findIndexes(x.rows, (row) => factors[row] === 0),
    );
  }
  return { type: 'trees', link: 'softmax', base, width: 1, trees, recode };
}

/** A row's statistic never uses its own label, so it cannot leak it. The model keeps the statistics of all rows. */
function encodeOrderedStatistics(
  { x, y }: Dataset,
  random: Random,
): { x: FeatureMatrix; recode: TreeEnsemble['recode'] } {
  const order = shuffle(createIndexRange(x.rows), random);
  const prior = y.reduce((sum, label) => sum + label, 0) / y.length;
  const recode = x.levels.map((): number[] | null => null);
  const columns = x.columns.map((codes, feature) => {
    if (!x.levels[feature]) return codes;
    const [sums, counts] = [prior, 1].map((start) => new Array<number>(x.levels[feature]).fill(start));
    const column = new Float32Array(x.rows);
    for (const row of order) {
      column[row] = sums[codes[row]] / counts[codes[row]]++;
      sums[codes[row]] += y[row];
    }
    recode[feature] = sums.map((sum, code) => sum / counts[code]);
    return column;
  });
  return { x: { ...x, columns }, recode };
}
