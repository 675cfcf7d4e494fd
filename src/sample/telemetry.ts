import type { SampleFile } from '.';
import { campaignFlows, exerciseFlows } from './flows';

/** The sample plant's telemetry. `npm run sample` trains its detector on the exercise. */
export const sampleTelemetry = (): SampleFile[] => [
  { name: 'sample-exercise.csv', text: exerciseFlows() },
  { name: 'sample-flows.csv', text: campaignFlows() },
];
