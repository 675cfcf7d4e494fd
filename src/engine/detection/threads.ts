export { callHere, Pool, type Call, type Thread } from '../../detectors/pool';
