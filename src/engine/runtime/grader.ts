// The matrix needs tfjs. It is loaded on demand, since it is most of the product's size.
export { gradeMatrix, warmUpGrader } from '../../analysis/matrix/gra';
export { warmUpBackend } from '../../compute/backend';
export type { Grader } from '../../analysis/matrix/grader';
