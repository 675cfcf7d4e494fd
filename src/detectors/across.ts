import type { Matrix } from '../learn/data';
import type { Model } from '../learn/model';
import type { Checkpoint } from '../model/task';
import type { Pool } from './pool';

const MOST_ROWS = 32_768;

/** Predicts in pieces on all of a pool's threads. `matrixOf` encodes a piece only when its turn has come. */
export async function predictAcross(
  pool: Pool,
  model: Model,
  classes: number,
  rows: Uint32Array,
  matrixOf: (rows: Uint32Array) => Matrix,
  checkpoint?: Checkpoint,
): Promise<Float32Array> {
  const scores = new Float32Array(rows.length * classes);
  const size = Math.min(MOST_ROWS, Math.max(4096, Math.ceil(rows.length / pool.size)));
  await pool.inPieces(rows.length, size, async (from, to) => {
    await checkpoint?.({ doing: 'Scoring records', done: from / rows.length });
    scores.set(await pool.run('predict', model, matrixOf(rows.subarray(from, to)), classes), from * classes);
  });
  return scores;
}
