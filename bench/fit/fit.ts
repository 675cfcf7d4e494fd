import type { FeatureSetName, EvidenceWeights } from '../../src/analysis/evidence/features';
import { LINK_FEATURES } from '../../src/analysis/evidence/link';
import { FEATURE_SETS, type NamedWeights } from '../../src/analysis/evidence/weights';
import { addNeighbours, findUnusualBursts } from '../../src/analysis/link/candidates';
import { buildForest, type StepTree } from '../../src/analysis/link/forest';
import { getRoutes } from '../../src/analysis/link/routes';
import { reweigh, type AnalysedCase, type CaseFamily } from '../cases';
import {
  createBurstLikelihood,
  createChainLikelihood,
  createHopLikelihood,
  createLinkLikelihood,
  type FitExample,
} from './likelihoods';
import { maximise } from './optimise';

/** Real cases are few, and would be lost among the synthetic ones. */
const IMPORTANCE: Partial<Record<CaseFamily, number>> = { public: 5, field: 5 };

/** How many replays of each case a question learns from, and how much each of the many simulated cases counts. */
interface Mixture {
  replays: number;
  simulated: number;
  /** How much a case counts once more, with its signatures unreadable. */
  unreadable?: number;
}

const USUAL: Mixture = { replays: 3, simulated: 0.3 };
/** Links that are fitted on unreadable signatures too are worse on the readable ones. */
const FOR_CHAINS: Mixture = { ...USUAL, unreadable: 0.5 };
/** A case has few hops, so they need more replays. The simulator's attackers wander more than others do. */
export const FOR_HOPS: Mixture = { replays: 6, simulated: 0.15 };

/** To lose all that follows an unseen hop is so many times worse than to join a stray alert by one. */
const MISSED_HOP_COST = 2;

/** A case and its replays together count as no more than so many cases. */
const MAX_REPLAYED_IMPORTANCE = 3;

export interface FitCase {
  /** The case itself, and then its replays. */
  versions: AnalysedCase[];
  /** The case with no signature recognised, as if from a vendor or in a language that the catalogue lacks. */
  unreadable?: AnalysedCase;
}

function listExamples(cases: FitCase[], weights: EvidenceWeights, mixture: Mixture): FitExample[] {
  return cases.flatMap(({ versions, unreadable }) => {
    const used = versions.slice(0, 1 + mixture.replays);
    const { family } = versions[0];
    const importance = family === 'simulated' ? mixture.simulated : (IMPORTANCE[family] ?? 1);
    const shares = new Map(used.map((analysed) => [analysed, Math.min(1, MAX_REPLAYED_IMPORTANCE / used.length)]));
    if (unreadable && mixture.unreadable) shares.set(unreadable, mixture.unreadable);
    return Array.from(shares, ([analysed, share]) => ({
      context: reweigh(analysed, weights),
      // Where a burst holds both, the attack counts.
      labels: new Map(
        analysed.labels.toSorted((a, b) => a.step.length - b.step.length).map((label) => [label.burst, label]),
      ),
      hidden: analysed.hidden,
      importance: importance * share,
    }));
  });
}

/** Fits each question from nothing, in turn, on what the answers to the earlier ones give. */
export function fitWeights(cases: FitCase[]): EvidenceWeights {
  const weights = { ...cases[0].versions[0].analysis.weights };
  const bursts = listExamples(cases, weights, USUAL).map(createBurstLikelihood);
  weights.burst = maximise(FEATURE_SETS.burst, bursts, { epochs: 40, rate: 0.1, penalty: 0.002 });
  const links = listExamples(cases, weights, USUAL).map(createLinkLikelihood);
  weights.link = maximise(FEATURE_SETS.link, links, { epochs: 60, rate: 0.15, penalty: 0.00015 });

  const findTrees = ({ context }: FitExample): StepTree[] =>
    buildForest(context, getRoutes(context), addNeighbours(context, findUnusualBursts(context))).trees;
  const hops = listExamples(cases, weights, FOR_HOPS).map((example) =>
    createHopLikelihood(example, findTrees(example)),
  );
  weights.hop = maximise(FEATURE_SETS.hop, hops, { epochs: 100, rate: 0.1, penalty: 0.001 });
  const chains = listExamples(cases, weights, FOR_CHAINS).map((example) =>
    createChainLikelihood(example, findTrees(example)),
  );
  weights.chain = maximise(FEATURE_SETS.chain, chains, { epochs: 100, rate: 0.1, penalty: 0.001 });
  // Last, so that it does not make a hop or a chain look less likely to the other questions.
  weights.link[LINK_FEATURES.at.unseen] += Math.log(MISSED_HOP_COST);
  return weights;
}

export function toNamedWeights(weights: EvidenceWeights): NamedWeights {
  const name = (question: FeatureSetName) =>
    Object.fromEntries(
      FEATURE_SETS[question].names.map((feature, i) => [feature, Number(weights[question][i].toFixed(3))]),
    );
  return { burst: name('burst'), link: name('link'), hop: name('hop'), chain: name('chain') };
}
