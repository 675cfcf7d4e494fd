import { predict } from '../learn/model';
import { explainRows } from './automl/explain';
import { select } from './automl/selection';
import { fit, trial } from './automl/trial';
import { runAgent, teachAgent } from './drl-gan/jobs';
import { runWindows, teachSequences } from './sequence/jobs';
import { modelThreats } from './threat-clusters';
import { growCorrections, measureErrors } from './twin/jobs';

/** The work that goes to other threads. Each is a function of plain data. */
export const JOBS = {
  fit,
  trial,
  select,
  predict,
  explainRows,
  modelThreats,
  growCorrections,
  measureErrors,
  teachSequences,
  runWindows,
  teachAgent,
  runAgent,
};
export type Jobs = typeof JOBS;
