// AID4I (Sezgin and Boyacı, 2023): imputation, Shapley and genetic selection, then a grid search over fourteen families.
import { range } from 'd3';
import { pickBestClasses } from '../../learn/data';
import { encodeFeatures } from '../../learn/encode';
import { buildConfusionMatrix } from '../../learn/metrics';
import { gather } from '../../table/columns';
import { predictInParallel } from '../predict-in-parallel';
import type { JobBudget } from '../budget';
import type { AutoMlModel } from '../detector';
import type { Learner } from '../learner';
import type { ThreadPool } from '../thread-pool';
import { drawSample, keepFeatures, computeTypicalRecord, type TrainingSample } from '../training-sample';
import { parseFamilyIds, getModelFamily, type ModelCandidate } from './families';
import { scaleRowsToBudget, ModelSearch } from './search';
import { computeShapleySummary } from './shapley-summary';
import type { FittedCandidate } from './trial';

const DEFAULT_THRESHOLD = 0.002;
const FINAL_ROWS = 130_000;
const FINAL_FIT_DEADLINE_SHARE = 0.93;

export const automl: Learner<AutoMlModel> = {
  async train(fullSet, { threshold = DEFAULT_THRESHOLD, families }, session) {
    const { winner, imputation, features, ...search } = await new ModelSearch(fullSet, session).run(
      threshold,
      parseFamilyIds(families),
    );
    const trainingSet = keepFeatures(fullSet, features);
    const classes = trainingSet.classes.length;

    await session.beginStage(`Training the winner: ${winner.name}`);
    const jobBudget = session.createJobBudget(FINAL_FIT_DEADLINE_SHARE);
    const planned = scaleRowsToBudget(FINAL_ROWS, trainingSet, session.budget);
    const affordable =
      ((jobBudget.until - Date.now()) / winner.trainingMs) * winner.rows * Math.min(1, session.pool.size / 2);
    session.recordCutOff({ wasCut: affordable < Math.min(planned, trainingSet.labelled.length) });
    const size = Math.max(winner.rows, Math.floor(Math.min(planned, affordable)));
    // One is tested on the records that were held back. The other has seen them too, and is the one that is kept.
    const [tested, kept] = await Promise.all(
      [trainingSet.development, trainingSet.labelled].map(async (rows) => {
        const sample = drawSample(trainingSet, rows, size, session.seed, imputation);
        const { model } = session.recordCutOff(await fitInParallel(session.pool, winner.candidate, sample, jobBudget));
        return { ...sample, model };
      }),
    );

    await session.beginStage('Testing on the records that were held back');
    const scores = await predictInParallel(session.pool, tested.model, classes, trainingSet.heldOut, (rows) =>
      encodeFeatures(tested.encodings, trainingSet.columns, rows),
    );
    const typical = computeTypicalRecord(kept);
    return {
      features: trainingSet.features,
      confusion: buildConfusionMatrix(
        gather(trainingSet.y, trainingSet.heldOut),
        pickBestClasses(scores, classes),
        classes,
      ),
      learned: {
        kind: 'automl',
        encodings: kept.encodings,
        model: kept.model,
        typical,
        findings: {
          ...search,
          imputation,
          rows: kept.rows.length,
          swarms: await computeShapleySummary(trainingSet, kept, typical, session),
        },
      },
    };
  },

  formatName: ({ findings }) => `${findings.leaderboard[0].name} won, and`,

  score: async ({ model, encodings }, classes, { columns }, rows, pool, checkpoint) => ({
    scores: await predictInParallel(
      pool,
      model,
      classes,
      rows,
      (chunk) => encodeFeatures(encodings, columns, chunk),
      checkpoint,
    ),
  }),

  async explain({ model, encodings, typical }, classes, { columns }, row, label, pool) {
    const x = encodeFeatures(encodings, columns, Uint32Array.of(row));
    const [shares] = await pool.run('explainRows', model, x, Uint8Array.of(label), classes, typical);
    return { shares, measure: model.type === 'trees' ? 'Exact Shapley values' : 'Sampled Shapley values' };
  },
};

/** A forest is shared out among the threads. Each tree has its own seed, so their number changes nothing. */
export async function fitInParallel(
  pool: ThreadPool,
  candidate: ModelCandidate,
  { x, y, sizes }: TrainingSample,
  jobBudget: JobBudget,
): Promise<FittedCandidate> {
  const count = getModelFamily(candidate.family).isParallelisable ? pool.size : 1;
  const parts = await Promise.all(
    range(count).map((part) => pool.run('fitCandidate', candidate, { x, y, sizes }, jobBudget, [part, count])),
  );
  const [{ model }] = parts;
  const trees = parts.flatMap((part) => (part.model.type === 'trees' ? part.model.trees : []));
  return {
    ...parts[0],
    model: model.type === 'trees' ? { ...model, trees } : model,
    wasCut: parts.some(({ wasCut }) => wasCut),
  };
}
