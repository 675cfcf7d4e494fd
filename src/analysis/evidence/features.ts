/** Which way a feature may count. The fit keeps to it, so that every weight reads as an analyst would expect. */
export type FeatureSign = 'for' | 'against' | 'either';

/** Named features, and the place of each in a vector of values. */
export interface FeatureSet<Name extends string = string> {
  names: Name[];
  signs: Record<Name, FeatureSign>;
  at: Record<Name, number>;
}

export type FeatureSetName = 'burst' | 'link' | 'hop' | 'chain';

/** In log-odds, in the order of each set's names. */
export type EvidenceWeights = Record<FeatureSetName, Float64Array>;

/** The parts into which a burst's evidence, and a chain's score, are split to explain them. */
export type BurstEvidencePart = 'kind' | 'matrix' | 'baseline';
export type ChainScorePart = 'steps' | 'breadth' | 'links' | 'stakes';

export function defineFeatures<Name extends string>(signs: Record<Name, FeatureSign>): FeatureSet<Name> {
  const names = Object.keys(signs) as Name[];
  return { names, signs, at: Object.fromEntries(names.map((name, i) => [name, i])) as Record<Name, number> };
}

export const createFeatureVector = ({ names }: FeatureSet): Float64Array => new Float64Array(names.length);

/** For a short vector this is several times quicker than `fill`. */
export function clearFeatures(values: Float64Array): void {
  for (let i = 0; i < values.length; i++) values[i] = 0;
}

/** The weighted sum of the features from `from` to before `to`, in log-odds. */
export function computeWeightedSum(weights: Float64Array, values: Float64Array, from = 0, to = values.length): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += weights[i] * values[i];
  return sum;
}

/** Rises from 0 towards 1, and is a half at a count of 1. A longer capture then changes it less and less. */
export const saturate = (count: number): number => count / (count + 1);

/** `Math.log1p`, without its cost for the many counts that are 0. */
export const logCount = (count: number): number => (count > 0 ? Math.log(1 + count) : 0);

export const toProbability = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export const toLogOdds = (probability: number): number => Math.log(probability / (1 - probability));
