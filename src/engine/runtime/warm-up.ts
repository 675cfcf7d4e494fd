// The first analysis compiles the readers, the catalogue's patterns and the model. That can be done before a file comes.
import { RangeReader } from '../../import/threads/range-reader';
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

/** V8 drops compiled code together with the last object of a shape that it was compiled for. */
const keptAlive: unknown[] = [];

/** Most exports have a class and a source port, and the sample has neither. */
function addUsualColumns(csv: string): string {
  const [header, ...rows] = csv.trimEnd().split('\n');
  return [`${header},category,source_port`, ...rows.map((row) => `${row},Policy,49152`)].join('\n');
}

/** The sample's five days then lie before it, and count as its history. */
const MEMORY_AGE_DAYS = 7;

/** Analyses a case again with a memory of its own alerts, since a memory has its own code and gives the rest other shapes. */
export async function warmUpMemory(open: Case, checkpoint: Checkpoint): Promise<void> {
  const { learnCase, writeMemory } = await import('../memory');
  await checkpoint({ doing: 'Reading' });
  const memory = learnCase(open.snapshot);
  const blob = writeMemory({
    ...memory,
    days: memory.days.map((stored) => ({ ...stored, day: stored.day - MEMORY_AGE_DAYS })),
    series: { ...memory.series, firstDay: memory.series.firstDay.map((day) => day - MEMORY_AGE_DAYS) },
  });
  await open.add([{ name: 'memory.json', blob, modified: 0 }], [], checkpoint);
  QUERIES.sensorWarnings(open.snapshot);
}

/** Analyses the sample plant, which nobody sees. */
export async function warmUpEngine(checkpoint: Checkpoint): Promise<void> {
  const [alerts, inventory] = generateSamplePlant();
  const blob = new Blob([addUsualColumns(alerts.text)]);
  const files = [
    { name: alerts.name, blob, modified: 0 },
    { name: inventory.name, blob: new Blob([inventory.text]), modified: 0 },
  ];
  const open = await Case.open(createAnalysisTools(gradeEvenly));
  const reader = new RangeReader();
  keptAlive.push(open, reader);
  await open.add(files, [], checkpoint);
  QUERIES.inbox(open.snapshot, { show: 'open', by: '', limit: 1 });
  await checkpoint({ doing: 'Reading' });
  await reader.warmUp(blob);
  keptAlive.push(open.snapshot);
  // Not awaited: every load needs the other threads' warm-ups, and this thread is idle meanwhile.
  warmUpMemory(open, checkpoint).catch(() => undefined);
}
