import { PAPER_EXAMPLE, generateSamplePlant, type SampleFile } from '../../sample';
import detector from '../../sample/detector.json?raw';
import { generateSampleProcess, generateSampleTelemetry } from '../../sample/telemetry';
import twin from '../../sample/twin.json?raw';

interface SampleCase {
  name: string;
  files: () => SampleFile[];
  /** A detector that is run as soon as the files are in, and its table. */
  run?: [detector: string, telemetry: string];
}

export const SAMPLES: Record<'plant' | 'paper' | 'replay', SampleCase> = {
  plant: {
    name: 'Sample plant (synthetic)',
    files: () => [
      ...generateSamplePlant(),
      ...generateSampleTelemetry(),
      ...generateSampleProcess(),
      { name: 'sample-detector', text: detector },
      { name: 'sample-twin', text: twin },
    ],
    run: ['sample-twin', 'sample-process.csv'],
  },
  replay: { name: 'Sample plant, replayed (synthetic)', files: () => generateSamplePlant().slice(1) },
  paper: { name: 'The paper’s example', files: () => PAPER_EXAMPLE },
};
