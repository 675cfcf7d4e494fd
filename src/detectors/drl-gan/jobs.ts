import { cumsum, range, sum } from 'd3';
import { groupRowsByClass, softmax, pickBestClasses, type FeatureMatrix } from '../../learn/data';
import type { DenseLayer } from '../../learn/dense/model';
import { selectDenseRows, fitScaler, applyScaler, type DenseMatrix, type Scaler } from '../../learn/dense/scale';
import { buildConfusionMatrix, computeClassifierMetrics, computeSelectionScore } from '../../learn/metrics';
import { loadAgentLearners } from '../../learn/model';
import { ATOMS, findBestAction, computeMeanReturns } from '../../learn/networks/returns';
import { createIndexRange, type Random } from '../../learn/random';
import { createFitContext, type JobBudget } from '../budget';
import { recordCurves } from '../curves';
import { computeSamplingWeights, type TrainingSample } from '../training-sample';
import { compareHistograms, constrainGeneratedRows } from './generated-rows';
import { computeLabelReward, computeReactionReward, REACTIONS } from './rewards';

/** How rare classes are made up for: not at all, by repeating their records, or by generating more. */
type Variant = 'alone' | 'oversampling' | 'gan';

/** A class with fewer records than this, and than half the largest, is filled up to it. */
const OVERSAMPLE_TARGET = 4000;
/** Mean returns differ by up to 2. Scaled by this, their softmax reads as a score. */
const SOFTMAX_SCALE = 3;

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
  return {
    ...chooseActions(distributions, classes),
    firstRowDistributions: distributions.slice(0, classes * ATOMS.length),
  };
}

/** The classes that the GAN fills up. It needs two records of a class to learn from. */
function listRareClasses(rowsByClass: Uint32Array[], sizes: number[]): number[] {
  const limit = Math.min(OVERSAMPLE_TARGET, Math.max(...sizes) / 2);
  return range(rowsByClass.length).filter(
    (label) => rowsByClass[label].length > 1 && rowsByClass[label].length < limit,
  );
}

function appendGeneratedRows(real: DenseMatrix, y: Uint8Array, generated: { label: number; rows: DenseMatrix }[]) {
  const count = real.rows + sum(generated, ({ rows }) => rows.rows);
  const states = { rows: count, width: real.width, values: new Float32Array(count * real.width) };
  const labels = new Uint8Array(count);
  states.values.set(real.values);
  labels.set(y);
  let next = real.rows;
  for (const { label, rows } of generated) {
    states.values.set(rows.values, next * real.width);
    labels.fill(label, next, next + rows.rows);
    next += rows.rows;
  }
  return { states, labels };
}

/** Draws a class by its share, and then one of its rows. */
function createRowDrawer(labels: Uint8Array, classShares: number[]): (random: Random) => number {
  const rowsByClass = groupRowsByClass(createIndexRange(labels.length), labels, classShares.length);
  const shareEnds = cumsum(classShares, (share, label) => (rowsByClass[label].length ? share : 0));
  return (random) => {
    const point = random() * shareEnds[shareEnds.length - 1];
    const rows = rowsByClass[shareEnds.findIndex((end) => point < end)];
    return rows[Math.floor(random() * rows.length)];
  };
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
  const ganRun = createFitContext({ ...jobBudget, until: (Date.now() + jobBudget.until) / 2 });
  const scaler = fitScaler(train.x);
  const classes = deservedReactions.length;
  const real = applyScaler(scaler, train.x);
  const validationStates = applyScaler(scaler, validation.x);

  function generateRareClasses(onDistance: (distance: number) => void) {
    const rowsByClass = groupRowsByClass(createIndexRange(real.rows), train.y, classes);
    const rare = listRareClasses(rowsByClass, train.sizes);
    if (!rare.length) return [];
    const targetSize = Math.min(OVERSAMPLE_TARGET, Math.max(...rowsByClass.map(({ length }) => length)));
    const rareRows = rare.map((label) => rowsByClass[label]);
    const counts = rareRows.map(({ length }) => Math.max(1, targetSize - length));
    return generateWithGan(real, rareRows, counts, Math.ceil(steps / 4), ganRun, onDistance).map((rows, i) => {
      const realRows = selectDenseRows(real, rareRows[i]);
      constrainGeneratedRows(rows, realRows, scaler);
      return { label: rare[i], rows, features: compareHistograms(realRows, rows, scaler) };
    });
  }

  function validate(layers: DenseLayer[]) {
    const { scores } = chooseActions(predictReturnDistributions(layers, validationStates), classes);
    const predicted = pickBestClasses(scores, classes);
    return computeClassifierMetrics(
      buildConfusionMatrix(validation.y, predicted, classes, computeSamplingWeights(validation)),
    );
  }

  return recordCurves(jobBudget, (addPoints) => {
    const generated =
      variant === 'gan' ? generateRareClasses((distance) => addPoints({ 'GAN: the critic’s distance': distance })) : [];
    const { states, labels } = appendGeneratedRows(real, train.y, generated);
    const environment = {
      states,
      // The label, and then the reaction.
      choices: [classes, REACTIONS.length],
      draw: createRowDrawer(labels, variant === 'alone' ? train.sizes : train.sizes.map(() => 1)),
      reward: (state: number, choice: number, action: number): number =>
        choice === 0
          ? computeLabelReward(labels[state], action)
          : computeReactionReward(deservedReactions[labels[state]], action),
    };
    const fitted = fitAgent(environment, steps, run, (layers, loss) => {
      const metrics = validate(layers);
      addPoints({
        'Agent: loss': loss,
        'Validation macro-F1': metrics.macroF1,
        'Validation mean recall': metrics.macroRecall,
      });
      return computeSelectionScore(metrics);
    });
    const comparisons = generated.map(({ label, features }) => ({ label, features }));
    return { ...fitted, scaler, comparisons, backend, wasCut: run.wasCut || ganRun.wasCut };
  });
}
