import { rowsOf, thinned, winners } from '../../learn/data';
import { confusionOf, type Confusion } from '../../learn/metrics';
import { predict, type Model } from '../../learn/model';
import { randomFrom, sequence } from '../../learn/random';
import type { ForestSettings } from '../../learn/trees/forest';
import { gather } from '../../table/columns';
import { runFor, type Allowance } from '../budget';
import { datasetOf, inflationOf, type Sample } from '../samples';
import { familyOf, type Candidate } from './families';

export interface Fitted {
  model: Model;
  rows: number;
  ms: number;
  wasCut: boolean;
}

export async function fit(
  candidate: Candidate,
  sample: Sample,
  allowance: Allowance,
  part?: ForestSettings['part'],
): Promise<Fitted> {
  const family = familyOf(candidate.family);
  const { x, y, sizes } = sample;
  const rows = thinned(sequence(x.rows), y, sizes.length, family.mostRows ?? Infinity, randomFrom(allowance.seed));
  const kept = rows.length < x.rows ? { x: rowsOf(x, rows), y: gather(y, rows), sizes } : sample;
  const [run, start] = [runFor(allowance), performance.now()];
  const model = await family.fit(datasetOf(kept, candidate.balance), candidate.settings, run, part);
  return { model, rows: rows.length, ms: performance.now() - start, wasCut: run.wasCut };
}

interface Outcome extends Omit<Fitted, 'model'> {
  confusion: Confusion;
  /** To predict one row. */
  microseconds: number;
}

/** Fits on one sample and tests on another. Gives nothing if its time was up before it could start. */
export async function trial(
  candidate: Candidate,
  train: Sample,
  test: Sample,
  allowance: Allowance,
  isNeeded = false,
): Promise<Outcome | undefined> {
  if (Date.now() > allowance.until && !isNeeded) return undefined;
  const { model, ...fitted } = await fit(candidate, train, allowance);
  const [classes, start] = [train.sizes.length, performance.now()];
  const predicted = winners(await predict(model, test.x, classes), classes);
  const microseconds = (1000 * (performance.now() - start)) / test.x.rows;
  return { ...fitted, microseconds, confusion: confusionOf(test.y, predicted, classes, inflationOf(test)) };
}
