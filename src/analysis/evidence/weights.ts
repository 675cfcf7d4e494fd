import { BURST_FEATURES } from './burst';
import { CHAIN_FEATURES } from './chain';
import type { EvidenceWeights, FeatureSet, FeatureSetName } from './features';
import fitted from './fitted.json';
import { HOP_FEATURES } from './hop';
import { LINK_FEATURES } from './link';

/** The four questions that the model answers, each as a weighted sum of named features. */
export const FEATURE_SETS = { burst: BURST_FEATURES, link: LINK_FEATURES, hop: HOP_FEATURES, chain: CHAIN_FEATURES };

export type NamedWeights = Record<FeatureSetName, Partial<Record<string, number>>>;

export function compileWeights(named: NamedWeights): EvidenceWeights {
  const compile = (setName: FeatureSetName): Float64Array => {
    const { names }: FeatureSet = FEATURE_SETS[setName];
    return Float64Array.from(names, (name) => named[setName][name] ?? 0);
  };
  return { burst: compile('burst'), link: compile('link'), hop: compile('hop'), chain: compile('chain') };
}

/** `npm run fit` writes them. */
export const FITTED_WEIGHTS = compileWeights(fitted);
