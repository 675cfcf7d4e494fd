import type { Analysis } from '../analysis/analyse';
import { createStep, type Step } from '../analysis/link/step';

/** A burst that a rule covers has a prior of minus infinity, which would make its chain's score meaningless. */
const MIN_PRIOR = -20;

/** A step for a burst that the analysis has put in no chain. */
export function createLoneStep(analysis: Analysis, burst: number): Step {
  const step = createStep(analysis, burst);
  return { ...step, prior: Math.max(step.prior, MIN_PRIOR) };
}
