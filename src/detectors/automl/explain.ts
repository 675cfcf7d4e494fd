import { leadsOf, rowAt, type Matrix } from '../../learn/data';
import { predict, type Model } from '../../learn/model';
import { sampledShapley } from '../../learn/shapley';
import { treeShapley } from '../../learn/trees/shapley';

const ORDERS = 16;

/**
 * For each row, what each feature adds to its label's lead over the normal class. The values are exact for trees.
 * For other models they are sampled, against a typical normal record. It stops early, after one row, at `until`.
 */
export async function explainRows(
  model: Model,
  x: Matrix,
  labels: Uint8Array,
  classes: number,
  typical: number[],
  until = Infinity,
): Promise<number[][]> {
  const explained: number[][] = [];
  for (let row = 0; row < x.rows && !(row && Date.now() > until); row++) {
    const label = labels[row];
    const leadOf = async (columns: Float32Array[]): Promise<Float32Array> => {
      const scores = await predict(model, { ...x, rows: columns[0].length, columns }, classes);
      return leadsOf(scores, classes, label);
    };
    explained.push(
      model.type === 'trees'
        ? treeShapley(model, rowAt(x, row), label, 0)
        : await sampledShapley(rowAt(x, row), typical, ORDERS, leadOf),
    );
  }
  return explained;
}
