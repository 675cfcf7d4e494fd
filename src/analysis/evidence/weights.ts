import { BURST_FEATURES } from './burst';
import { CHAIN_FEATURES } from './chain';
import type { FeatureSet } from './features';
import fitted from './fitted.json';
import { HOP_FEATURES } from './hop';
import { LINK_FEATURES } from './link';

/** The four questions that the model answers, each as a weighted sum of named features. */
export const FEATURE_SETS = { burst: BURST_FEATURES, link: LINK_FEATURES, hop: HOP_FEATURES, chain: CHAIN_FEATURES };
export type Question = keyof typeof FEATURE_SETS;

/** In log-odds, in the order of each set's names. */
export type Weights = Record<Question, Float64Array>;
export type NamedWeights = Record<Question, Partial<Record<string, number>>>;

export function compileWeights(named: NamedWeights): Weights {
  const compile = (question: Question): Float64Array => {
    const { names }: FeatureSet = FEATURE_SETS[question];
    return Float64Array.from(names, (name) => named[question][name] ?? 0);
  };
  return { burst: compile('burst'), link: compile('link'), hop: compile('hop'), chain: compile('chain') };
}

/** `npm run fit` writes them. */
export const FITTED_WEIGHTS = compileWeights(fitted);
