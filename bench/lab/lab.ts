// The product's learners on a bare page, so that a single fit can be timed beside a peer's.
import { predictAcross } from '../../src/detectors/across';
import { fitAcross } from '../../src/detectors/automl';
import type { Candidate } from '../../src/detectors/automl/families';
import { arranged, studyOf } from '../../src/detectors/inputs/study';
import { draw } from '../../src/detectors/samples';
import { tableOf, telemetryIn } from '../../src/engine/detection/pairs';
import { loadSources } from '../../src/engine/sources';
import { rowsOf, winners } from '../../src/learn/data';
import { sequence } from '../../src/learn/random';
import { unwatched } from '../../src/model/task';
import { onThreads } from '../../src/worker/threads';

/** Fits on the first of the two chosen files, and tests on the second. */
async function fitAndPredict(candidate: Candidate, seed: number) {
  const uploads = [...(document.querySelector('input')?.files ?? [])].map((blob) => ({
    name: blob.name,
    blob,
    modified: 0,
  }));
  const tables = telemetryIn((await loadSources(uploads, [], [], unwatched)).sources).map(tableOf);
  const study = await studyOf(arranged(tables), {}, unwatched);
  const [all, classes] = [sequence(study.y.length), study.classes.length];
  const train = draw(study, all.subarray(0, tables[0].count), Infinity, seed, 'median');
  const test = draw(study, all.subarray(tables[0].count), Infinity, seed, train.encodings);

  // Starting the threads, copying the data to them and binning it are all part of the time.
  return onThreads(async (pool) => {
    const start = performance.now();
    const { model } = await fitAcross(pool, candidate, train, { seed, until: Infinity });
    const ms = performance.now() - start;
    const predict = ({ x }: typeof train) =>
      predictAcross(pool, model, classes, sequence(x.rows), (rows) => rowsOf(x, rows));
    const accuracy =
      winners(await predict(test), classes).filter((label, row) => label === test.y[row]).length / test.y.length;
    const before = performance.now();
    await predict(train);
    return { ms, accuracy, rowsPerSecond: (1000 * train.x.rows) / (performance.now() - before) };
  });
}

const lab = { fitAndPredict, networkSpeeds: async () => (await import('./networks')).networkSpeeds() };
export type Lab = typeof lab;
Object.assign(globalThis, { lab });
