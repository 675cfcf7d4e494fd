import { PAPER_EXAMPLE, samplePlant, type SampleFile } from '../sample';
import detector from '../sample/detector.json?raw';
import { sampleTelemetry } from '../sample/telemetry';

export const SAMPLES: Record<'plant' | 'paper' | 'replay', { name: string; files: () => SampleFile[] }> = {
  plant: {
    name: 'Sample plant (synthetic)',
    files: () => [...samplePlant(), ...sampleTelemetry(), { name: 'sample-detector', text: detector }],
  },
  replay: { name: 'Sample plant, replayed (synthetic)', files: () => samplePlant().slice(1) },
  paper: { name: 'The paper’s example', files: () => PAPER_EXAMPLE },
};
