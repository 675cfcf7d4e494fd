import type { SampleFile } from '.';
import { generateCampaignFlows, generateExerciseFlows } from './flows';
import { generateCampaignProcess, generateNormalProcess } from './process';

/** The sample plant's telemetry. `npm run sample` trains its detector on the exercise. */
export const generateSampleTelemetry = (): SampleFile[] => [
  { name: 'sample-exercise.csv', text: generateExerciseFlows() },
  { name: 'sample-flows.csv', text: generateCampaignFlows() },
];

/** The pasteuriser's historian. The same command trains its twin on the normal day. */
export const generateSampleProcess = (): SampleFile[] => [
  { name: 'sample-process-normal.csv', text: generateNormalProcess() },
  { name: 'sample-process.csv', text: generateCampaignProcess() },
];
