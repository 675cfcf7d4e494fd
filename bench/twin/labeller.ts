import { csvParse } from 'd3';
import { createInlinePool } from '../../src/detectors/thread-pool';
import { detectInSources, trainOnSources } from '../../src/engine/detection';
import { loadSources } from '../../src/engine/sources';
import { noCheckpoint } from '../../src/model/task';
import type { TrainingSettings } from '../../src/model/training';

async function load(name: string, blob: Blob) {
  const { sources } = await loadSources([{ name, blob, modified: 0 }], [], [], noCheckpoint);
  return sources[0];
}

/** Trains a twin on a CSV text, in this process. Gives a function from another text to the label of each of its rows. */
export async function trainLabeller(
  normal: string,
  rules?: TrainingSettings['rules'],
): Promise<(csv: string) => Promise<string[]>> {
  const { file } = await trainOnSources(
    [await load('normal', new Blob([normal]))],
    ['normal'],
    { kind: 'twin', budget: 600, seed: 1, rules },
    { pool: createInlinePool(), watch: () => undefined },
  );
  const twin = await load('twin', file);
  return async (csv) => {
    const detection = await detectInSources(
      [twin, await load('run', new Blob([csv]))],
      'twin',
      'run',
      createInlinePool(),
    );
    return csvParse([...detection.csv(false)].join('')).map(({ label }) => label);
  };
}
