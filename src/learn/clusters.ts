import { mean } from 'd3';

/** Scaled so that the product of two columns is their correlation. */
function standardise(column: ArrayLike<number>): Float64Array {
  const values = Float64Array.from(column);
  const centre = mean(values) ?? 0;
  const length = Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0)) || 1;
  return values.map((value) => (value - centre) / length);
}

const computeDotProduct = (a: Float64Array, b: Float64Array): number =>
  a.reduce((sum, value, i) => sum + value * b[i], 0);

export const computeCorrelation = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  computeDotProduct(standardise(a), standardise(b));

/** Each feature in turn joins the first cluster whose leader it correlates with this closely, or leads a new one. */
export function clusterByCorrelation(features: number[], columns: Float32Array[], minCorrelation: number): number[][] {
  const clusters: { leader: Float64Array; members: number[] }[] = [];
  for (const feature of features) {
    const column = standardise(columns[feature]);
    const cluster = clusters.find(({ leader }) => Math.abs(computeDotProduct(leader, column)) >= minCorrelation);
    if (cluster) cluster.members.push(feature);
    else clusters.push({ leader: column, members: [feature] });
  }
  return clusters.map(({ members }) => members);
}
