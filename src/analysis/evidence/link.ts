// How likely a burst is to be an attack's next step after a given one, or after none.
import { isAttackStep } from '../../catalog/traits';
import { BURST_GAP } from '../../model/bursts';
import { HIGH, LOW } from '../../model/matrix';
import { DAY, HOUR, MINUTE } from '../../model/time';
import { NONE } from '../../table/columns';
import { SUPPLIED_WEIGHT } from '../constants';
import { isCallHome, type AnalysisContext } from '../context';
import { NOWHERE, type DeviceDirectory } from '../devices/directory';
import type { CandidateStep } from '../link/candidate-step';
import { findRarestSharedEntity } from '../link/candidates';
import type { NetworkRoutes } from '../link/routes';
import { entersTarget, type Link, type LinkRelation, type Step } from '../link/step';
import { getCellIndex } from '../matrix';
import { defineFeatures, logCount } from './features';

export const LINK_FEATURES = defineFeatures({
  // The step itself.
  base: 'either',
  kind: 'for',
  matrix: 'for',
  baseline: 'for',
  fan: 'either',
  lesserMembers: 'for',
  commands: 'either',
  grave: 'for',
  getsIn: 'either',
  history: 'either',
  futile: 'against',
  // False alarms come in clusters too, so a burst is less of a surprise just after a similar one.
  afterRepeat: 'either',
  afterPeer: 'against',
  afterAny: 'against',
  // With no step before it.
  start: 'either',
  startFromOutside: 'either',
  startWithHistory: 'either',
  startBaseline: 'either',
  startUnentered: 'against',
  // What the two have in common.
  repeat: 'either',
  repeatBaseline: 'against',
  sameActor: 'either',
  // Most outsiders try something and go away. One that the site's devices call has got further.
  calledOutsider: 'for',
  enteredBefore: 'either',
  futileBefore: 'against',
  afterDamage: 'against',
  fanBefore: 'against',
  reachesBack: 'either',
  sameTarget: 'either',
  sameOutsideTarget: 'either',
  rareEntity: 'for',
  sameThreat: 'either',
  // The order of tactics.
  laterTactic: 'either',
  earlierTactic: 'either',
  atOnce: 'for',
  flurry: 'for',
  anomalyDelay: 'either',
  tellingDelay: 'either',
  // The delay.
  longDelay: 'against',
  busyDelay: 'against',
  outsideDelay: 'for',
  // Two unusual steps do not meet on a quiet device by chance, however far apart they are.
  bothUnusual: 'for',
  bothUnusualDelay: 'for',
  // An attacker who has been slow so far is likely to stay so.
  pacedDelay: 'for',
  repeatDelay: 'against',
  // With no device in common: an unseen hop, or one cause seen on two devices.
  unseen: 'either',
  unseenGrave: 'for',
  unseenDelay: 'against',
  unseenLongDelay: 'against',
  unseenDownward: 'for',
  unseenSkipsDmz: 'against',
  unseenKnownPath: 'for',
  unseenFromProbe: 'either',
  unseenCoincidence: 'either',
});
const F = LINK_FEATURES.at;

/** How close the nearest unusual bursts before a step are, whether they are attack or not. */
export interface NearbyActivity {
  repeat: number;
  peer: number;
  any: number;
  /** Those of its own actor. */
  own: number;
  /** The step's `CandidateGroup.pace`. */
  pace: number;
}

/** 1 for bursts that start together, and a half at a minute. */
const computeCloseness = (from: Step, to: Step): number => 1 / (1 + (to.start - from.start) / MINUTE);

/** 1 for equal delays, and a half if one is twice the other. */
const measureLikeness = (a: number, b: number): number => a && Math.min(a, b) / Math.max(a, b);

const areDistinctAttackSteps = (from: Step, to: Step): boolean =>
  isAttackStep(from) && isAttackStep(to) && from.threat !== to.threat;

export function measureNearbyActivity(step: CandidateStep, predecessors: CandidateStep[]): NearbyActivity {
  const nearby: NearbyActivity = { repeat: 0, peer: 0, any: 0, own: 0, pace: 0 };
  let nearest = Infinity;
  for (const other of predecessors) {
    if (!other.group.lead.isUnusual) continue;
    const gap = step.start - other.start;
    const leadsHere = other.actor === step.actor || other.target === step.actor;
    if (gap > BURST_GAP && gap < nearest && leadsHere && areDistinctAttackSteps(other, step)) {
      nearest = gap;
      nearby.pace = other.group.pace ? (gap + other.group.pace) / 2 : gap;
    }
    if (other.series === step.series) nearby.repeat = 1;
    else if (other.actor === step.actor) nearby.own += other.group.threats / (1 + gap / BURST_GAP);
    else if (other.threat === step.threat) nearby.peer += 1 / (1 + gap / HOUR);
    else nearby.any += computeCloseness(other, step);
  }
  return nearby;
}

/** The features that all of a step's options have. `addStartFeatures` and `addLinkFeatures` add to them. */
export function computeStepFeatures(step: CandidateStep, nearby: NearbyActivity, x: Float64Array): void {
  x.fill(0);
  x[F.base] = 1;
  x[F.kind] = step.evidence.kind;
  x[F.matrix] = step.evidence.matrix;
  x[F.baseline] = step.evidence.baseline;
  x[F.fan] = Math.log(step.group.ends);
  x[F.lesserMembers] = step.group.meanPrior - step.prior;
  x[F.commands] = Number(step.classification.control !== undefined && step.classification.effect === 'action');
  x[F.grave] = Number(step.classification.intent === 'hostile');
  x[F.getsIn] = Number(step.classification.effect === 'entry' || step.classification.effect === 'attempt');
  x[F.history] = step.history;
  x[F.futile] = Number(step.futile);
  x[F.afterRepeat] = nearby.repeat;
  x[F.afterPeer] = logCount(nearby.peer);
  x[F.afterAny] = logCount(nearby.any);
}

export function addStartFeatures({ directory, baseline }: AnalysisContext, step: CandidateStep, x: Float64Array): void {
  x[F.start] = 1;
  x[F.startBaseline] = step.evidence.baseline;
  x[F.startFromOutside] = Number(!directory.isInside(step.actor));
  x[F.startWithHistory] = step.history;
  x[F.startUnentered] = Number(directory.isDevice(step.actor) && baseline.countIncoming(step.actor) > 0);
}

/** Behind NAT or in a VPN pool, one address is many machines. */
const isSameMachine = (directory: DeviceDirectory, a: number, b: number): boolean =>
  a === b && directory.places[a] !== NOWHERE && !directory.facts(a).shared;

function findRelation({ directory }: AnalysisContext, from: CandidateStep, to: CandidateStep): LinkRelation {
  if (from.series === to.series) return 'repeat';
  if (isSameMachine(directory, from.actor, to.actor)) return 'sameActor';
  if (isSameMachine(directory, from.target, to.actor)) return 'foothold';
  if (isSameMachine(directory, from.actor, to.target)) return 'reachesBack';
  if (isSameMachine(directory, from.target, to.target)) return 'sameTarget';
  return findRarestSharedEntity(from, to) ? 'sameEntity' : 'unseen';
}

function findCommonDevice(relation: LinkRelation, { actor, target }: Step): number {
  if (relation === 'sameEntity' || relation === 'unseen') return NONE;
  return relation === 'reachesBack' || relation === 'sameTarget' ? target : actor;
}

/** What two steps have in common. */
export function createLink(context: AnalysisContext, from: CandidateStep, to: CandidateStep, isFolded = false): Link {
  const relation = findRelation(context, from, to);
  const entity = findRarestSharedEntity(from, to)?.id;
  return { from, to, relation, device: findCommonDevice(relation, to), entity, isFolded };
}

/** Many devices use one mail server too, so ordinary traffic to the same outside address counts by how unusual it is. */
function rateSharedServer(from: CandidateStep, to: CandidateStep): number {
  const isTelling = isCallHome(to.classification) || to.classification.intent === 'hostile';
  return isTelling ? 1 : (from.probability * to.probability) ** (1 / 4);
}

export function addLinkFeatures(
  context: AnalysisContext,
  routes: NetworkRoutes,
  from: CandidateStep,
  to: CandidateStep,
  nearby: NearbyActivity,
  x: Float64Array,
): void {
  const { directory, baseline } = context;
  const relation = findRelation(context, from, to);
  const device = findCommonDevice(relation, to);
  const gap = Math.max(0, to.start - from.end);
  const logHours = logCount(gap / HOUR);
  if (relation === 'repeat') {
    x[F.repeat] = 1;
    x[F.repeatBaseline] = to.evidence.baseline;
    x[F.repeatDelay] = logHours;
    return;
  }

  const shared = findRarestSharedEntity(from, to);
  if (shared) x[F.rareEntity] = Math.sqrt(shared.rarity);
  x[F.fanBefore] = from.actor === to.actor ? 0 : Math.log(from.group.ends);
  x[F.futileBefore] = Number(from.futile);
  x[F.afterDamage] = Number(from.classification.tactic === 'impact' || from.classification.tactic === 'exfiltration');
  x[F.pacedDelay] = Math.sqrt(from.probability * measureLikeness(gap, from.group.pace)) * logHours;
  const noveltyRate = baseline.computeNoveltyRate(device === NONE ? to.actor : device, isAttackStep(to));
  // Two steps may well meet by chance on an entity that is in wide use.
  const tie = device === NONE ? x[F.rareEntity] : 1;
  if (areDistinctAttackSteps(from, to))
    x[F.bothUnusual] = (tie * Math.sqrt(from.probability * to.probability)) / (1 + noveltyRate);
  x[F.bothUnusualDelay] = x[F.bothUnusual] * logHours;
  if (device === NONE) return addUnseenHopFeatures(routes, from, to, gap, x);

  const isInside = directory.isInside(device);
  if (relation === 'sameActor') x[F.sameActor] = Number(isInside);
  if (!isInside && device === to.actor) x[F.calledOutsider] = Number(baseline.countIncoming(device) > 0);
  if (relation === 'reachesBack') x[F.reachesBack] = 1;
  if (relation === 'sameTarget') {
    x[F.sameTarget] = Number(isInside);
    x[F.sameOutsideTarget] = isInside ? 0 : rateSharedServer(from, to);
  }
  if (relation === 'foothold') x[F.enteredBefore] = Number(entersTarget(from, directory));
  const tacticsOnward = from.classification.tactic && to.classification.tactic ? to.tacticRank - from.tacticRank : 0;
  x[F.laterTactic] = Number(tacticsOnward > 0);
  x[F.earlierTactic] = Number(tacticsOnward < 0);
  x[F.sameThreat] = Number(from.threat === to.threat);
  x[F.atOnce] = computeCloseness(from, to);
  x[F.flurry] = to.isUnusual ? 0 : logCount(nearby.own);
  x[F.longDelay] = logHours;
  x[F.tellingDelay] = Number(areDistinctAttackSteps(from, to)) * logHours;
  x[F.anomalyDelay] = Number(to.classification.intent === 'odd') / (1 + gap / HOUR);
  x[F.outsideDelay] = isInside ? 0 : logHours / Math.sqrt(Math.max(1, baseline.countIncoming(device)));
  x[F.busyDelay] = baseline.hasBackground(to.actor) ? logCount((gap / DAY) * noveltyRate) : 0;
}

function addUnseenHopFeatures(
  routes: NetworkRoutes,
  from: CandidateStep,
  to: CandidateStep,
  gap: number,
  x: Float64Array,
): void {
  const source = from.reached;
  x[F.unseen] = 1;
  x[F.unseenGrave] = Number(to.classification.tactic === 'impact' || to.classification.control !== undefined);
  x[F.unseenDelay] = logCount(gap / MINUTE);
  x[F.unseenLongDelay] = logCount(gap / HOUR);
  x[F.unseenCoincidence] =
    Number(from.source === NONE && to.source === NONE && to.classification.effect !== 'action') *
    computeCloseness(from, to);
  x[F.unseenDownward] = Math.sign(routes.countLevelsDown(source, to.actor));
  x[F.unseenSkipsDmz] = Number(routes.skipsDmz(source, to.actor));
  x[F.unseenFromProbe] = Number(from.classification.effect === 'probe');
  x[F.unseenKnownPath] = Number(routes.isKnownPath(source, to.actor));
}

/** What a supplied matrix says of a step's threat moving on to a device. It is taken at its word, not fitted. */
export function weighSuppliedCell({ matrix }: AnalysisContext, { threat, source }: Step, device: number): number {
  if (source === NONE || threat === NONE || !matrix.given.size) return 0;
  const cell = getCellIndex(matrix, threat, device);
  if (!matrix.given.has(cell)) return 0;
  return SUPPLIED_WEIGHT * (Number(matrix.levels[cell] === HIGH) - Number(matrix.levels[cell] === LOW));
}
