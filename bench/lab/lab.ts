// The product's learners on a bare page, so that a single fit can be timed beside a peer's.
import { predictInParallel } from '../../src/detectors/predict-in-parallel';
import { fitInParallel } from '../../src/detectors/automl';
import type { ModelCandidate } from '../../src/detectors/automl/families';
import { combineTables, buildTrainingSet } from '../../src/detectors/inputs/training-set';
import { drawSample } from '../../src/detectors/training-sample';
import { toTelemetryTable, listTelemetrySources } from '../../src/engine/detection/pairs';
import { loadSources } from '../../src/engine/sources';
import { selectMatrixRows, pickBestClasses } from '../../src/learn/data';
import { createIndexRange } from '../../src/learn/random';
import { noCheckpoint } from '../../src/model/task';
import { withBrowserThreadPool } from '../../src/worker/threads';

/** Fits on the first of the two chosen files, and tests on the second. */
async function fitAndPredict(candidate: ModelCandidate, seed: number) {
  const uploads = [...(document.querySelector('input')?.files ?? [])].map((blob) => ({
    name: blob.name,
    blob,
    modified: 0,
  }));
  const tables = listTelemetrySources((await loadSources(uploads, [], [], noCheckpoint)).sources).map(toTelemetryTable);
  const trainingSet = await buildTrainingSet(combineTables(tables), {}, noCheckpoint);
  const all = createIndexRange(trainingSet.y.length);
  const classes = trainingSet.classes.length;
  const train = drawSample(trainingSet, all.subarray(0, tables[0].count), Infinity, seed, 'median');
  const test = drawSample(trainingSet, all.subarray(tables[0].count), Infinity, seed, train.encodings);

  // Starting the threads, copying the data to them and binning it are all part of the time.
  return withBrowserThreadPool(async (pool) => {
    const start = performance.now();
    const { model } = await fitInParallel(pool, candidate, train, { seed, until: Infinity });
    const ms = performance.now() - start;
    const predict = ({ x }: typeof train) =>
      predictInParallel(pool, model, classes, createIndexRange(x.rows), (rows) => selectMatrixRows(x, rows));
    const accuracy =
      pickBestClasses(await predict(test), classes).filter((label, row) => label === test.y[row]).length /
      test.y.length;
    const before = performance.now();
    await predict(train);
    return { ms, accuracy, rowsPerSecond: (1000 * train.x.rows) / (performance.now() - before) };
  });
}

const lab = { fitAndPredict, networkSpeeds: async () => (await import('./networks')).measureNetworkSpeeds() };
export type Lab = typeof lab;
Object.assign(globalThis, { lab });
