// The part of the threat model that goes to another thread.
import { clustered } from '../learn/clusters';
import { descend } from '../learn/dense/descent';
import { fitScaler, originsOf, scaled, squashed } from '../learn/dense/scale';
import { forestImportance } from '../learn/trees/forest';
import { runFor, type Allowance } from './budget';
import { datasetOf, type Sample } from './samples';

const LASSO = 0.003;
/** Features that correlate this closely say the same thing. */
const CLOSENESS = 0.9;

/** Keeps the features that L1 leaves a weight and that matter to the forest (Eq. 2, 3), in clusters by importance. */
export function modelThreats(sample: Sample, allowance: Allowance) {
  const [data, run] = [datasetOf(sample, 1), runFor(allowance)];
  const importance = forestImportance(data, { trees: 40, maxDepth: 14, minLeaf: 2 }, run).slice(1);
  const scaler = fitScaler(data.x);
  const { weights } = descend(scaled(scaler, data.x), data, { loss: 'logistic', epochs: 6, lasso: LASSO }, run);
  const weighted = new Set(
    originsOf(scaler).filter((_, i) => weights.values.subarray(i * data.classes, (i + 1) * data.classes).some(Boolean)),
  );

  const highest = data.x.columns.map((_, feature) => Math.max(...importance.map((row) => row[feature])));
  const ranked = [...highest.keys()].sort((a, b) => highest[b] - highest[a]);
  const chosen = ranked.filter(
    (feature, rank) => !rank || (weighted.has(feature) && highest[feature] >= 1 / highest.length),
  );
  return {
    importance,
    wasCut: run.wasCut,
    clusters: clustered(
      chosen,
      data.x.columns.map((column) => column.map(squashed)),
      CLOSENESS,
    ),
  };
}
