// The deep learners. They are loaded on demand, with tfjs.
export { startBackend, startWasm } from '../../compute/backend';
export { predictReturnDistributions, fitAgent } from './agent';
export { generateWithGan } from './gan';
export { fitSequences, runSequences } from './sequences';
