import { predict } from '../learn/model';
import { explainRows } from './automl/explain';
import { select } from './automl/selection';
import { fit, trial } from './automl/trial';
import { modelThreats } from './threat-model';
import { errorsOf, growCorrections } from './twin/predictor';

/** The work that goes to other threads. Each is a function of plain data. */
export const JOBS = { fit, trial, select, predict, explainRows, modelThreats, growCorrections, errorsOf };
export type Jobs = typeof JOBS;
