// A step that was judged false or authorised must not name a chain, nor say where it will go next.
import type { Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { isDismissed } from '../../model/response';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import type { VerdictIndex } from './verdict-index';

/** A recovered step goes with the alert that needed it. */
export const listUndismissedSteps = (snapshot: CaseSnapshot, { steps }: Chain): Step[] =>
  steps.filter((step) => !isDismissed({ judgement: snapshot.getJudgement((step.recovery?.needed ?? step).burst) }));

const getCache = memoize((_: VerdictIndex) => new WeakMap<Chain, Chain>());

/** The chain itself if none of its attack is dismissed, or all of it. */
export function dropDismissedSteps(snapshot: CaseSnapshot, chain: Chain): Chain {
  const cache = getCache(snapshot.verdicts);
  const known = cache.get(chain);
  if (known) return known;
  const steps = listUndismissedSteps(snapshot, chain);
  const isPartial = steps.length < chain.steps.length && steps.some(({ isRoutine }) => !isRoutine);
  const rest = isPartial ? { ...chain, steps } : chain;
  cache.set(chain, rest);
  return rest;
}
