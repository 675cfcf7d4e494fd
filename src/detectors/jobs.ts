import { predict } from '../learn/model';
import { explainRows } from './automl/explain';
import { selectFeatures } from './automl/selection';
import { fitCandidate, runTrial } from './automl/trial';
import { runAgent, trainAgent } from './drl-gan/jobs';
import { runWindows, trainSequences } from './sequence/jobs';
import { clusterThreatFeatures } from './threat-clusters';
import { growCorrections, measureErrors } from './twin/jobs';

/** The work that goes to other threads. Each is a function of plain data. */
export const JOBS = {
  fitCandidate,
  runTrial,
  selectFeatures,
  predict,
  explainRows,
  clusterThreatFeatures,
  growCorrections,
  measureErrors,
  trainSequences,
  runWindows,
  trainAgent,
  runAgent,
};
export type Jobs = typeof JOBS;
