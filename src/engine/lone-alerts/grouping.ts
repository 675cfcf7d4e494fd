// Which lone alerts are alike enough to be one decision.
import type { Analysis } from '../../analysis/analyse';
import { isNeverNormal } from '../../analysis/context';
import { GREY, isGreyed } from '../../analysis/grey';
import { findJudgingCell } from '../../analysis/matrix';
import { KIND_IDS } from '../../catalog/kinds';
import { TACTIC_ORDER } from '../../catalog/tactics';
import { SEVERITIES } from '../../model/alerts';
import { indexesWhere, NONE } from '../../table/columns';
import { oncePer } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';

/** No group holds alerts of two tiers, so a grave one is never among trivia. */
const TIERS = ['urgent', 'grave', 'mild'] as const;
export type Tier = (typeof TIERS)[number];

/** What a group's alerts have in common. */
export const GRAINS = ['signature and actor', 'signature', 'kind and actor', 'kind', 'tactic'] as const;
export type Grain = (typeof GRAINS)[number];

type Plan = Record<Tier, Grain>;

/** From the finest, each with the most rows that it may make. The mild tier gives way first, and urgent signatures are never mixed. */
const PLANS: (Plan & { most: number })[] = [
  { urgent: 'signature and actor', grave: 'signature and actor', mild: 'signature and actor', most: 12 },
  { urgent: 'signature and actor', grave: 'signature', mild: 'signature', most: 24 },
  { urgent: 'signature', grave: 'signature', mild: 'signature', most: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind and actor', most: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind', most: 36 },
  { urgent: 'signature', grave: 'kind', mild: 'kind', most: 36 },
];
const COARSEST: Plan = { urgent: 'signature', grave: 'kind', mild: 'tactic' };

const HIGH = SEVERITIES.indexOf('high');
const CRITICAL = SEVERITIES.indexOf('critical');

function findTier(analysis: Analysis, burst: number): Tier {
  const { bursts, classifications, greyReasons, matrix, priors } = analysis;
  const classification = classifications[bursts.threat[burst]];
  const { control, intent } = classification;
  const severity = bursts.severity[burst];
  if (greyReasons[burst] === GREY.marked || isNeverNormal(classification)) return 'urgent';
  if (control === 'change' || control === 'command' || severity === CRITICAL)
    return matrix.futile[findJudgingCell(analysis, burst)] ? 'grave' : 'urgent';
  return intent === 'hostile' || severity >= HIGH || priors[burst] >= 0 ? 'grave' : 'mild';
}

function chooseGrain({ bursts, classifications }: Analysis, burst: number, tier: Tier, plan: Plan): Grain {
  const grain = plan[tier];
  const hasMeaning = classifications[bursts.threat[burst]].tactic !== undefined;
  // An anomaly is judged by where it happens, and a scan by what it is.
  if (grain === 'kind and actor' && hasMeaning) return 'signature';
  // That the catalogue knows neither of two grave signatures does not make them alike.
  if (grain === 'kind' && tier !== 'mild' && !hasMeaning) return 'signature';
  return grain;
}

/** Numbers what a burst is. Signatures count up from 0, and kinds or tactics down from -1. */
function findSubject({ bursts, classifications }: Analysis, burst: number, grain: Grain): number {
  const threat = bursts.threat[burst];
  const { kind, tactic } = classifications[threat];
  if (grain === 'kind' || grain === 'kind and actor') return -1 - KIND_IDS.indexOf(kind);
  if (grain === 'tactic') return tactic ? -2 - TACTIC_ORDER.indexOf(tactic) : -1;
  return threat;
}

/** What alike bursts share. */
export interface Likeness {
  /** Counts from 0, in the order in which they are met. */
  id: number;
  tier: Tier;
  /** The tier's place, the gravest first. */
  rank: number;
  grain: Grain;
}

/** Gives each burst its likeness under a plan, and remembers it. */
export function createSorter(analysis: Analysis, plan: Plan): (burst: number) => Likeness {
  const keys = new TupleIndex();
  const likenesses: Likeness[] = [];
  const known = new Uint32Array(analysis.bursts.count);
  return (burst) => {
    if (known[burst]) return likenesses[known[burst] - 1];
    const tier = findTier(analysis, burst);
    const rank = TIERS.indexOf(tier);
    const grain = chooseGrain(analysis, burst, tier, plan);
    const isByActor = grain === 'signature and actor' || grain === 'kind and actor';
    const id = keys.add(rank, findSubject(analysis, burst, grain), isByActor ? analysis.actors[burst] : NONE);
    known[burst] = id + 1;
    return (likenesses[id] ??= { id, tier, rank, grain });
  };
}

/** The bursts that are neither chained nor greyed. */
export const listLoneBursts = oncePer((greyReasons: Analysis['greyReasons']) =>
  indexesWhere(greyReasons.length, (burst) => greyReasons[burst] !== GREY.chained && !isGreyed(greyReasons[burst])),
);

/** That of the finest plan that keeps the inbox short. */
export const chooseSorter = oncePer((analysis: Analysis) => {
  const lone = listLoneBursts(analysis.greyReasons);
  for (const plan of PLANS) {
    const sort = createSorter(analysis, plan);
    if (lone.every((burst) => sort(burst).id < plan.most)) return sort;
  }
  return createSorter(analysis, COARSEST);
});
