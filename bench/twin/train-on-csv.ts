import { csvParse } from 'd3';
import { createInlinePool } from '../../src/detectors/thread-pool';
import { detectInSources, trainOnSources } from '../../src/engine/detection';
import { findDetectorPair } from '../../src/engine/detection/pairs';
import { loadSources } from '../../src/engine/sources';
import { noCheckpoint } from '../../src/model/task';
import type { TrainingSettings } from '../../src/model/training';

async function load(name: string, content: Blob | string) {
  const { sources } = await loadSources([{ name, blob: new Blob([content]), modified: 0 }], [], [], noCheckpoint);
  return sources[0];
}

/** Trains a twin on a CSV text, in this process. It can then be run on other texts. */
export async function trainTwinOnCsv(normal: string, rules?: TrainingSettings['rules']) {
  const { file } = await trainOnSources(
    [await load('normal', normal)],
    ['normal'],
    { kind: 'twin', budget: 600, seed: 1, rules },
    { pool: createInlinePool(), watch: () => undefined },
  );
  const twin = await load('twin', file);
  return {
    async labelRows(csv: string): Promise<string[]> {
      const detection = await detectInSources([twin, await load('run', csv)], 'twin', 'run', createInlinePool());
      return csvParse([...detection.csv(false)].join('')).map(({ label }) => label);
    },
    async monitor(csv: string) {
      return findDetectorPair([twin, await load('run', csv)], 'twin', 'run')!.applied.monitor!(createInlinePool());
    },
  };
}
