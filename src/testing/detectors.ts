import { poolHere } from '../detectors/pool';
import { detectInCase, trainOn } from '../engine/detection';
import { uploadsOf } from './engine';

/** Trains on the case's named tables, and adds the detector to it as `model`. */
export async function trained(open, names, settings = {}) {
  const chosen = { kind: 'automl', budget: 6, seed: 1, ...settings };
  const { detector, file } = await trainOn(open.picture.sources, names, chosen, { pool: poolHere(), watch() {} });
  await open.put(uploadsOf([{ name: 'model', text: await file.text() }])[0]);
  return detector;
}

export const predictions = async (open, table, onlyAlerts = false, model = 'model') =>
  [...(await detectInCase(open.picture, model, table, poolHere())).csv(onlyAlerts)].join('');

export const column = (csv, index) =>
  csv
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split(',')[index]);

export const csvOf = (rows) =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join('');
