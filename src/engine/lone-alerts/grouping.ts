// Which lone alerts are alike enough to be one decision.
import type { Analysis } from '../../analysis/analyse';
import type { AnalysisContext } from '../../analysis/context';
import { findReachedDevice } from '../../analysis/link/step';
import { findJudgingCell } from '../../analysis/matrix';
import { KIND_IDS } from '../../catalog/kinds';
import { TACTIC_ORDER } from '../../catalog/tactics';
import { isNeverNormal } from '../../catalog/traits';
import { findSite } from '../../memory/ends';
import { SEVERITY } from '../../model/alerts';
import { RAISED_SCORE } from '../../model/chain';
import { ensureCapacity, NONE } from '../../table/columns';
import { getOrCreate, memoize } from '../../table/groups';
import { TupleIndex } from '../../table/tuple-index';

/** No group holds alerts of two tiers, so a grave one is among trivia only once the site's verdicts have made it one of them. */
const TIERS = ['urgent', 'grave', 'besideChain', 'mild', 'dismissed'] as const;
export type UrgencyTier = (typeof TIERS)[number];

/** Each of these is one row, of signatures that were often closed as harmless: from a raised chain's devices, or from others. */
type DismissedTier = Extract<UrgencyTier, 'besideChain' | 'dismissed'>;
const isDismissedTier = (tier: UrgencyTier): tier is DismissedTier => tier === 'besideChain' || tier === 'dismissed';

/** What a group's alerts have in common. */
export const GRANULARITIES = [
  'signature and actor',
  'signature',
  'kind and actor',
  'kind',
  'tactic',
  'earlier verdicts',
] as const;
export type Granularity = (typeof GRANULARITIES)[number];

export type GroupingPlan = Record<Exclude<UrgencyTier, DismissedTier>, Granularity>;

/** The finest first. Mild alerts are merged first, and urgent signatures are never mixed. */
const GROUPING_PLANS: (GroupingPlan & { mostRows: number })[] = [
  { urgent: 'signature and actor', grave: 'signature and actor', mild: 'signature and actor', mostRows: 12 },
  { urgent: 'signature and actor', grave: 'signature', mild: 'signature', mostRows: 24 },
  { urgent: 'signature', grave: 'signature', mild: 'signature', mostRows: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind and actor', mostRows: 30 },
  { urgent: 'signature', grave: 'signature', mild: 'kind', mostRows: 36 },
  { urgent: 'signature', grave: 'kind', mild: 'kind', mostRows: 36 },
];
const COARSEST_PLAN: GroupingPlan = { urgent: 'signature', grave: 'kind', mild: 'tactic' };

const NO_DEVICES: ReadonlySet<number> = new Set();

/** The devices that raised chains have reached. What was harmless elsewhere may well be the attacker's there. */
export function listAttackedDevices(analysis: Analysis): ReadonlySet<number> {
  if (!analysis.past?.oftenDismissed.size) return NO_DEVICES;
  const raised = analysis.chains.filter(({ score }) => score >= RAISED_SCORE);
  const steps = raised.flatMap(({ steps, earlier }) => [...(earlier?.steps ?? []), ...steps]);
  return new Set(steps.flatMap((step) => [step.actor, findReachedDevice(analysis, step)]));
}

function isOftenDismissed({ bursts, directory, past }: AnalysisContext, burst: number): boolean {
  const sites = past?.oftenDismissed.get(bursts.threat[burst]);
  return !!sites?.includes(findSite(directory, bursts.source[burst], bursts.target[burst]));
}

function findTier(
  context: AnalysisContext,
  burst: number,
  attacked: ReadonlySet<number>,
  isSuspect: boolean,
): UrgencyTier {
  const { actors, bursts, classifications, marks, matrix, priors } = context;
  const classification = classifications[bursts.threat[burst]];
  const { control, intent } = classification;
  const severity = bursts.severity[burst];
  if (marks.has(burst) || isNeverNormal(classification)) return 'urgent';
  const isControl = control === 'change' || control === 'command';
  const isUrgent = isControl || severity === SEVERITY.critical;
  if (isUrgent && !matrix.futile[findJudgingCell(context, burst)]) return 'urgent';
  if (!isSuspect && priors[burst] < 0 && isOftenDismissed(context, burst))
    return attacked.has(actors[burst]) ? 'besideChain' : 'dismissed';
  if (isUrgent) return 'grave';
  return intent === 'hostile' || severity >= SEVERITY.high || priors[burst] >= 0 ? 'grave' : 'mild';
}

function chooseGranularity(
  { bursts, classifications, past }: AnalysisContext,
  burst: number,
  tier: UrgencyTier,
  plan: GroupingPlan,
): Granularity {
  if (isDismissedTier(tier)) return 'earlier verdicts';
  const granularity = plan[tier];
  if (granularity === 'earlier verdicts' || past?.oftenDismissed.has(bursts.threat[burst])) return 'signature';
  const isClassified = classifications[bursts.threat[burst]].tactic !== undefined;
  // An anomaly is judged by where it happens, and a scan by what it is.
  if (granularity === 'kind and actor' && isClassified) return 'signature';
  // That the catalogue knows neither of two grave signatures does not make them alike.
  if (granularity === 'kind' && tier !== 'mild' && !isClassified) return 'signature';
  return granularity;
}

/** Numbers what a burst is. Signatures count up from 0, and kinds or tactics down from -1. */
function computeSubjectKey(
  { bursts, classifications }: AnalysisContext,
  burst: number,
  granularity: Granularity,
): number {
  if (granularity === 'earlier verdicts') return 0;
  const threat = bursts.threat[burst];
  const { kind, tactic } = classifications[threat];
  if (granularity === 'kind' || granularity === 'kind and actor') return -1 - KIND_IDS.indexOf(kind);
  if (granularity === 'tactic') return tactic ? -2 - TACTIC_ORDER.indexOf(tactic) : -1;
  return threat;
}

/** What alike bursts share. */
export interface GroupKey {
  /** Counts from 0. */
  id: number;
  tier: UrgencyTier;
  /** The tier's place, the gravest first. */
  rank: number;
  granularity: Granularity;
}

/** Gives each burst its key under one plan, and remembers it. The context is the one before rules, which change no key. */
export class GroupKeyIndex {
  readonly keys: GroupKey[] = [];
  private readonly tuples = new TupleIndex();
  /** Each burst's key id plus one, or 0 until it is asked for. */
  private known = new Uint32Array();

  constructor(
    private context: AnalysisContext,
    private readonly plan: GroupingPlan,
    private readonly attacked: ReadonlySet<number>,
  ) {
    this.extendTo(context);
  }

  /** Goes on with a context in which a live source has added bursts. */
  extendTo(context: AnalysisContext): this {
    if (context.bursts.count >= this.context.bursts.count) this.context = context;
    this.known = ensureCapacity(this.known, context.bursts.count);
    return this;
  }

  /** `latest` is the analysis after verdicts, which mark what compromised hosts do, and confirm threats. */
  findKeyId(burst: number, { marks, past }: Pick<Analysis, 'marks' | 'past'> = this.context): number {
    const id = (this.known[burst] ||= this.computeKeyId(burst, false) + 1) - 1;
    if (!isDismissedTier(this.keys[id].tier)) return id;
    // A verdict or a live alert may since have given a reason to take it out of that row.
    return this.computeKeyId(burst, marks.has(burst) || !past?.oftenDismissed.has(this.context.bursts.threat[burst]));
  }

  private computeKeyId(burst: number, isSuspect: boolean): number {
    const { context } = this;
    const tier = findTier(context, burst, this.attacked, isSuspect);
    const rank = TIERS.indexOf(tier);
    const granularity = chooseGranularity(context, burst, tier, this.plan);
    const isByActor = granularity === 'signature and actor' || granularity === 'kind and actor';
    const subject = computeSubjectKey(context, burst, granularity);
    const id = this.tuples.add(rank, subject, isByActor ? context.actors[burst] : NONE);
    this.keys[id] ??= { id, tier, rank, granularity };
    return id;
  }
}

/** Live updates add their priors to one buffer for as long as no burst changes its number. */
const getKeyIndexes = memoize((_: ArrayBufferLike) => new Map<GroupingPlan, GroupKeyIndex>());

/** The keys of the finest plan that keeps these lone bursts to a short list. */
export function chooseGroupKeys(
  context: AnalysisContext,
  lone: Uint32Array,
  attacked: ReadonlySet<number>,
): GroupKeyIndex {
  // Keys that depend on the chains cannot be kept for the next analysis.
  const indexes = attacked.size ? new Map<GroupingPlan, GroupKeyIndex>() : getKeyIndexes(context.priors.buffer);
  const getIndex = (plan: GroupingPlan): GroupKeyIndex =>
    getOrCreate(indexes, plan, () => new GroupKeyIndex(context, plan, attacked)).extendTo(context);
  function isShortEnough(plan: (typeof GROUPING_PLANS)[number]): boolean {
    const index = getIndex(plan);
    const ids = new Set<number>();
    return lone.every((burst) => ids.add(index.findKeyId(burst)).size <= plan.mostRows);
  }
  return getIndex(GROUPING_PLANS.find(isShortEnough) ?? COARSEST_PLAN);
}
