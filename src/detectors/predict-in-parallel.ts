import type { FeatureMatrix } from '../learn/data';
import type { TrainedModel } from '../learn/model';
import type { Checkpoint } from '../model/task';
import type { ThreadPool } from './thread-pool';

const MAX_CHUNK_ROWS = 32_768;

/** Predicts in pieces on all of a pool's threads. `encodeRows` encodes a piece only when its turn has come. */
export async function predictInParallel(
  pool: ThreadPool,
  model: TrainedModel,
  classes: number,
  rows: Uint32Array,
  encodeRows: (rows: Uint32Array) => FeatureMatrix,
  checkpoint?: Checkpoint,
): Promise<Float32Array> {
  const scores = new Float32Array(rows.length * classes);
  const size = Math.min(MAX_CHUNK_ROWS, Math.max(4096, Math.ceil(rows.length / pool.size)));
  await pool.forEachChunk(rows.length, size, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / rows.length });
    scores.set(await pool.run('predict', model, encodeRows(rows.subarray(from, to)), classes), from * classes);
  });
  return scores;
}
