// A chain's "Contain first", with what the journal says has been done.
import type { Analysis } from '../../analysis/analyse';
import { toHostNameKey } from '../../analysis/devices/host-names';
import type { Step } from '../../analysis/link/step';
import type { Chain } from '../../analysis/rank';
import { createContentId } from '../../model/id';
import type { ContainmentMeasure } from '../../model/response';
import { mergePeriods } from '../../model/time';
import { filterEntries, type JournalAction, type JournalEntryOfType } from '../../model/triage';
import { planContainment, type PlannedMeasure } from '../../response/containment';
import { assessMeasureImpact, needsProcessOwner } from '../../response/impact';
import { findHostileParticipants } from '../../response/indicators';
import { findParticipants, getParticipantName } from '../../response/participants';
import { isKnownHostile, planExaminationsFirst } from '../../response/proportion';
import { describeMeasureAction, describeMeasureImpact, describeMeasureReason } from '../../response/sentences';
import { findSweepBursts } from '../../response/sweeps';
import { getOrCreate, memoize } from '../../table/groups';
import { getVerdictOutcome } from '../feedback/inputs';
import { listUndismissedSteps } from '../judgements/undismissed';
import type { VerdictIndex } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';

type Containment = Extract<JournalAction, { type: 'contain' }>;

const originals = new WeakMap<Analysis, Analysis>();

/** Names decide what is the attacker's, such as a hash beside `cmd.exe`. A pseudonym must not change the answer. */
export const planLikeOriginal = (redacted: Analysis, original: Analysis): void =>
  void originals.set(redacted, original);

const getUnredacted = (analysis: Analysis): Analysis => originals.get(analysis) ?? analysis;

function computeResponsePlan(snapshot: CaseSnapshot, chain: Chain) {
  const { analysis } = snapshot;
  const undismissed = listUndismissedSteps(snapshot, chain);
  const steps = undismissed.filter(({ isRoutine }) => !isRoutine);
  // What the attacker took in an earlier case is still theirs.
  const earlier = undismissed.length ? (chain.earlier?.steps ?? []) : [];
  const participants = findParticipants(analysis, [...earlier, ...steps]);
  const hostile = findHostileParticipants(getUnredacted(analysis), participants);
  const observed = steps.flatMap(({ burst, recovery }) => (recovery ? [] : burst));
  const measures = planContainment(analysis, participants, hostile, findSweepBursts(analysis, observed));
  const isLone = !chain.links.length && !chain.earlier;
  // A confirmed burst that gains alerts is open again, and no less an attack.
  const isJustified = (step: Step): boolean =>
    !isLone ||
    isKnownHostile(getUnredacted(analysis), step) ||
    getVerdictOutcome(snapshot.verdicts, step.burst) === 'attack';
  return {
    isDismissed: !undismissed.length,
    steps: new Set(steps),
    bursts: new Set(steps.map(({ burst }) => burst)),
    participants,
    hostile,
    measures,
    examinations: planExaminationsFirst(measures, isJustified),
    /** A tick draws the list again, and what a measure cuts off takes a pass over its device's alerts. */
    explanations: new Map<PlannedMeasure, ContainmentMeasure>(),
  };
}

export type ResponsePlan = ReturnType<typeof computeResponsePlan>;

// A tick changes neither the analysis nor the verdicts, so it does not plan again.
const getPlanCache = memoize((_: Analysis) => memoize((_: VerdictIndex) => new WeakMap<Chain, ResponsePlan>()));

/** What follows from a chain's steps, but for routine ones and those that were judged false or authorised. */
export function planResponse(snapshot: CaseSnapshot, chain: Chain): ResponsePlan {
  const plans = getPlanCache(snapshot.analysis)(snapshot.verdicts);
  const plan = plans.get(chain) ?? computeResponsePlan(snapshot, chain);
  plans.set(chain, plan);
  if (!plan.examinations.size) return plan;
  // A measure that has been taken stays in the list, and so in the reports.
  const measures = plan.measures.map((measure) => {
    const { done, lapsed } = findMeasureCompletion(snapshot, measure);
    return (done ?? lapsed) ? measure : (plan.examinations.get(measure) ?? measure);
  });
  return { ...plan, measures };
}

export const identifyMeasure = ({ analysis }: CaseSnapshot, measure: PlannedMeasure): string =>
  createContentId(measure.type, measure.kind, getParticipantName(analysis, measure));

/** A tick is about its target and not about a chain: a host that is isolated is so for every chain. */
export function describeContainment(
  { analysis, matcher }: CaseSnapshot,
  { type, kind, id, steps }: PlannedMeasure,
): Containment {
  const until = mergePeriods(steps).end;
  const target = kind === 'device' ? { device: matcher.toDeviceRef(id) } : { entity: analysis.entities.getEntity(id) };
  return { type: 'contain', measure: type, until, ...target };
}

/** A device is found again by any of its names. Its site counts only while the case has that site beside others. */
function listTargetKeys({ analysis: { directory } }: CaseSnapshot, { measure, device, entity }: Containment): string[] {
  if (!device) return [JSON.stringify([measure, entity?.type, entity?.value])];
  const site = directory.sites.length > 1 && directory.sites.includes(device.site) ? device.site : '';
  return device.ids.map((id) => JSON.stringify([measure, site, toHostNameKey(id)]));
}

const indexCompletedMeasures = memoize(
  (snapshot: CaseSnapshot) =>
    new Map(
      filterEntries(snapshot.entries, 'contain').flatMap((entry) =>
        listTargetKeys(snapshot, entry.action).map((key): [string, JournalEntryOfType<'contain'>] => [key, entry]),
      ),
    ),
);

export function findMeasureCompletion(
  snapshot: CaseSnapshot,
  measure: PlannedMeasure,
): Pick<ContainmentMeasure, 'done' | 'lapsed'> {
  const completions = indexCompletedMeasures(snapshot);
  if (!completions.size) return {};
  const now = describeContainment(snapshot, measure);
  const entry = listTargetKeys(snapshot, now)
    .map((key) => completions.get(key))
    .find(Boolean);
  if (!entry) return {};
  const { id, by, at, note, action } = entry;
  const completion = { entry: id, by, at, note };
  // Alerts from before the tick may arrive late. Only one from after it shows that the measure has not held.
  return now.until > Math.max(at, action.until) ? { lapsed: completion } : { done: completion };
}

export function explainMeasure(
  snapshot: CaseSnapshot,
  plan: ResponsePlan,
  measure: PlannedMeasure,
): ContainmentMeasure {
  return {
    ...getOrCreate(plan.explanations, measure, () => describeMeasure(snapshot, plan, measure)),
    ...findMeasureCompletion(snapshot, measure),
  };
}

function describeMeasure(
  snapshot: CaseSnapshot,
  { bursts, steps }: ResponsePlan,
  measure: PlannedMeasure,
): ContainmentMeasure {
  const { analysis } = snapshot;
  const impact = assessMeasureImpact(getUnredacted(analysis), measure, bursts);
  const step = measure.steps.find((other) => steps.has(other));
  return {
    id: identifyMeasure(snapshot, measure),
    type: measure.type,
    title: describeMeasureAction(analysis, measure),
    reason: describeMeasureReason(analysis, measure),
    cutOff: describeMeasureImpact(analysis, measure, impact),
    needsOwner: needsProcessOwner(measure, impact),
    node: step && snapshot.getStepId(step),
  };
}
