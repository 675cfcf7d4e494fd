export { runJobInline, ThreadPool, type JobRunner, type PoolThread } from '../../detectors/thread-pool';
