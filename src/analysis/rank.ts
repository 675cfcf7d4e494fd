// Stage 6: scoring chains.
import { memoize } from '../table/groups';
import { SCORE_SCALE } from './constants';
import type { AnalysisContext } from './context';
import { computeChainFeatures } from './evidence/chain';
import { computeWeightedSum } from './evidence/features';
import type { Reason } from './explain/reason';
import type { StepTree } from './link/forest';
import type { Step } from './link/step';

export interface Chain extends StepTree {
  /** That it is an attack. */
  logOdds: number;
  /** From 0 to 1, and a half at even odds. */
  score: number;
  /** What verdicts have added to its log-odds. */
  adjustment?: Reason<'incident' | 'dismissedSteps'>;
}

/** For each burst that is in a chain, that chain and the burst's step in it. */
export const indexChainMembers = memoize(({ chains }: { chains: Chain[] }) => {
  const members = new Map<number, { chain: Chain; step: Step }>();
  for (const chain of chains)
    for (const step of chain.steps) if (!step.recovery) members.set(step.burst, { chain, step });
  return members;
});

/** Unlike a logistic curve, this keeps strong chains apart to three decimals. */
const toScore = (logOdds: number): number => Number(((1 + logOdds / (Math.abs(logOdds) + SCORE_SCALE)) / 2).toFixed(3));

export function scoreChain(context: AnalysisContext, { steps, links, earlier }: StepTree): Chain {
  const logOdds = computeWeightedSum(context.weights.chain, computeChainFeatures(context, { steps, links, earlier }));
  return { steps, links, earlier, logOdds, score: toScore(logOdds) };
}

export function adjustScore(chain: Chain, adjustment: NonNullable<Chain['adjustment']>): Chain {
  const logOdds = chain.logOdds + (adjustment.weight ?? 0);
  return { ...chain, logOdds, score: toScore(logOdds), adjustment };
}
