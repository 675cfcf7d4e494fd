// The deep learners. They are loaded on demand, with tfjs.
export { startBackend, startWasm } from '../../compute/backend';
export { distributionsOf, fitAgent } from './agent';
export { generate } from './gan';
export { fitSequences, runSequences } from './sequences';
