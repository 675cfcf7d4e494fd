// The devices, accounts and other things that a chain's steps involve, each with its own steps.
import type { Analysis } from '../analysis/analyse';
import { NOWHERE, PRIVATE } from '../analysis/devices/directory';
import { createGravityRanker, isCallOut } from '../analysis/explain/gravity';
import type { Step } from '../analysis/link/step';
import { isBuiltInAccount } from '../model/entity';
import { EXPOSURES, type Exposure } from '../model/response';
import { NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { maxBy } from '../table/order';
import { getDeviceRoles, touchesProcess } from './roles';

/** A device or an entity, by its number. An account that is the end of an alert is a device. */
export interface ParticipantRef {
  kind: 'device' | 'entity';
  id: number;
}

export interface Participant extends ParticipantRef {
  /** The gravest first, and the latest among equals. */
  steps: Step[];
}

/** Those of the gravest steps come first. */
export function findParticipants(analysis: Analysis, steps: Step[]): Participant[] {
  const { directory, entities } = analysis;
  const rateGravity = createGravityRanker(analysis, steps);
  const gravities = new Map(steps.map((step) => [step, rateGravity(step)]));
  const gravestFirst = steps.toReversed().sort((a, b) => (gravities.get(b) ?? 0) - (gravities.get(a) ?? 0));
  // An account may be the end of one alert and be named in another.
  const accountEnds = new Map(
    steps
      .flatMap(({ source, target }) => [source, target])
      .flatMap((end) => (directory.isAccount(end) ? [[directory.label(end), end] as const] : [])),
  );

  const participants = new Map<string, Participant>();
  function add(kind: ParticipantRef['kind'], id: number, step: Step): void {
    const ownSteps = getOrCreate(participants, `${kind} ${id}`, () => ({ kind, id, steps: [] })).steps;
    if (ownSteps.at(-1) !== step) ownSteps.push(step);
  }
  for (const step of gravestFirst) {
    for (const end of [step.target, step.source])
      if (end !== NONE && directory.places[end] !== NOWHERE) add('device', end, step);
    for (const id of step.recovery ? [] : entities.listInBurst(step.burst)) {
      const asEnd = entities.isAccount(id) ? accountEnds.get(entities.getEntity(id).value) : undefined;
      if (asEnd === undefined) add('entity', id, step);
      else add('device', asEnd, step);
    }
  }
  return [...participants.values()].filter(
    (participant) => !isAccount(analysis, participant) || !isBuiltInAccount(getParticipantName(analysis, participant)),
  );
}

export const isAccount = ({ directory, entities }: Analysis, { kind, id }: ParticipantRef): boolean =>
  kind === 'device' ? directory.isAccount(id) : entities.getEntity(id).type === 'account';

/** Inventories lack hosts, so a private address in none of its ranges counts too, if it enters the chain as a victim. */
export function isOnSite({ directory }: Analysis, { kind, id, steps }: Participant): boolean {
  if (kind === 'entity') return false;
  if (directory.places[id] !== PRIVATE) return directory.isInside(id);
  const first = maxBy(steps, ({ start }) => -start);
  if (!first) return false;
  // An alert without a source is the host's report on itself.
  return first.source === NONE || id === (isCallOut(first) ? first.actor : first.target);
}

export const getParticipantName = ({ directory, entities }: Analysis, { kind, id }: ParticipantRef): string =>
  kind === 'device' ? directory.name(id) : entities.getEntity(id).value;

/** Whether the participant does the step, to another or on itself, and is not only where it is aimed. */
export function isActing({ kind, id }: ParticipantRef, { actor, source, target, classification }: Step): boolean {
  // An account that is the end of one step may be only named in another.
  const isOnlyNamed = kind === 'entity' || (id !== source && id !== target);
  if (isOnlyNamed) return classification.effect === 'action';
  return actor === id && (source !== NONE || classification.effect === 'action');
}

/** A victim's call-out is no attack on its proxy or name server. At a part of the control system it may be one. */
const isOnlyContacted = (analysis: Analysis, { kind, id }: ParticipantRef, step: Step): boolean =>
  kind === 'device' && isCallOut(step) && !touchesProcess(getDeviceRoles(analysis).get(id));

/** What one step shows of a participant. */
export function getStepExposure(analysis: Analysis, participant: ParticipantRef, step: Step): Exposure {
  const { effect, intent } = step.classification;
  if (effect === 'none') return 'unusual';
  if (isActing(participant, step)) return intent === 'routine' || intent === 'odd' ? 'unusual' : 'held';
  if (effect === 'probe') return 'probed';
  if (isOnlyContacted(analysis, participant, step)) return 'unusual';
  return step.futile || effect === 'attempt' ? 'attempted' : 'hit';
}

export const getWorstExposure = (analysis: Analysis, participant: Participant): Exposure =>
  EXPOSURES.find((exposure) =>
    participant.steps.some((step) => getStepExposure(analysis, participant, step) === exposure),
  ) ?? 'probed';
