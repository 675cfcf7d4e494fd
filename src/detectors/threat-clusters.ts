// The part of the threat model that goes to another thread.
import { clusterByCorrelation } from '../learn/clusters';
import { runGradientDescent } from '../learn/dense/descent';
import { fitScaler, listSourceFeatures, applyScaler, signedLog1p } from '../learn/dense/scale';
import { computeForestImportance } from '../learn/trees/forest';
import { createFitContext, type JobBudget } from './budget';
import { toDataset, type TrainingSample } from './training-sample';

const LASSO = 0.003;
/** Features that correlate this closely say the same thing. */
const MIN_CORRELATION = 0.9;

/** Keeps the features that L1 leaves a weight and that matter to the forest (Eq. 2, 3), in clusters by importance. */
export function clusterThreatFeatures(sample: TrainingSample, jobBudget: JobBudget) {
  const data = toDataset(sample, 1);
  const run = createFitContext(jobBudget);
  const importance = computeForestImportance(data, { trees: 40, maxDepth: 14, minLeaf: 2 }, run).slice(1);
  const scaler = fitScaler(data.x);
  const { weights } = runGradientDescent(
    applyScaler(scaler, data.x),
    data,
    { loss: 'logistic', epochs: 6, lasso: LASSO },
    run,
  );
  const keptByLasso = new Set(
    listSourceFeatures(scaler).filter((_, i) =>
      weights.values.subarray(i * data.classes, (i + 1) * data.classes).some(Boolean),
    ),
  );

  const topImportance = data.x.columns.map((_, feature) => Math.max(...importance.map((row) => row[feature])));
  const ranked = [...topImportance.keys()].sort((a, b) => topImportance[b] - topImportance[a]);
  const chosen = ranked.filter(
    (feature, rank) => rank === 0 || (keptByLasso.has(feature) && topImportance[feature] >= 1 / topImportance.length),
  );
  return {
    importance,
    wasCut: run.wasCut,
    clusters: clusterByCorrelation(
      chosen,
      data.x.columns.map((column) => column.map(signedLog1p)),
      MIN_CORRELATION,
    ),
  };
}
