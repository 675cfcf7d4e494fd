export { supplyReadingThreads, type RangeReaderApi, type ThreadSupply } from '../../import/threads/supply';
