import { predict } from '../learn/model';
import { explainRows } from './automl/explain';
import { select } from './automl/selection';
import { fit, trial } from './automl/trial';
import { modelThreats } from './threat-model';

/** The work that goes to other threads. Each is a function of plain data. */
export const JOBS = { fit, trial, select, predict, explainRows, modelThreats };
export type Jobs = typeof JOBS;
