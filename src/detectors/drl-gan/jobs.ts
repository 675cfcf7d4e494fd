import { mean, range, sum } from 'd3';
import { groupRowsByClass, softmax, pickBestClasses, type FeatureMatrix } from '../../learn/data';
import type { DenseLayer } from '../../learn/dense/model';
import {
  selectDenseRows,
  fitScaler,
  listSourceFeatures,
  applyScaler,
  type DenseMatrix,
  type Scaler,
} from '../../learn/dense/scale';
import { buildConfusionMatrix, computeClassifierMetrics } from '../../learn/metrics';
import { loadAgentLearners } from '../../learn/model';
import { ATOMS, findBestAction, computeMeanReturns } from '../../learn/networks/returns';
import { createIndexRange, type Random } from '../../learn/random';
import { createFitContext, type JobBudget } from '../budget';
import { recordCurves } from '../curves';
import { computeSamplingWeights, type TrainingSample } from '../training-sample';
import { computeLabelReward, computeReactionReward, REACTIONS } from './rewards';

/** How rare classes are made up for: not at all, by repeating their records, or by generating more. */
type Variant = 'alone' | 'oversampling' | 'gan';

/** A class with fewer records than this, and than half the largest, is filled up to it. */
const OVERSAMPLE_TARGET = 4000;
/** Mean returns differ by up to 2. Scaled by this, their softmax reads as a score. */
const SOFTMAX_SCALE = 3;
const BINS = 16;
const LOWEST = -4;
const BIN_WIDTH = 0.5;
const COMPARED_FEATURES = 4;

function chooseActions(distributions: Float32Array, classes: number): { scores: Float32Array; reactions: Uint8Array } {
  const means = computeMeanReturns(distributions);
  const actions = classes + REACTIONS.length;
  const reactions = new Uint8Array(means.length / actions).map((_, row) =>
    findBestAction(means, row * actions + classes, (row + 1) * actions),
  );
  const scores = new Float32Array(reactions.length * classes).map(
    (_, at) => SOFTMAX_SCALE * means[Math.floor(at / classes) * actions + (at % classes)],
  );
  return { scores: softmax(scores, classes), reactions };
}

export async function runAgent(
  { scaler, layers }: { scaler: Scaler; layers: DenseLayer[] },
  x: FeatureMatrix,
  classes: number,
) {
  const distributions = (await loadAgentLearners()).predictReturnDistributions(layers, applyScaler(scaler, x));
  return { ...chooseActions(distributions, classes), first: distributions.slice(0, classes * ATOMS.length) };
}

const getDenseColumn = ({ rows, width, values }: DenseMatrix, at: number): Float32Array =>
  new Float32Array(rows).map((_, row) => values[row * width + at]);

/** A generated record has one category of each kind, and no value that its class's real records could not reach. */
function constrainGeneratedRows(generated: DenseMatrix, real: DenseMatrix, { levels }: Scaler): void {
  const origins = listSourceFeatures({ levels });
  levels.forEach((count, feature) => {
    const first = origins.indexOf(feature);
    const sorted = getDenseColumn(real, first).sort();
    for (let at = first; at < generated.values.length; at += generated.width) {
      if (!count) generated.values[at] = Math.max(sorted[0], Math.min(sorted[sorted.length - 1], generated.values[at]));
      else generated.values.set(new Float32Array(count).with(findBestAction(generated.values, at, at + count), 1), at);
    }
  });
}

/** Histograms of the numbers that set a class most apart, in standard deviations. */
function compareHistograms(real: DenseMatrix, generated: DenseMatrix, { levels }: Scaler) {
  const computeHistogram = (values: Float32Array): number[] =>
    range(BINS).map(
      (bin) =>
        Math.round(
          (100 *
            values.filter((value) => Math.max(0, Math.min(BINS - 1, Math.floor((value - LOWEST) / BIN_WIDTH))) === bin)
              .length) /
            values.length,
        ) / 100,
    );
  return listSourceFeatures({ levels })
    .flatMap((feature, at) =>
      levels[feature] ? [] : { feature, at, distance: Math.abs(mean(getDenseColumn(real, at)) ?? 0) },
    )
    .sort((a, b) => b.distance - a.distance)
    .slice(0, COMPARED_FEATURES)
    .map(({ feature, at }) => ({
      feature,
      real: computeHistogram(getDenseColumn(real, at)),
      generated: computeHistogram(getDenseColumn(generated, at)),
    }));
}

export async function trainAgent(
  variant: Variant,
  train: TrainingSample,
  validation: TrainingSample,
  deservedReactions: number[],
  steps: number,
  jobBudget: JobBudget,
) {
  const { generateWithGan, fitAgent, predictReturnDistributions, backend } = await loadAgentLearners();
  const run = createFitContext(jobBudget);
  const scaler = fitScaler(train.x);
  const classes = deservedReactions.length;
  const real = applyScaler(scaler, train.x);
  const unseen = applyScaler(scaler, validation.x);
  const members = groupRowsByClass(createIndexRange(real.rows), train.y, classes);
  const fill = Math.min(OVERSAMPLE_TARGET, Math.max(...members.map(({ length }) => length)));
  const rare = range(classes).filter(
    (label) =>
      variant === 'gan' &&
      members[label].length > 1 &&
      members[label].length < Math.min(OVERSAMPLE_TARGET, Math.max(...train.sizes) / 2),
  );

  return recordCurves(jobBudget, (add) => {
    const ganContext = createFitContext({ ...jobBudget, until: (Date.now() + jobBudget.until) / 2 });
    const wanted = rare.map((label) => Math.max(1, fill - members[label].length));
    const generated = rare.length
      ? generateWithGan(
          real,
          rare.map((label) => members[label]),
          wanted,
          Math.ceil(steps / 4),
          ganContext,
          (distance) => add({ 'GAN: the critic’s distance': distance }),
        )
      : [];
    const states: DenseMatrix = {
      width: real.width,
      rows: real.rows + sum(wanted),
      values: new Float32Array((real.rows + sum(wanted)) * real.width),
    };
    const labels = [...train.y];
    states.values.set(real.values);
    const comparisons = rare.map((label, i) => {
      const own = selectDenseRows(real, members[label]);
      constrainGeneratedRows(generated[i], own, scaler);
      states.values.set(generated[i].values, labels.length * real.width);
      for (let row = 0; row < generated[i].rows; row++) labels.push(label);
      return { label, features: compareHistograms(own, generated[i], scaler) };
    });

    const pools = groupRowsByClass(createIndexRange(labels.length), Uint8Array.from(labels), classes);
    const shares = pools.map(({ length }, label) => (!length ? 0 : variant === 'alone' ? train.sizes[label] : 1));
    const total = sum(shares);
    function draw(random: Random): number {
      let left = random() * total;
      const pool = pools[shares.findIndex((share) => (left -= share) < 0)];
      return pool[Math.floor(random() * pool.length)];
    }
    const reward = (state: number, choice: number, action: number): number =>
      choice
        ? computeReactionReward(deservedReactions[labels[state]], action)
        : computeLabelReward(labels[state], action);
    const fitted = fitAgent(
      { states, choices: [classes, REACTIONS.length], draw, reward },
      steps,
      run,
      (layers, loss) => {
        const { scores } = chooseActions(predictReturnDistributions(layers, unseen), classes);
        const { macroF1, macroRecall } = computeClassifierMetrics(
          buildConfusionMatrix(
            validation.y,
            pickBestClasses(scores, classes),
            classes,
            computeSamplingWeights(validation),
          ),
        );
        add({ 'Agent: loss': loss, 'Validation macro-F1': macroF1, 'Validation mean recall': macroRecall });
        return (macroF1 + macroRecall) / 2;
      },
    );
    return { ...fitted, scaler, comparisons, backend, wasCut: run.wasCut || ganContext.wasCut };
  });
}
