import { mean, range } from 'd3';
import { selectMatrixRows, undersample, type FeatureMatrix } from '../../learn/data';
import type { TrainedModel } from '../../learn/model';
import { createRandom, createIndexRange, shuffle } from '../../learn/random';
import type { FeatureEffects } from '../detector';
import { formatFeatureName } from '../inputs/features';
import type { TrainingSet } from '../inputs/training-set';
import type { TrainingSample } from '../training-sample';
import type { TrainingSession } from '../training-session';

const SUMMARY_ROWS = 120;
const SUMMARY_FEATURES = 12;
const SUMMARY_DEADLINE_SHARE = 0.97;

/** The Shapley summary: for the features that matter most, their effect on some attacks and some normal records. */
export async function computeShapleySummary(
  trainingSet: TrainingSet,
  { x, y, model }: TrainingSample & { model: TrainedModel },
  typical: number[],
  session: TrainingSession,
): Promise<FeatureEffects[]> {
  await session.beginStage('Explaining the detector');
  const { pool, seed } = session;
  const classes = trainingSet.classes.length;
  const random = createRandom(seed);
  const rows = shuffle(
    undersample(createIndexRange(x.rows), y, classes, Math.max(classes, countAffordableRows(model)), random).slice(),
    random,
  );
  const { until } = session.createJobBudget(SUMMARY_DEADLINE_SHARE);
  const parts = await Promise.all(
    range(pool.size).map(async (part) => {
      const partRows = rows.filter((_, i) => i % pool.size === part);
      // A normal record is explained against one attack or another.
      const labels = Uint8Array.from(partRows, (row) => y[row] || 1 + (row % (classes - 1)));
      const shares = await pool.run(
        'explainRows',
        model,
        selectMatrixRows(x, partRows),
        labels,
        classes,
        typical,
        until,
      );
      return shares.map((values, i) => ({ row: partRows[i], values }));
    }),
  );
  const explained = parts.flat().sort((a, b) => a.row - b.row);
  const round = (value: number): number => Number(value.toPrecision(3));
  return trainingSet.features
    .map((feature, i) => ({
      feature: formatFeatureName(feature),
      importance: mean(explained, ({ values }) => Math.abs(values[i])) ?? 0,
      effects: explained.map(({ values }) => round(values[i])),
      ranks: x.levels[i] > 0 ? [] : explained.map(({ row }) => round(computePercentileRank(x, i, row, explained))),
    }))
    .sort((a, b) => b.importance - a.importance)
    .slice(0, SUMMARY_FEATURES);
}

const computePercentileRank = (
  { columns }: FeatureMatrix,
  feature: number,
  row: number,
  others: { row: number }[],
): number => mean(others, (other) => (1 + Math.sign(columns[feature][row] - columns[feature][other.row])) / 2) ?? 0;

/** Explaining a row visits every node of every tree. */
function countAffordableRows(model: TrainedModel): number {
  const nodes = model.type === 'trees' ? model.trees.reduce((sum, { child }) => sum + child.length, 0) : 50_000;
  return Math.max(24, Math.min(SUMMARY_ROWS, Math.floor(3e6 / nodes)));
}
