// Stage 6: scoring chains.
import { SCORE_SCALE } from './constants';
import type { AnalysisContext } from './context';
import { describeChain } from './evidence/chain';
import { weigh } from './evidence/features';
import type { Tree } from './link/forest';

export interface Chain extends Tree {
  /** That it is an attack. */
  logOdds: number;
  /** From 0 to 1, and a half at even odds. */
  score: number;
}

export function scoreChain(context: AnalysisContext, { steps, links, earlier }: Tree): Chain {
  const logOdds = weigh(context.weights.chain, describeChain(context, { steps, links, earlier }));
  // Unlike a logistic curve, this keeps strong chains apart to three decimals.
  const score = (1 + logOdds / (Math.abs(logOdds) + SCORE_SCALE)) / 2;
  return { steps, links, earlier, logOdds, score: Number(score.toFixed(3)) };
}
