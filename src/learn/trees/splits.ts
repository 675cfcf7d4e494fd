// The split criterion that every tree shares. A split gains Σ sum² / (weight + λ) on its two sides, less the same for the
// whole. With a sum for each class that is the fall in Gini impurity; with one sum and even weights, the fall in the
// residual sum of squares; and with gradients and curvatures, Newton's gain.
import type { TreeSplit } from './partition';

export interface SplitPenalty {
  /** λ. */
  ridge: number;
  /** The least weight on either side. */
  minWeight: number;
  minGain: number;
}

/** What subtracting histograms may leave in an empty bin. */
const EPSILON = 1e-9;

function scoreNode(totals: number[], ridge: number): number {
  let squares = 0;
  for (let k = 0; k + 1 < totals.length; k++) squares += totals[k] * totals[k];
  return squares / (totals[totals.length - 1] + ridge);
}

export class SplitScanner {
  /** The sums on the left of the cut that is being tried. */
  private readonly left: Float64Array;

  constructor(
    private readonly width: number,
    private readonly penalty: SplitPenalty,
  ) {
    this.left = new Float64Array(width);
  }

  createEmptySplit(): TreeSplit {
    return { feature: -1, bin: 0, gain: this.penalty.minGain };
  }

  /**
   * Improves `best` by the cuts between bins `low` and `high` of a feature whose bin 0 is number `first` of a histogram.
   * `gainChanges`, if given, receives at each bin by how much the gain of cutting there differs from that of the bin before.
   */
  scan(
    histogram: Float64Array,
    first: number,
    low: number,
    high: number,
    feature: number,
    totals: number[],
    best: TreeSplit,
    gainChanges?: Float64Array,
  ): void {
    const { width, left } = this;
    const { ridge, minWeight } = this.penalty;
    const total = totals[width];
    const unsplitScore = scoreNode(totals, ridge);
    for (let k = 0; k < width; k++) left[k] = 0;
    let weight = 0;
    let previousBin = low;
    let previousGain = 0;
    for (let bin = low, at = (first + low) * (width + 1); bin <= high; bin++, at += width + 1) {
      if (histogram[at + width] < EPSILON) continue;
      const isAllowed = weight >= minWeight && total - weight >= minWeight;
      let leftSquares = 0;
      let rightSquares = 0;
      for (let k = 0; k < width; k++) {
        const sum = left[k];
        leftSquares += sum * sum;
        rightSquares += (totals[k] - sum) * (totals[k] - sum);
        left[k] = sum + histogram[at + k];
      }
      const gain = isAllowed
        ? leftSquares / (weight + ridge) + rightSquares / (total - weight + ridge) - unsplitScore
        : 0;
      if (gain > best.gain) {
        best.gain = gain;
        best.feature = feature;
        // Half-way across the empty bins between the two sides.
        best.bin = (previousBin + bin - 1) >> 1;
      }
      if (gainChanges) gainChanges[first + previousBin] += gain - previousGain;
      weight += histogram[at + width];
      previousBin = bin;
      previousGain = gain;
    }
    if (gainChanges) gainChanges[first + previousBin] -= previousGain;
  }
}
