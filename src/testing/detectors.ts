import { createInlinePool } from '../detectors/thread-pool';
import { detectInCase, trainOnSources } from '../engine/detection';
import { toUploads } from './engine';

/** Trains on the case's named tables, and adds the detector to it as `model`. */
export async function trainDetectorInCase(open, names, settings = {}) {
  const chosen = { kind: 'automl', budget: 6, seed: 1, ...settings };
  const { detector, file } = await trainOnSources(open.snapshot.sources, names, chosen, {
    pool: createInlinePool(),
    watch() {},
  });
  await open.putGeneratedFile(toUploads([{ name: 'model', text: await file.text() }])[0]);
  return detector;
}

export const predictAsCsv = async (open, table, onlyAlerts = false, model = 'model') =>
  [...(await detectInCase(open.snapshot, model, table, createInlinePool())).csv(onlyAlerts)].join('');

export const getCsvColumn = (csv, index) =>
  csv
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(',')[index]);

export const formatCsv = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join('');
