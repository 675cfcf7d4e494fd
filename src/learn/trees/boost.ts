// Gradient boosting. The methods of Friedman, XGBoost, LightGBM and CatBoost are settings of this one loop.
import { indexesWhere } from '../../table/columns';
import { countsOf, softmax, type Dataset, type Matrix, type Run } from '../data';
import { randomFrom, sequence, shuffle, some, type Random } from '../random';
import { binned, binsFor } from './bins';
import { addLeaves } from './descend';
import { flattened, type Ensemble } from './ensemble';
import type { Tree } from './tree';
import { SAMPLINGS, type Sampling } from './sampling';
import { DEFAULT_SHAPE, ShallowGrower, type ShallowShape } from './shallow';
import { Rows } from './splits';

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
const LONGEST_STEP = 4;

export function fitBooster(dataset: Dataset, settings: BoostSettings, { seed, isOver }: Run): Ensemble {
  const { y, classes, weights } = dataset;
  const { rounds, rate, firstOrder, featureShare = 1 } = settings;
  const { lasts, draw } = SAMPLINGS[settings.sampling ?? 'none'];
  const random = randomFrom(seed);
  const { x, recode } = settings.orderedStatistics
    ? withStatistics(dataset, random)
    : { x: dataset.x, recode: undefined };
  const data = binned(x, binsFor(x.rows));
  const shape = { ...DEFAULT_SHAPE, ...settings };
  const grower = new ShallowGrower(data, 1, shape);

  const base = countsOf(y, classes).map((count, label) => Math.log(count * weights[label] + 1e-6));
  const scores = new Float32Array(x.rows * classes).map((_, at) => base[at % classes]);
  const [g, h, curvature, factors] = Array.from({ length: 4 }, () => new Float32Array(x.rows));
  const targets = { width: 1, slot: new Uint8Array(x.rows), g, h: firstOrder ? h : curvature };
  const [spare, everyFeature] = [new Uint32Array(x.rows + 1), sequence(x.columns.length)];
  // Two classes need one tree a round. More need one each, and a shorter step, since all move at once.
  const [firstOutput, damping] = classes === 2 ? [1, 1] : [0, (classes - 1) / classes];

  function chancesOf(sample: Uint32Array): Float32Array {
    const chances = new Float32Array(sample.length * classes);
    for (let i = 0, at = 0; i < sample.length; i++) {
      for (let k = sample[i] * classes, end = k + classes; k < end; k++) chances[at++] = scores[k];
    }
    return softmax(chances, classes);
  }

  function grow(sample: Uint32Array, chances: Float32Array, output: number): Tree {
    for (let i = 0, at = output; i < sample.length; i++, at += classes) {
      const row = sample[i];
      const weight = (h[row] = weights[y[row]] * factors[row]);
      g[row] = weight * ((y[row] === output ? 1 : 0) - chances[at]);
      curvature[row] = weight * (chances[at] * (1 - chances[at]) + 1e-7);
    }
    const list = sample.slice();
    const features = some(everyFeature, Math.ceil(featureShare * everyFeature.length), random);
    return flattened(
      grower.grow(new Rows(list, targets, spare), [...features]),
      data,
      output,
      ({ from, to, totals }) => {
        let total = firstOrder ? 0 : totals[1];
        if (firstOrder) for (let i = from; i < to; i++) total += curvature[list[i]];
        const newton = (damping * totals[0]) / (total + shape.ridge + 1e-9);
        const value = rate * Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, newton));
        for (let i = from; i < to; i++) scores[list[i] * classes + output] += value;
        return [value];
      },
    );
  }

  function errors(): Float32Array {
    const chances = softmax(scores.slice(), classes);
    return factors.map((_, row) => weights[y[row]] * (1 - chances[row * classes + y[row]]));
  }

  const trees: Tree[] = [];
  for (let round = 0; round < rounds && !(round && isOver());) {
    draw(factors, random, errors);
    const [sample, before] = [indexesWhere(x.rows, (row) => factors[row] > 0), trees.length];
    for (const end = Math.min(rounds, round + lasts); round < end; round++) {
      const chances = chancesOf(sample);
      for (let output = firstOutput; output < classes; output++) trees.push(grow(sample, chances, output));
    }
    addLeaves(
      scores,
      trees.slice(before),
      1,
      x,
      indexesWhere(x.rows, (row) => factors[row] === 0),
    );
  }
  return { type: 'trees', link: 'softmax', base, width: 1, trees, recode };
}

/** A row's statistic never uses its own label, so it cannot leak it. The model keeps the statistics of all rows. */
function withStatistics({ x, y }: Dataset, random: Random): { x: Matrix; recode: Ensemble['recode'] } {
  const order = shuffle(sequence(x.rows), random);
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
