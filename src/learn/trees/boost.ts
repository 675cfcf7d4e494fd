// Gradient boosting. The methods of Friedman, XGBoost, LightGBM and CatBoost are settings of this one loop.
import { findIndexes, gather } from '../../table/columns';
import { countByClass, softmax, type Dataset, type FitContext } from '../data';
import { selectDenseRows } from '../dense/scale';
import { createRandom, createIndexRange, sampleInOrder, type Random } from '../random';
import { binMatrix, chooseBinCount } from './bins';
import { flattenTree, type TreeEnsemble } from './ensemble';
import { selectHistogramRows, toHistogramRows, type HistogramRows } from './histograms';
import { encodeOrderedStatistics } from './ordered-statistics';
import { RowPartition, type TreeNode } from './partition';
import { SAMPLINGS, type Sampling } from './sampling';
import { DEFAULT_TREE_SHAPE, ShallowGrower, type ShallowShape } from './shallow';
import { traverseTrees, sortBinnedRows, type SortedRows } from './traverse';
import type { FlatTree } from './tree';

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

/** The rows that some rounds learn from. */
interface BoostingSample {
  data: HistogramRows;
  y: Uint8Array;
  classWeights: number[];
  /** What the sampling makes each row count for. */
  factors: Float32Array;
  /** The log-odds of each class, row after row. Growing a tree brings them up to date. */
  scores: Float32Array;
}

export function fitBooster(dataset: Dataset, settings: BoostSettings, { seed, isOver }: FitContext): TreeEnsemble {
  const { y, classes, weights: classWeights } = dataset;
  const { roundsPerDraw, draw } = SAMPLINGS[settings.sampling ?? 'none'];
  const random = createRandom(seed);
  const encoded = settings.orderedStatistics ? encodeOrderedStatistics(dataset, random) : undefined;
  const x = encoded?.x ?? dataset.x;
  const data = toHistogramRows(binMatrix(x, chooseBinCount(x.rows)), 1);
  const base = countByClass(y, classes).map((count, label) => Math.log(count * classWeights[label] + 1e-6));
  const scores = new Float32Array(x.rows * classes).map((_, at) => base[at % classes]);
  const all: BoostingSample = { data, y, classWeights, factors: new Float32Array(x.rows), scores };
  const onAllRows = new Booster(all, settings, random);
  let sortedRows: SortedRows | undefined;

  /** The other rows take no part, and are scored afterwards. */
  function boostOnRows(rows: Uint32Array, rounds: number): FlatTree[] {
    const sample = selectSampleRows(all, rows);
    const trees = new Booster(sample, settings, random).boost(rounds);
    sortedRows ??= sortBinnedRows(data, trees, x);
    traverseTrees(scores, trees, 1, sortedRows);
    for (let i = 0; i < rows.length; i++) {
      for (let k = 0; k < classes; k++) scores[rows[i] * classes + k] = sample.scores[i * classes + k];
    }
    return trees;
  }

  const trees: FlatTree[] = [];
  for (let round = 0; round < settings.rounds; round += roundsPerDraw) {
    if (round > 0 && isOver()) break;
    draw(all.factors, random, () => computeErrors(all));
    const rows = findIndexes(x.rows, (row) => all.factors[row] > 0);
    const rounds = Math.min(roundsPerDraw, settings.rounds - round);
    trees.push(...(rows.length < x.rows ? boostOnRows(rows, rounds) : onAllRows.boost(rounds)));
  }
  return { type: 'trees', link: 'softmax', base, width: 1, trees, recode: encoded?.recode };
}

const selectSampleRows = (
  { data, y, classWeights, factors, scores }: BoostingSample,
  rows: Uint32Array,
): BoostingSample => ({
  data: selectHistogramRows(data, rows),
  y: gather(y, rows),
  classWeights,
  factors: gather(factors, rows),
  scores: selectDenseRows({ rows: data.rows, width: classWeights.length, values: scores }, rows).values,
});

/** For each row, the weighted chance that is given to the wrong classes. */
function computeErrors({ y, classWeights, scores }: BoostingSample): Float32Array {
  const classes = classWeights.length;
  const probabilities = softmax(scores.slice(), classes);
  const errors = new Float32Array(y.length);
  for (let row = 0; row < y.length; row++)
    errors[row] = classWeights[y[row]] * (1 - probabilities[row * classes + y[row]]);
  return errors;
}

/** Grows trees on one sample. */
class Booster {
  private readonly classes: number;
  private readonly ridge: number;
  private readonly grower: ShallowGrower;
  private readonly rows: RowPartition;
  private readonly curvatures: Float32Array;

  constructor(
    private readonly sample: BoostingSample,
    private readonly settings: BoostSettings,
    private readonly random: Random,
  ) {
    const { length } = sample.y;
    const shape = { ...DEFAULT_TREE_SHAPE, ...settings };
    this.classes = sample.classWeights.length;
    this.ridge = shape.ridge;
    this.grower = new ShallowGrower(sample.data, shape);
    this.curvatures = new Float32Array(length);
    const weights = settings.firstOrder ? new Float32Array(length) : this.curvatures;
    const targets = { width: 1, slots: new Uint8Array(length), values: new Float32Array(length), weights };
    this.rows = new RowPartition(new Uint32Array(length), targets, new Uint32Array(length + 1));
  }

  boost(rounds: number): FlatTree[] {
    const { classes } = this;
    const trees: FlatTree[] = [];
    for (let round = 0; round < rounds; round++) {
      const probabilities = softmax(this.sample.scores.slice(), classes);
      // Two classes need only one tree a round.
      for (let output = classes === 2 ? 1 : 0; output < classes; output++) {
        this.startTree(probabilities, output);
        const root = this.grower.grow(this.rows, this.drawFeatures());
        trees.push(flattenTree(root, this.sample.data, output, (leaf) => [this.applyLeaf(leaf, output)]));
      }
    }
    return trees;
  }

  /** Lists the rows in order, with the gradient and the curvature of their loss for one class. */
  private startTree(probabilities: Float32Array, output: number): void {
    const { classes, curvatures } = this;
    const { y, classWeights, factors } = this.sample;
    const { list, targets } = this.rows;
    const { values: gradients, weights } = targets;
    const isFirstOrder = this.settings.firstOrder === true;
    for (let row = 0; row < y.length; row++) {
      const weight = classWeights[y[row]] * factors[row];
      const probability = probabilities[row * classes + output];
      list[row] = row;
      gradients[row] = weight * (Number(y[row] === output) - probability);
      curvatures[row] = weight * (probability * (1 - probability) + 1e-7);
      if (isFirstOrder) weights[row] = weight;
    }
  }

  private drawFeatures(): number[] {
    const { length } = this.sample.data.columns;
    return [
      ...sampleInOrder(createIndexRange(length), Math.ceil((this.settings.featureShare ?? 1) * length), this.random),
    ];
  }

  /** Takes a Newton step for the leaf's rows, and gives its size. */
  private applyLeaf(leaf: TreeNode, output: number): number {
    const { classes, curvatures } = this;
    const { scores } = this.sample;
    const rows = this.rows.getRows(leaf);
    const [gradient, weight] = leaf.totals;
    const curvature = this.settings.firstOrder ? rows.reduce((sum, row) => sum + curvatures[row], 0) : weight;
    // With a tree for each class, all move at once, so each takes a shorter step.
    const damping = classes === 2 ? 1 : (classes - 1) / classes;
    const newtonStep = (damping * gradient) / (curvature + this.ridge + 1e-9);
    const step = this.settings.rate * Math.max(-MAX_STEP, Math.min(MAX_STEP, newtonStep));
    for (let i = 0; i < rows.length; i++) scores[rows[i] * classes + output] += step;
    return step;
  }
}
