export { supplyReadingThreads, type RangeReaderApi } from '../../import/threads/supply';
