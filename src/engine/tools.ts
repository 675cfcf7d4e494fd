import { FITTED_WEIGHTS } from '../analysis/evidence/weights';
import type { Tools } from '../analysis/input';
import type { Grader } from '../analysis/matrix/grader';
import { classifySignatures } from '../catalog/classify';

export type { Grader, Tools };

export const toolsWith = (grade: Grader): Tools => ({ grade, classify: classifySignatures, weights: FITTED_WEIGHTS });
