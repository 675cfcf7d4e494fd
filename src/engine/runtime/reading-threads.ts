export { supplyReadingThreads, type RangeReaderApi, type ReadingThread } from '../../import/threads/supply';
