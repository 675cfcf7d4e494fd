// What has been closed as harmless again and again ranks its like lower. It greys nothing: only a rule does that.
import type { Analysis } from '../../analysis/analyse';
import { OCCASION } from '../../analysis/constants';
import { findActors } from '../../analysis/context';
import { toProbability } from '../../analysis/evidence/features';
import type { Reason } from '../../analysis/explain/reason';
import { GREY, isGreyed } from '../../analysis/grey';
import { adjustScore, type Chain } from '../../analysis/rank';
import { resolveSeries } from '../../memory/remembered-files';
import { EMPTY_MEMORY } from '../../model/memory';
import { toDay } from '../../model/time';
import {
  countDismissedOccasions,
  listStandingDismissals,
  MIN_DISMISSALS,
  tallySightings,
  type JudgedSighting,
} from '../../memory/tally';
import { NONE } from '../../table/columns';
import { groupBy } from '../../table/groups';
import { distinct } from '../../table/sets';
import { getVerdictOutcome, type FeedbackInputs } from './inputs';

/** In log-odds: what each doubling of the occasions takes off, and the most that they can. */
const WEIGHT_OF_DOUBLING = 2;
const MAX_WEIGHT = 6;

/** One threat from one actor that was closed as harmless on several occasions, and never confirmed. */
export interface RepeatedDismissal {
  occasions: number;
  /** Its like in this case, in order of time. */
  bursts: number[];
}

/** What the memory knows of verdicts, by the key of a threat and its actor. */
interface RememberedVerdicts {
  dismissed: Map<number, JudgedSighting[]>;
  confirmed: Set<number>;
}

const toKey = ({ directory }: Analysis, threat: number, actor: number): number => threat * directory.count + actor;

// Classifications are made anew with each analysis, and stay the same through every verdict on it.
const rememberedVerdictCache = new WeakMap<Analysis['classifications'], RememberedVerdicts>();

function getRememberedVerdicts(inputs: FeedbackInputs): RememberedVerdicts {
  const { classifications } = inputs.analysis;
  const verdicts = rememberedVerdictCache.get(classifications) ?? recallVerdicts(inputs);
  rememberedVerdictCache.set(classifications, verdicts);
  return verdicts;
}

function recallVerdicts({ analysis, folded, memory }: FeedbackInputs): RememberedVerdicts {
  const { dismissed = [], confirmed = [] } = memory ? tallySightings(memory) : {};
  if (!memory || !(dismissed.length || confirmed.length)) return { dismissed: new Map(), confirmed: new Set() };
  const resolved = resolveSeries(memory, folded);
  const actors = findActors(resolved, analysis.directory, analysis.classifications);
  const isOfThisSite = ({ series }: JudgedSighting): boolean => resolved.threat[series] !== NONE;
  const getKey = ({ series }: JudgedSighting): number => toKey(analysis, resolved.threat[series], actors[series]);
  return {
    dismissed: groupBy(listStandingDismissals(memory).filter(isOfThisSite), getKey),
    confirmed: new Set(confirmed.filter(isOfThisSite).map(getKey)),
  };
}

export function listDismissals(inputs: FeedbackInputs): RepeatedDismissal[] {
  const { analysis, verdicts, memory = EMPTY_MEMORY } = inputs;
  const { bursts, actors, byActor, directory } = analysis;
  const { dismissed, confirmed } = getRememberedVerdicts(inputs);
  const getBurstKey = (burst: number): number => toKey(analysis, bursts.threat[burst], actors[burst]);
  const judged = groupBy(verdicts.bursts, getBurstKey);

  function countDismissals(key: number): number {
    const own = judged.get(key) ?? [];
    if (confirmed.has(key) || own.some((burst) => getVerdictOutcome(verdicts, burst) === 'attack')) return 0;
    // A memory may have learned this very case.
    const ownDays = new Set(own.flatMap((burst) => [toDay(bursts.start[burst]), toDay(bursts.end[burst])]));
    const verdictCount = distinct(own.map((burst) => verdicts.getLatestForBurst(burst)?.entry)).length;
    const occasionCount = countSeparateOccasions(own.map((burst) => bursts.start[burst]));
    const earlier = (dismissed.get(key) ?? []).filter(({ day }) => !ownDays.has(day));
    return countDismissedOccasions(memory, earlier) + Math.min(verdictCount, occasionCount);
  }

  const occasions = new Map(
    distinct([...judged.keys(), ...dismissed.keys()])
      .map((key) => [key, countDismissals(key)] as const)
      .filter(([, count]) => count >= MIN_DISMISSALS),
  );
  const alike = distinct(Array.from(occasions.keys(), (key) => key % directory.count)).flatMap((actor) => [
    ...byActor.find(actor).filter((burst) => occasions.has(getBurstKey(burst))),
  ]);
  return Array.from(groupBy(alike, getBurstKey), ([key, same]) => ({
    occasions: occasions.get(key) ?? 0,
    bursts: same,
  }));
}

function countSeparateOccasions(times: number[]): number {
  let count = 0;
  let last = -Infinity;
  for (const time of times.toSorted((a, b) => a - b)) {
    if (time - last < OCCASION) continue;
    count++;
    last = time;
  }
  return count;
}

/** Lowers open bursts only, and never one that an indicator or a compromised host marks. */
export function demoteDismissed(
  analysis: Analysis,
  { verdicts }: FeedbackInputs,
  dismissals: RepeatedDismissal[],
): Analysis {
  const { greyReasons, marks } = analysis;
  const lowered = new Map<number, Reason<'dismissed'>>();
  for (const { occasions, bursts } of dismissals) {
    const weight = -Math.min(MAX_WEIGHT, WEIGHT_OF_DOUBLING * Math.log2(occasions));
    for (const burst of bursts) {
      if (!isGreyed(greyReasons[burst]) && !marks.has(burst) && !verdicts.isClosed(burst))
        lowered.set(burst, { code: 'dismissed', occasions, weight });
    }
  }
  if (!lowered.size) return analysis;
  const priors = analysis.priors.slice();
  for (const [burst, { weight = 0 }] of lowered) if (greyReasons[burst] !== GREY.chained) priors[burst] += weight;
  const chains = analysis.chains
    .map((chain) => demoteChain(analysis, chain, lowered))
    .sort((a, b) => b.logOdds - a.logOdds);
  return { ...analysis, priors, chains, lowered };
}

/** An attack may well include a step that is often harmless, so a chain moves only if most of its evidence is such. */
function demoteChain({ marks }: Analysis, chain: Chain, lowered: ReadonlyMap<number, Reason>): Chain {
  if (!chain.steps.some(({ burst }) => lowered.has(burst)) || chain.steps.some(({ burst }) => marks.has(burst)))
    return chain;
  const observed = [...(chain.earlier?.steps ?? []), ...chain.steps].filter(({ recovery }) => !recovery);
  let totalEvidence = 0;
  let dismissedEvidence = 0;
  let weight = 0;
  // Repeats say no more than their most unusual member.
  for (const same of groupBy(observed, ({ threat, actor }) => `${threat} ${actor}`).values()) {
    const evidence = toProbability(same.reduce((top, { prior }) => Math.max(top, prior), -Infinity));
    const reason = lowered.get(same.find(({ burst }) => lowered.has(burst))?.burst ?? NONE);
    totalEvidence += evidence;
    dismissedEvidence += reason ? evidence : 0;
    weight += evidence * (reason?.weight ?? 0);
  }
  return dismissedEvidence > totalEvidence / 2
    ? adjustScore(chain, { code: 'dismissedSteps', weight: weight / totalEvidence })
    : chain;
}

/** One true positive shows that a threat's alerts are not all harmless here. */
export function withdrawConfirmedThreats(analysis: Analysis, { verdicts }: FeedbackInputs): Analysis {
  const { past, bursts } = analysis;
  const confirmed = verdicts.bursts.filter(
    (burst) => past?.oftenDismissed.has(bursts.threat[burst]) && getVerdictOutcome(verdicts, burst) === 'attack',
  );
  if (!past || !confirmed.length) return analysis;
  const oftenDismissed = new Map(past.oftenDismissed);
  for (const burst of confirmed) oftenDismissed.delete(bursts.threat[burst]);
  return { ...analysis, past: { ...past, oftenDismissed } };
}
