export { countUsefulThreads, supplyReadingThreads, type RangeReaderApi } from '../../import/threads/supply';
