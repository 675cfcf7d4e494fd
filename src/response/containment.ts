// "Contain first": what to isolate, reset and block, and in which order.
import type { Analysis } from '../analysis/analyse';
import { isCallOut } from '../analysis/explain/gravity';
import type { Step } from '../analysis/link/step';
import type { MeasureType } from '../model/measure';
import type { Exposure } from '../model/response';
import { NONE } from '../table/columns';
import { findIndicatorLists } from './indicators';
import {
  isAccount,
  isOnSite,
  getWorstExposure,
  getStepExposure,
  getParticipantName,
  type Participant,
} from './participants';
import { getDeviceRoles, isControllerRole } from './roles';

/** In the order of the list: keep the process safe, cut the way to it, then the attacker's way in and out, then the rest. */
const MEASURE_REASONS = [
  'controllerHit',
  'reachesController',
  'heldSupervisory',
  'callOut',
  'held',
  'accountUsed',
  'attacker',
  'entered',
  'suspect',
  'scanner',
] as const;
export type MeasureReason = (typeof MEASURE_REASONS)[number];

/** Its `steps` are those that call for it. */
export interface PlannedMeasure extends Participant {
  type: MeasureType;
  reason: MeasureReason;
  /** What this examination gives way to once an analyst confirms its alerts. */
  ifConfirmed?: Exclude<MeasureType, 'consult' | 'examine'>;
}

/** `hostile` are the participants that are the attacker's own, and `sweeps` the bursts that show nothing of their targets. */
export function planContainment(
  analysis: Analysis,
  participants: Participant[],
  hostile: Participant[],
  sweeps: ReadonlySet<number>,
): PlannedMeasure[] {
  const { entities } = analysis;
  const roles = getDeviceRoles(analysis);
  const isController = ({ kind, id }: Participant): boolean => kind === 'device' && isControllerRole(roles.get(id));
  // The block of a URL's domain covers it.
  const isUrl = ({ kind, id }: Participant): boolean => kind === 'entity' && entities.getEntity(id).type === 'url';

  function planForSiteAsset(participant: Participant): PlannedMeasure | undefined {
    // This comes first, so that no other rule ever sees a controller.
    if (isController(participant)) return planForController(analysis, participant);
    if (isAccount(analysis, participant)) return planForAccount(analysis, participant);
    return isOnSite(analysis, participant) ? planForHost(analysis, participant, sweeps) : undefined;
  }

  const measures = [
    ...participants.flatMap((participant) => planForSiteAsset(participant) ?? []),
    ...hostile
      .filter((participant) => !isController(participant) && !isUrl(participant))
      .map((participant) => planBlock(analysis, participant)),
  ];

  // Among measures with one reason: whatever reaches the most devices, and then the order of the participants' gravest steps.
  const ranked = measures.map((measure) => ({
    measure,
    rank: MEASURE_REASONS.indexOf(measure.reason),
    reach: countTargets(measure),
  }));
  return ranked.sort((a, b) => a.rank - b.rank || b.reach - a.reach).map(({ measure }) => measure);
}

function countTargets({ kind, id, steps }: Participant): number {
  const attacks = steps.filter(({ source, classification }) => source === id && classification.effect !== 'probe');
  return kind === 'device' ? new Set(attacks.map(({ target }) => target)).size : 0;
}

const keepSteps = (analysis: Analysis, participant: Participant, ...exposures: Exposure[]): Participant => ({
  ...participant,
  steps: participant.steps.filter((step) => exposures.includes(getStepExposure(analysis, participant, step))),
});

function planForController(analysis: Analysis, participant: Participant): PlannedMeasure | undefined {
  const exposure = getWorstExposure(analysis, participant);
  if (exposure === 'probed') return undefined;
  if (exposure === 'held' || exposure === 'hit')
    return { ...keepSteps(analysis, participant, 'held', 'hit'), type: 'consult', reason: 'controllerHit' };
  return { ...keepSteps(analysis, participant, exposure), type: 'consult', reason: 'suspect' };
}

/** An account whose password was only guessed at needs no reset. A machine's account is dealt with by isolating it. */
function planForAccount(analysis: Analysis, participant: Participant): PlannedMeasure | undefined {
  if (getParticipantName(analysis, participant).endsWith('$')) return undefined;
  const used = keepSteps(analysis, participant, 'held', 'hit');
  return used.steps.length ? { ...used, type: 'reset', reason: 'accountUsed' } : undefined;
}

function planForHost(
  analysis: Analysis,
  participant: Participant,
  sweeps: ReadonlySet<number>,
): PlannedMeasure | undefined {
  const exposure = getWorstExposure(analysis, participant);
  if (exposure === 'attempted' || exposure === 'probed') return undefined;
  const worst = keepSteps(analysis, participant, exposure);
  // To isolate an address that many machines share would cut them all off.
  const type = analysis.directory.facts(participant.id).shared ? 'examine' : 'isolate';
  const compromised = { ...keepSteps(analysis, participant, 'held', 'hit'), type } as const;
  if (exposure === 'held') {
    if (worst.steps.some((step) => reachesController(analysis, step)))
      return { ...compromised, reason: 'reachesController' };
    if (getDeviceRoles(analysis).get(participant.id) === 'supervisory')
      return { ...compromised, reason: 'heldSupervisory' };
    if (worst.steps.some(({ classification }) => classification.effect !== 'probe'))
      return { ...compromised, reason: 'held' };
  }
  if (compromised.steps.some((step) => isLikelyEntry(analysis, participant, step)))
    return { ...compromised, reason: 'entered' };
  if (worst.steps.every(({ burst, source }) => sweeps.has(burst) && source !== participant.id)) return undefined;
  return { ...worst, type: 'examine', reason: 'suspect' };
}

/** A login that the device reports of itself may be anyone's, and a mail must still be opened. */
function isLikelyEntry(analysis: Analysis, participant: Participant, step: Step): boolean {
  const { effect, intent } = step.classification;
  return (
    getStepExposure(analysis, participant, step) === 'hit' &&
    effect === 'entry' &&
    (step.source !== NONE || intent === 'hostile')
  );
}

function planBlock(analysis: Analysis, participant: Participant): PlannedMeasure {
  const { steps } = participant;
  const createBlock = (reason: MeasureReason): PlannedMeasure => ({ ...participant, type: 'block', reason });
  if (participant.kind === 'device' && steps.some((step) => reachesController(analysis, step)))
    return createBlock('reachesController');
  if (steps.some(isCallOut)) return createBlock('callOut');
  const doesHarm = steps.some(({ classification: { effect } }) => effect !== 'probe' && effect !== 'none');
  return createBlock(doesHarm || findIndicatorLists(analysis, participant).length ? 'attacker' : 'scanner');
}

function reachesController(analysis: Analysis, { source, target, classification }: Step): boolean {
  const isAimed = classification.effect !== 'probe' || classification.control !== undefined;
  return source !== NONE && source !== target && isAimed && isControllerRole(getDeviceRoles(analysis).get(target));
}
