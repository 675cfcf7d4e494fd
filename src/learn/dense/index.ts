// All that needs tfjs. It is loaded on demand, so that trees train and run without it.
export { startWasm } from '../../compute/backend';
export { fitNetwork } from '../networks/mlp';
export { fitByDescent, fitLeastSquares } from './linear';
export { predictDense } from './predict';
