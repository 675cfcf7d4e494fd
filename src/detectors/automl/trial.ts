import { selectMatrixRows, undersample, pickBestClasses } from '../../learn/data';
import { buildConfusionMatrix, type ConfusionMatrix } from '../../learn/metrics';
import { predict, type TrainedModel } from '../../learn/model';
import { createRandom, createIndexRange } from '../../learn/random';
import type { ForestSettings } from '../../learn/trees/forest';
import { gather } from '../../table/columns';
import { createFitContext, type JobBudget } from '../budget';
import { toDataset, computeSamplingWeights, type TrainingSample } from '../training-sample';
import { getModelFamily, type ModelCandidate } from './families';

export interface FittedCandidate {
  model: TrainedModel;
  rows: number;
  ms: number;
  wasCut: boolean;
}

export async function fitCandidate(
  candidate: ModelCandidate,
  sample: TrainingSample,
  jobBudget: JobBudget,
  part?: ForestSettings['part'],
): Promise<FittedCandidate> {
  const family = getModelFamily(candidate.family);
  const { x, y, sizes } = sample;
  const rows = undersample(
    createIndexRange(x.rows),
    y,
    sizes.length,
    family.maxRows ?? Infinity,
    createRandom(jobBudget.seed),
  );
  const kept = rows.length < x.rows ? { x: selectMatrixRows(x, rows), y: gather(y, rows), sizes } : sample;
  const run = createFitContext(jobBudget);
  const start = performance.now();
  const model = await family.fit(toDataset(kept, candidate.balance), candidate.settings, run, part);
  return { model, rows: rows.length, ms: performance.now() - start, wasCut: run.wasCut };
}

interface TrialResult extends Omit<FittedCandidate, 'model'> {
  confusion: ConfusionMatrix;
  /** To predict one row. */
  microseconds: number;
}

/** Fits on one sample and tests on another. Gives nothing if its time was up before it could start, unless it is required. */
export async function runTrial(
  candidate: ModelCandidate,
  train: TrainingSample,
  test: TrainingSample,
  jobBudget: JobBudget,
  isRequired = false,
): Promise<TrialResult | undefined> {
  if (Date.now() > jobBudget.until && !isRequired) return undefined;
  const { model, ...fitted } = await fitCandidate(candidate, train, jobBudget);
  const classes = train.sizes.length;
  const start = performance.now();
  const predicted = pickBestClasses(await predict(model, test.x, classes), classes);
  const microseconds = (1000 * (performance.now() - start)) / test.x.rows;
  return {
    ...fitted,
    microseconds,
    confusion: buildConfusionMatrix(test.y, predicted, classes, computeSamplingWeights(test)),
  };
}
