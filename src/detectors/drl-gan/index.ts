// Distributional reinforcement learning, with a GAN that fills out the rare classes.
import { computeClassMargins, getMatrixRow, pickBestClasses } from '../../learn/data';
import { encodeFeatures, type RawColumn } from '../../learn/encode';
import { buildConfusionMatrix } from '../../learn/metrics';
import { ATOMS } from '../../learn/networks/returns';
import { estimateShapley } from '../../learn/shapley';
import { SEVERITIES } from '../../model/alerts';
import type { Checkpoint } from '../../model/task';
import { DETECTOR_KINDS } from '../../model/training';
import { gather } from '../../table/columns';
import type { AgentModel } from '../detector';
import { formatFeatureName } from '../inputs/features';
import { excludeRows } from '../inputs/training-set';
import type { Learner } from '../learner';
import type { ThreadPool } from '../thread-pool';
import { drawSample, toPlainSample, computeTypicalRecord } from '../training-sample';
import { listDeservedReactions, REACTIONS } from './rewards';

const MAX_TRAINING_ROWS = 80_000;
const MAX_VALIDATION_ROWS = 6000;
const STEPS_PER_SECOND = 16;
const DEADLINE_SHARE = 0.9;
const CHUNK_ROWS = 8192;
const SHAPLEY_PERMUTATIONS = 16;

async function predictWithAgent(
  { scaler, layers, encodings }: Pick<AgentModel, 'scaler' | 'layers' | 'encodings'>,
  classes: number,
  columns: RawColumn[],
  rows: Uint32Array,
  pool: ThreadPool,
  checkpoint?: Checkpoint,
) {
  const scores = new Float32Array(rows.length * classes);
  const severities = new Uint8Array(rows.length);
  await pool.forEachChunk(rows.length, CHUNK_ROWS, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / rows.length });
    const chosen = await pool.run(
      'runAgent',
      { scaler, layers },
      encodeFeatures(encodings, columns, rows.subarray(from, to)),
      classes,
    );
    scores.set(chosen.scores, from * classes);
    severities.set(
      chosen.reactions.map((reaction) => SEVERITIES.indexOf(REACTIONS[reaction])),
      from,
    );
  });
  return { scores, severities };
}

export const drlGan: Learner<AgentModel> = {
  async train(trainingSet, settings, session) {
    const { pool, seed } = session;
    const { development, folds, heldOut, classes } = trainingSet;
    const { variants } = DETECTOR_KINDS['drl-gan'];
    const variant = variants.find((other) => other === settings.variant) ?? variants[0];
    // Every other record of the last fold, so that each class has some in both parts.
    const validationRows = folds[folds.length - 1].filter((_, i) => i % 2 === 0);
    const train = drawSample(
      trainingSet,
      excludeRows(development, validationRows, trainingSet.y.length),
      MAX_TRAINING_ROWS,
      seed,
      'median',
    );
    const validation = drawSample(trainingSet, validationRows, MAX_VALIDATION_ROWS, seed, train.encodings);
    const deservedReactions = listDeservedReactions(classes);
    const steps = Math.max(100, Math.round(STEPS_PER_SECOND * session.budget));

    await session.beginStage(variant === 'gan' ? 'Training the GAN, and then the agent' : 'Training the agent');
    const { scaler, layers, score, comparisons, ...fitted } = await session.runWithCurves(DEADLINE_SHARE, (jobBudget) =>
      pool.run(
        'trainAgent',
        variant,
        toPlainSample(train),
        toPlainSample(validation),
        deservedReactions,
        steps,
        jobBudget,
      ),
    );
    await session.beginStage('Testing on the records that were held back');
    const agent = { scaler, layers, encodings: train.encodings };
    const { scores, severities } = await predictWithAgent(agent, classes.length, trainingSet.columns, heldOut, pool);
    const truth = gather(trainingSet.y, heldOut);
    const reactions = classes.map((_, label) => ({
      deserved: REACTIONS[deservedReactions[label]],
      chosen: REACTIONS.map(
        (reaction) =>
          severities.filter((severity, i) => truth[i] === label && SEVERITIES[severity] === reaction).length,
      ),
    }));
    const namedComparisons = comparisons.map(({ label, features }) => ({
      label: classes[label],
      features: features.map((item) => ({ ...item, feature: formatFeatureName(trainingSet.features[item.feature]) })),
    }));
    const { curves, backend, samplesPerSecond } = fitted;
    return {
      features: trainingSet.features,
      confusion: buildConfusionMatrix(truth, pickBestClasses(scores, classes.length), classes.length),
      learned: {
        kind: 'drl-gan',
        ...agent,
        typical: computeTypicalRecord(train),
        findings: {
          rows: train.y.length,
          variant,
          validation: score,
          curves,
          backend,
          samplesPerSecond,
          reactions,
          comparisons: namedComparisons,
        },
      },
    };
  },

  formatName: ({ findings }) => `${DETECTOR_KINDS['drl-gan'].name} (${findings.variant})`,

  score: (learned, classes, { columns }, rows, pool, checkpoint) =>
    predictWithAgent(learned, classes, columns, rows, pool, checkpoint),

  async explain(learned, classes, { columns }, row, label, pool) {
    const x = encodeFeatures(learned.encodings, columns, Uint32Array.of(row));
    const shares = await estimateShapley(getMatrixRow(x, 0), learned.typical, SHAPLEY_PERMUTATIONS, async (mixed) => {
      const { scores } = await pool.run('runAgent', learned, { ...x, rows: mixed[0].length, columns: mixed }, classes);
      return computeClassMargins(scores, classes, label);
    });
    const { firstRowDistributions } = await pool.run('runAgent', learned, x, classes);
    const getReturnDistribution = (action: number): number[] => [
      ...firstRowDistributions.subarray(action * ATOMS.length, (action + 1) * ATOMS.length),
    ];
    return {
      shares,
      measure: 'Sampled Shapley values',
      returns: { atoms: ATOMS, chosen: getReturnDistribution(label), normal: getReturnDistribution(0) },
    };
  },
};
