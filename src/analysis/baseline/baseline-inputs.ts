import type { Classification } from '../../catalog/classification';
import type { Bursts } from '../../model/bursts';
import type { DeviceDirectory } from '../devices/directory';
import type { RecalledMemory } from './recalled-memory';

export interface BaselineInputs {
  bursts: Bursts;
  directory: DeviceDirectory;
  actors: Int32Array;
  classifications: Classification[];
  past?: RecalledMemory;
}
