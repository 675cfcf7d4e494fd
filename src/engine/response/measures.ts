// A chain's "Contain first", with what the journal says has been done.
import type { Analysis } from '../../analysis/analyse';
import { nameKey } from '../../analysis/devices/host-names';
import type { Chain } from '../../analysis/rank';
import { contentId } from '../../model/id';
import { isDismissed, type Measure } from '../../model/response';
import { entriesOf, type Action, type EntryOf } from '../../model/triage';
import { planContainment, type PlannedMeasure } from '../../response/containment';
import { findCutOff, needsOwner } from '../../response/cut-off';
import { findHostile } from '../../response/indicators';
import { findParticipants, nameSubject } from '../../response/participants';
import { describeAction, describeCutOff, describeGrounds } from '../../response/sentences';
import { oncePer } from '../../table/groups';
import type { Verdicts } from '../judgements/verdicts';
import type { Picture } from '../picture';

type Containment = Extract<Action, { type: 'contain' }>;

function plan(picture: Picture, chain: Chain) {
  const { analysis } = picture;
  const standing = chain.steps.filter(
    (step) => !isDismissed({ judgement: picture.judgementOf((step.recovery?.needed ?? step).burst) }),
  );
  const steps = standing.filter(({ isRoutine }) => !isRoutine);
  // What the attacker took in an earlier case is still theirs.
  const earlier = standing.length ? (chain.earlier?.steps ?? []) : [];
  const participants = findParticipants(analysis, [...earlier, ...steps]);
  const hostile = findHostile(analysis, participants);
  const measures = planContainment(analysis, participants, hostile);
  return {
    isDismissed: !standing.length,
    own: new Set(steps),
    bursts: new Set(steps.map(({ burst }) => burst)),
    participants,
    hostile,
    measures,
  };
}

export type Response = ReturnType<typeof plan>;

// A tick changes neither the analysis nor the verdicts, so it does not plan again.
const plans = oncePer((_: Analysis) => oncePer((_: Verdicts) => new WeakMap<Chain, Response>()));

/** What follows from a chain's steps, but for routine ones and those that were judged false or authorised. */
export function planResponse(picture: Picture, chain: Chain): Response {
  const known = plans(picture.analysis)(picture.verdicts);
  const response = known.get(chain) ?? plan(picture, chain);
  known.set(chain, response);
  return response;
}

export const identifyMeasure = ({ analysis }: Picture, measure: PlannedMeasure): string =>
  contentId(measure.type, measure.kind, nameSubject(analysis, measure));

/** A tick is about its target and not about a chain: a host that is isolated is so for every chain. */
export function describeContainment(
  { analysis, matcher }: Picture,
  { type, kind, id, steps }: PlannedMeasure,
): Containment {
  const until = steps.reduce((latest, { end }) => Math.max(latest, end), -Infinity);
  const target = kind === 'device' ? { device: matcher.refOf(id) } : { entity: analysis.entities.entity(id) };
  return { type: 'contain', measure: type, until, ...target };
}

/** A device is found again by any of its names. Its site counts only while the case has that site beside others. */
function listKeys({ analysis: { directory } }: Picture, { measure, device, entity }: Containment): string[] {
  if (!device) return [JSON.stringify([measure, entity?.type, entity?.value])];
  const site = directory.sites.length > 1 && directory.sites.includes(device.site) ? device.site : '';
  return device.ids.map((id) => JSON.stringify([measure, site, nameKey(id)]));
}

const indexTicks = oncePer(
  (picture: Picture) =>
    new Map(
      entriesOf(picture.entries, 'contain').flatMap((entry) =>
        listKeys(picture, entry.action).map((key): [string, EntryOf<'contain'>] => [key, entry]),
      ),
    ),
);

export function findTick(picture: Picture, measure: PlannedMeasure): Pick<Measure, 'done' | 'lapsed'> {
  const ticks = indexTicks(picture);
  if (!ticks.size) return {};
  const now = describeContainment(picture, measure);
  const entry = listKeys(picture, now)
    .map((key) => ticks.get(key))
    .find(Boolean);
  if (!entry) return {};
  const { id, by, at, note, action } = entry;
  const tick = { entry: id, by, at, note };
  // Alerts from before the tick may arrive late. Only one from after it shows that the measure has not held.
  return now.until > Math.max(at, action.until) ? { lapsed: tick } : { done: tick };
}

export function explainMeasure(picture: Picture, { bursts, own }: Response, measure: PlannedMeasure): Measure {
  const { analysis } = picture;
  const cutOff = findCutOff(analysis, measure, bursts);
  const step = measure.steps.find((other) => own.has(other));
  return {
    id: identifyMeasure(picture, measure),
    type: measure.type,
    title: describeAction(analysis, measure),
    reason: describeGrounds(analysis, measure),
    cutOff: describeCutOff(analysis, measure, cutOff),
    needsOwner: needsOwner(measure, cutOff),
    node: step && picture.idOf(step),
    ...findTick(picture, measure),
  };
}
