export { readMemory, writeMemory } from '../../memory/file';
export { learnCase } from './learn-case';
