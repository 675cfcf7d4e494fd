import { PAPER_EXAMPLE, samplePlant, type SampleFile } from '../sample';
import detector from '../sample/detector.json?raw';
import { sampleTelemetry } from '../sample/telemetry';

export const SAMPLES: Record<'plant' | 'paper', { name: string; files: () => SampleFile[] }> = {
  plant: {
    name: 'Sample plant (synthetic)',
    files: () => [...samplePlant(), ...sampleTelemetry(), { name: 'sample-detector', text: detector }],
  },
  paper: { name: 'The paper’s example', files: () => PAPER_EXAMPLE },
};
