import type { FeatureSet } from '../../src/analysis/evidence/features';
import { createRandom, createIndexRange, shuffle } from '../../src/learn/random';

/** Adds one case's gradient of the log-likelihood. */
export type Likelihood = (weights: Float64Array, gradient: Float64Array) => void;

interface OptimiserSettings {
  epochs: number;
  rate: number;
  /** The weights' pull towards 0, against the mean case. */
  penalty: number;
}

const MOMENTUM = 0.9;
const VARIANCE_DECAY = 0.99;
const BATCH = 8;
/** What speaks for or against an attack must still decide between two cases that differ in nothing else. */
const LEAST_WEIGHT = 0.15;

/** Adam, on a few cases at a time, with a falling rate. Each weight is kept to its feature's sign. */
export function maximise(
  { names, signs }: FeatureSet,
  cases: Likelihood[],
  { epochs, rate, penalty }: OptimiserSettings,
): Float64Array {
  const [weights, gradient, mean, variance] = Array.from({ length: 4 }, () => new Float64Array(names.length));
  const random = createRandom(1);
  const updates = epochs * Math.ceil(cases.length / BATCH);
  for (let epoch = 0, update = 1; epoch < epochs; epoch++) {
    const order = shuffle(createIndexRange(cases.length), random);
    for (let at = 0; at < order.length; at += BATCH, update++) {
      gradient.fill(0);
      for (const index of order.subarray(at, at + BATCH)) cases[index](weights, gradient);
      names.forEach((name, i) => {
        const slope = gradient[i] / BATCH - (name === 'base' ? 0 : penalty * weights[i]);
        mean[i] += (1 - MOMENTUM) * (slope - mean[i]);
        variance[i] += (1 - VARIANCE_DECAY) * (slope * slope - variance[i]);
        const spread = Math.sqrt(variance[i] / (1 - VARIANCE_DECAY ** update)) + 1e-8;
        weights[i] += (rate * (1 - update / updates) * mean[i]) / spread;
        if (signs[name] === 'for') weights[i] = Math.max(LEAST_WEIGHT, weights[i]);
        if (signs[name] === 'against') weights[i] = Math.min(-LEAST_WEIGHT, weights[i]);
      });
    }
  }
  return weights.map((weight) => Number(weight.toFixed(3)));
}
