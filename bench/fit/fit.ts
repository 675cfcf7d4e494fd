import type { FeatureSetName, EvidenceWeights } from '../../src/analysis/evidence/features';
import { FEATURE_SETS, type NamedWeights } from '../../src/analysis/evidence/weights';
import { addNeighbours, findUnusualBursts } from '../../src/analysis/link/candidates';
import { buildForest } from '../../src/analysis/link/forest';
import { NetworkRoutes } from '../../src/analysis/link/routes';
import { reweigh, type AnalysedCase, type CaseFamily } from '../cases';
import {
  createBurstLikelihood,
  createChainLikelihood,
  createHopLikelihood,
  createLinkLikelihood,
  type FitExample,
} from './likelihoods';
import { maximise } from './optimise';

/** Real cases are few, and would be lost among the synthetic ones. Simulated ones are many, and so are the variants of plants and sites. */
const IMPORTANCE: Record<CaseFamily, number> = {
  simulated: 0.3,
  plant: 1,
  site: 1,
  daily: 1,
  public: 5,
  field: 5,
};

/** Fits each question from nothing, in turn, on what the answers to the earlier ones give. */
export function fitWeights(cases: AnalysedCase[]): EvidenceWeights {
  const weights = { ...cases[0].analysis.weights };
  const listExamples = (): FitExample[] =>
    cases.map((analysed) => ({
      context: reweigh(analysed, weights),
      // Where a burst holds both, the attack counts.
      labels: new Map(
        analysed.labels.toSorted((a, b) => a.step.length - b.step.length).map((label) => [label.burst, label]),
      ),
      hidden: analysed.hidden,
      importance: IMPORTANCE[analysed.family],
    }));
  weights.burst = maximise(FEATURE_SETS.burst, listExamples().map(createBurstLikelihood), {
    epochs: 40,
    rate: 0.1,
    penalty: 0.002,
  });

  const examples = listExamples();
  weights.link = maximise(FEATURE_SETS.link, examples.map(createLinkLikelihood), {
    epochs: 40,
    rate: 0.15,
    penalty: 0.00015,
  });

  const forests = examples.map(
    ({ context }) =>
      buildForest(context, new NetworkRoutes(context), addNeighbours(context, findUnusualBursts(context))).trees,
  );
  const hops = examples.map((example, i) => createHopLikelihood(example, forests[i]));
  weights.hop = maximise(FEATURE_SETS.hop, hops, { epochs: 150, rate: 0.1, penalty: 0.0007 });
  const chains = examples.map((example, i) => createChainLikelihood(example, forests[i]));
  weights.chain = maximise(FEATURE_SETS.chain, chains, { epochs: 100, rate: 0.1, penalty: 0.001 });
  return weights;
}

export function toNamedWeights(weights: EvidenceWeights): NamedWeights {
  const name = (question: FeatureSetName) =>
    Object.fromEntries(FEATURE_SETS[question].names.map((feature, i) => [feature, weights[question][i]]));
  return { burst: name('burst'), link: name('link'), hop: name('hop'), chain: name('chain') };
}
