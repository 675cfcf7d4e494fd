// The GAN's records: making them plausible, and comparing them with real ones.
import { maxIndex, mean } from 'd3';
import { listSourceFeatures, type DenseMatrix, type Scaler } from '../../learn/dense/scale';

/** A histogram runs from 4 standard deviations below the mean to 4 above. */
const HISTOGRAM = { bins: 16, lowest: -4, binWidth: 0.5 };
const COMPARED_FEATURES = 4;

const getDenseColumn = ({ rows, width, values }: DenseMatrix, at: number): Float32Array =>
  new Float32Array(rows).map((_, row) => values[row * width + at]);

/** A generated record has one category of each kind, and no value that its class's real records could not reach. */
export function constrainGeneratedRows({ values, width }: DenseMatrix, real: DenseMatrix, { levels }: Scaler): void {
  const origins = listSourceFeatures({ levels });
  levels.forEach((count, feature) => {
    const first = origins.indexOf(feature);
    const sorted = getDenseColumn(real, first).sort();
    for (let at = first; at < values.length; at += width) {
      if (count > 0) {
        const oneHot = values.subarray(at, at + count);
        const category = maxIndex(oneHot);
        oneHot.fill(0);
        oneHot[category] = 1;
      } else {
        values[at] = Math.max(sorted[0], Math.min(sorted[sorted.length - 1], values[at]));
      }
    }
  });
}

/** The share of the values in each bin, to two decimals. */
function computeHistogram(values: Float32Array): number[] {
  const { bins, lowest, binWidth } = HISTOGRAM;
  const counts = new Array<number>(bins).fill(0);
  for (const value of values) counts[Math.max(0, Math.min(bins - 1, Math.floor((value - lowest) / binWidth)))]++;
  return counts.map((count) => Math.round((100 * count) / values.length) / 100);
}

/** Histograms of the numbers that set a class most apart, in standard deviations. */
export function compareHistograms(real: DenseMatrix, generated: DenseMatrix, { levels }: Scaler) {
  return listSourceFeatures({ levels })
    .flatMap((feature, at) =>
      levels[feature] ? [] : { feature, at, distance: Math.abs(mean(getDenseColumn(real, at)) ?? 0) },
    )
    .sort((a, b) => b.distance - a.distance)
    .slice(0, COMPARED_FEATURES)
    .map(({ feature, at }) => ({
      feature,
      real: computeHistogram(getDenseColumn(real, at)),
      generated: computeHistogram(getDenseColumn(generated, at)),
    }));
}
