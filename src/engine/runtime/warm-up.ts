// The first analysis compiles the readers, the catalogue's patterns and the model. That can be done before a file comes.
import type { Checkpoint } from '../../model/task';
import { generateSamplePlant } from '../../sample';
import { Case } from '../case';
import { QUERIES } from '../queries';
import { createAnalysisTools, type Grader } from './analysis-tools';

/** A flat matrix, so that the warm-up leaves the matrix's own thread free for the analyst's files. */
export const gradeEvenly: Grader = ({ threats, devices }) => {
  const ones = (): Float32Array => new Float32Array(threats * devices).fill(1);
  return Promise.resolve({ backend: 'wasm', distances: ones(), normalised: ones(), grades: ones(), neutralGrade: 1 });
};

/** Analyses the sample plant, and keeps nothing. */
export async function warmUpEngine(checkpoint: Checkpoint): Promise<void> {
  const open = await Case.open(createAnalysisTools(gradeEvenly));
  const files = generateSamplePlant().map(({ name, text }) => ({ name, blob: new Blob([text]), modified: 0 }));
  await open.add(files, [], checkpoint);
  QUERIES.inbox(open.snapshot, { show: 'open', by: '', limit: 1 });
}
