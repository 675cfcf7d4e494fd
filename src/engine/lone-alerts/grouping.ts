// Which lone alerts are alike enough to be one decision.
import type { Analysis } from '../../analysis/analyse';
import { isNeverNormal } from '../../analysis/context';
import { GREY, isGreyed } from '../../analysis/grey';
import { findJudgingCell } from '../../analysis/matrix';
import { KIND_IDS } from '../../catalog/kinds';
import { TACTIC_ORDER } from '../../catalog/tactics';
import { SEVERITIES } from '../../model/alerts';
import { findIndexes, NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';

/** No group holds alerts of two tiers, so a grave one is never among trivia. */
const TIERS = ['urgent', 'grave', 'mild'] as const;
export type UrgencyTier = (typeof TIERS)[number];

/** What a group's alerts have in common. */
export const GRANULARITIES = ['signature and actor', 'signature', 'kind and actor', 'kind', 'tactic'] as const;
export type Granularity = (typeof GRANULARITIES)[number];

type GroupingPlan = Record<UrgencyTier, Granularity>;

/** From the finest, each with the most rows that it may make. The mild tier gives way first, and urgent signatures are never mixed. */
const GROUPING_PLANS: (GroupingPlan & { most: number })[] = [
  { urgent: 'signature and actor', grave: 'signature and actor', mild: 'signature and actor', most: 12 },
  { urgent: 'signature and actor', grave: 'signature', mild: 'signature', most: 24 },
  { urgent: 'signature', grave: 'signature', mild: 'signature', most: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind and actor', most: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind', most: 36 },
  { urgent: 'signature', grave: 'kind', mild: 'kind', most: 36 },
];
const COARSEST_PLAN: GroupingPlan = { urgent: 'signature', grave: 'kind', mild: 'tactic' };

const HIGH = SEVERITIES.indexOf('high');
const CRITICAL = SEVERITIES.indexOf('critical');

function findTier(analysis: Analysis, burst: number): UrgencyTier {
  const { bursts, classifications, greyReasons, matrix, priors } = analysis;
  const classification = classifications[bursts.threat[burst]];
  const { control, intent } = classification;
  const severity = bursts.severity[burst];
  if (greyReasons[burst] === GREY.marked || isNeverNormal(classification)) return 'urgent';
  if (control === 'change' || control === 'command' || severity === CRITICAL)
    return matrix.futile[findJudgingCell(analysis, burst)] ? 'grave' : 'urgent';
  return intent === 'hostile' || severity >= HIGH || priors[burst] >= 0 ? 'grave' : 'mild';
}

function chooseGranularity(
  { bursts, classifications }: Analysis,
  burst: number,
  tier: UrgencyTier,
  plan: GroupingPlan,
): Granularity {
  const granularity = plan[tier];
  const isClassified = classifications[bursts.threat[burst]].tactic !== undefined;
  // An anomaly is judged by where it happens, and a scan by what it is.
  if (granularity === 'kind and actor' && isClassified) return 'signature';
  // That the catalogue knows neither of two grave signatures does not make them alike.
  if (granularity === 'kind' && tier !== 'mild' && !isClassified) return 'signature';
  return granularity;
}

/** Numbers what a burst is. Signatures count up from 0, and kinds or tactics down from -1. */
function computeSubjectKey({ bursts, classifications }: Analysis, burst: number, granularity: Granularity): number {
  const threat = bursts.threat[burst];
  const { kind, tactic } = classifications[threat];
  if (granularity === 'kind' || granularity === 'kind and actor') return -1 - KIND_IDS.indexOf(kind);
  if (granularity === 'tactic') return tactic ? -2 - TACTIC_ORDER.indexOf(tactic) : -1;
  return threat;
}

/** What alike bursts share. */
export interface GroupKey {
  /** Counts from 0, in the order in which they are met. */
  id: number;
  tier: UrgencyTier;
  /** The tier's place, the gravest first. */
  rank: number;
  granularity: Granularity;
}

/** Gives each burst its likeness under a plan, and remembers it. */
export function createGroupKeyFinder(analysis: Analysis, plan: GroupingPlan): (burst: number) => GroupKey {
  const keys = new TupleIndex();
  const groupKeys: GroupKey[] = [];
  const known = new Uint32Array(analysis.bursts.count);
  return (burst) => {
    if (known[burst]) return groupKeys[known[burst] - 1];
    const tier = findTier(analysis, burst);
    const rank = TIERS.indexOf(tier);
    const granularity = chooseGranularity(analysis, burst, tier, plan);
    const isByActor = granularity === 'signature and actor' || granularity === 'kind and actor';
    const id = keys.add(
      rank,
      computeSubjectKey(analysis, burst, granularity),
      isByActor ? analysis.actors[burst] : NONE,
    );
    known[burst] = id + 1;
    return (groupKeys[id] ??= { id, tier, rank, granularity });
  };
}

/** The bursts that are neither chained nor greyed. */
export const listLoneBursts = memoize((greyReasons: Analysis['greyReasons']) =>
  findIndexes(greyReasons.length, (burst) => greyReasons[burst] !== GREY.chained && !isGreyed(greyReasons[burst])),
);

/** That of the finest plan that keeps the inbox short. */
export const chooseGroupKeyFinder = memoize((analysis: Analysis) => {
  const lone = listLoneBursts(analysis.greyReasons);
  for (const plan of GROUPING_PLANS) {
    const findGroupKey = createGroupKeyFinder(analysis, plan);
    if (lone.every((burst) => findGroupKey(burst).id < plan.most)) return findGroupKey;
  }
  return createGroupKeyFinder(analysis, COARSEST_PLAN);
});
