// The first analysis compiles the readers, the catalogue's patterns and the model. That can be done before a file comes.
import { RangeReader } from '../../import/threads/range-reader';
import type { Checkpoint } from '../../model/task';
import { formatSampleAlertsCsv, generateSamplePlant, type SampleFile } from '../../sample';
import { generateUnrelatedAlerts } from '../../sample/alerts';
import { listSampleDevices } from '../../sample/plant';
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

async function analyseUnseen(alerts: Blob, inventory: SampleFile, checkpoint: Checkpoint): Promise<Case> {
  const open = await Case.open(createAnalysisTools(gradeEvenly));
  const files = [
    { name: 'alerts.csv', blob: alerts, modified: 0 },
    { name: inventory.name, blob: new Blob([inventory.text]), modified: 0 },
  ];
  await open.add(files, [], checkpoint);
  const { chains } = QUERIES.inbox(open.snapshot, { show: 'open', by: '', limit: 50 });
  if (chains.length) QUERIES.inboxItem(open.snapshot, chains[0].id);
  return open;
}

/** Several small cases, since a file that comes meanwhile has to wait for the stage that is running. */
const LINKING_ROUNDS = 5;
const ALERTS_PER_ROUND = 800;

/** In a small file most alerts are unusual. The sample has too few of those for the linking to get optimised. */
export async function warmUpLinking(inventory: SampleFile, checkpoint: Checkpoint): Promise<Case | undefined> {
  let open: Case | undefined;
  for (let seed = 1; seed <= LINKING_ROUNDS; seed++) {
    await checkpoint({ doing: 'Reading' });
    const alerts = formatSampleAlertsCsv(generateUnrelatedAlerts(listSampleDevices(), ALERTS_PER_ROUND, seed));
    open = await analyseUnseen(new Blob([addUsualColumns(alerts)]), inventory, checkpoint);
  }
  return open;
}

/** Analyses the sample plant, which nobody sees. */
export async function warmUpEngine(checkpoint: Checkpoint): Promise<void> {
  const [alerts, inventory] = generateSamplePlant();
  const blob = new Blob([addUsualColumns(alerts.text)]);
  const open = await analyseUnseen(blob, inventory, checkpoint);
  const reader = new RangeReader();
  keptAlive.push(open, open.snapshot, reader);
  await checkpoint({ doing: 'Reading' });
  await reader.warmUp(blob);
  // Not awaited: every load needs the other threads' warm-ups, and this thread is idle meanwhile.
  warmUpMemory(open, checkpoint)
    .then(async () => keptAlive.push(await warmUpLinking(inventory, checkpoint)))
    .catch(() => undefined);
}
