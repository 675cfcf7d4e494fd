// The matrix needs tfjs. It is loaded on demand, since it is most of the product's size.
import { transfer } from 'comlink';
import { gradeMatrix } from '../../analysis/matrix/gra';
import type { Grader } from '../../analysis/matrix/grader';

export { warmUpGrader } from '../../analysis/matrix/gra';
export { warmUpBackend } from '../../compute/backend';
export { gradeMatrix, type Grader };

/** For a thread behind comlink, which then hands the cells over without copying them. */
export const gradeForTransfer: Grader = async (input) => {
  const result = await gradeMatrix(input);
  return transfer(result, [result.distances.buffer, result.normalised.buffer, result.grades.buffer]);
};
