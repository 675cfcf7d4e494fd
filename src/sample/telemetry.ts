import type { SampleFile } from '.';
import { campaignFlows, exerciseFlows } from './flows';
import { campaignProcess, normalProcess } from './process';

/** The sample plant's telemetry. `npm run sample` trains its detector on the exercise. */
export const sampleTelemetry = (): SampleFile[] => [
  { name: 'sample-exercise.csv', text: exerciseFlows() },
  { name: 'sample-flows.csv', text: campaignFlows() },
];

/** The pasteuriser's historian. The same command trains its twin on the normal day. */
export const sampleProcess = (): SampleFile[] => [
  { name: 'sample-process-normal.csv', text: normalProcess() },
  { name: 'sample-process.csv', text: campaignProcess() },
];
