import { computeClassMargins, getMatrixRow, type FeatureMatrix } from '../../learn/data';
import { predict, type TrainedModel } from '../../learn/model';
import { estimateShapley } from '../../learn/shapley';
import { computeTreeShapley } from '../../learn/trees/shapley';

const SHAPLEY_PERMUTATIONS = 16;

/**
 * For each row, what each feature adds to its label's lead over the normal class. The values are exact for trees.
 * For other models they are sampled, against a typical normal record. It stops early, after one row, at `until`.
 */
export async function explainRows(
  model: TrainedModel,
  x: FeatureMatrix,
  labels: Uint8Array,
  classes: number,
  typical: number[],
  until = Infinity,
): Promise<number[][]> {
  const explained: number[][] = [];
  for (let row = 0; row < x.rows; row++) {
    if (row > 0 && Date.now() > until) break;
    const label = labels[row];
    const predictMargins = async (columns: Float32Array[]): Promise<Float32Array> => {
      const scores = await predict(model, { ...x, rows: columns[0].length, columns }, classes);
      return computeClassMargins(scores, classes, label);
    };
    explained.push(
      model.type === 'trees'
        ? computeTreeShapley(model, getMatrixRow(x, row), label, 0)
        : await estimateShapley(getMatrixRow(x, row), typical, SHAPLEY_PERMUTATIONS, predictMargins),
    );
  }
  return explained;
}
