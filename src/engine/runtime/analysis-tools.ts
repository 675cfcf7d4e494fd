import { FITTED_WEIGHTS } from '../../analysis/evidence/weights';
import type { AnalysisTools } from '../../analysis/input';
import type { Grader } from '../../analysis/matrix/grader';
import { classifySignatures } from '../../catalog/classify';

export type { Grader, AnalysisTools };

export const createAnalysisTools = (grade: Grader): AnalysisTools => ({
  grade,
  classify: classifySignatures,
  weights: FITTED_WEIGHTS,
});
