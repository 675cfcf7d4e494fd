// How likely a burst is to be an attack's next step after a given one, or after none.
import { DMZ_LEVEL } from '../../catalog/device-classes';
import { BURST_GAP } from '../../model/bursts';
import { HIGH, LOW } from '../../model/matrix';
import { DAY, HOUR, MINUTE } from '../../model/time';
import { NONE } from '../../table/columns';
import { SUPPLIED_WEIGHT } from '../constants';
import type { AnalysisContext } from '../context';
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
  echoes: 'either',
  lesserMembers: 'for',
  commands: 'either',
  grave: 'for',
  getsIn: 'either',
  anomaly: 'either',
  history: 'either',
  isolated: 'for',
  futile: 'against',
  // False alarms come in clusters too, so a burst is less of a surprise just after a similar one.
  afterRepeat: 'either',
  afterPeer: 'against',
  afterAny: 'against',
  // With no step before it.
  start: 'either',
  startFromOutside: 'either',
  startGetsIn: 'for',
  startWithHistory: 'either',
  startBaseline: 'either',
  startUnentered: 'against',
  startDeep: 'against',
  // What the two have in common.
  repeat: 'either',
  repeatBaseline: 'against',
  sameActor: 'either',
  sameOutsideActor: 'either',
  enteredBefore: 'either',
  attemptedBefore: 'either',
  touchedBefore: 'either',
  futileBefore: 'against',
  afterDamage: 'against',
  fanBefore: 'against',
  seriesBefore: 'against',
  reachesBack: 'either',
  sameTarget: 'either',
  sameOutsideTarget: 'either',
  commonTarget: 'against',
  rareAccount: 'for',
  rareEntity: 'for',
  sameThreat: 'either',
  // The order of tactics.
  laterTactic: 'either',
  earlierTactic: 'either',
  enteredTwice: 'either',
  atOnce: 'for',
  flurry: 'for',
  anomalyDelay: 'either',
  tellingDelay: 'either',
  // The delay.
  longDelay: 'against',
  busyDelay: 'against',
  isolatedDelay: 'for',
  outsideDelay: 'for',
  slowerThanBefore: 'against',
  pacedBefore: 'for',
  repeatDelay: 'against',
  // With no device in common: an unseen hop, or one cause seen on two devices.
  unseen: 'either',
  unseenGrave: 'for',
  unseenDelay: 'against',
  unseenLongDelay: 'against',
  unseenLevels: 'against',
  unseenDownward: 'for',
  unseenSkipsDmz: 'against',
  unseenKnownPath: 'for',
  unseenCrowd: 'against',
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
  pace?: number;
}

/** 1 for bursts that start together, and a half at a minute. */
const computeCloseness = (from: Step, to: Step): number => 1 / (1 + (to.start - from.start) / MINUTE);

const isAttackStep = ({ classification }: Step): boolean =>
  classification.tactic !== undefined && classification.intent !== 'routine';

const areDistinctAttackSteps = (from: Step, to: Step): boolean =>
  isAttackStep(from) && isAttackStep(to) && from.threat !== to.threat;

export function measureNearbyActivity(step: CandidateStep, predecessors: CandidateStep[]): NearbyActivity {
  const nearby: NearbyActivity = { repeat: 0, peer: 0, any: 0, own: 0 };
  let nearest = Infinity;
  for (const other of predecessors) {
    if (!other.group.lead.isUnusual) continue;
    const gap = step.start - other.start;
    if (gap > BURST_GAP && gap < nearest && (other.actor === step.actor || other.target === step.actor)) {
      nearest = gap;
      nearby.pace = (gap + (other.group.pace ?? gap)) / 2;
    }
    if (other.series === step.series) nearby.repeat = 1;
    else if (other.actor === step.actor) nearby.own += other.group.threats / (1 + gap / BURST_GAP);
    else if (other.threat === step.threat) nearby.peer += 1 / (1 + (step.start - other.start) / HOUR);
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
  x[F.echoes] = Math.log(step.group.threats);
  x[F.lesserMembers] = step.group.meanPrior - step.prior;
  x[F.commands] = Number(step.classification.control !== undefined && step.classification.effect === 'action');
  x[F.grave] = Number(step.classification.intent === 'hostile');
  x[F.getsIn] = Number(step.classification.effect === 'entry' || step.classification.effect === 'attempt');
  x[F.anomaly] = Number(step.classification.intent === 'odd');
  x[F.isolated] = step.isolation;
  x[F.history] = step.history;
  x[F.futile] = Number(step.futile);
  x[F.afterRepeat] = nearby.repeat;
  x[F.afterPeer] = logCount(nearby.peer);
  x[F.afterAny] = logCount(nearby.any);
}

export function addStartFeatures(
  { directory, baseline }: AnalysisContext,
  routes: NetworkRoutes,
  step: CandidateStep,
  x: Float64Array,
): void {
  const { effect } = step.classification;
  x[F.start] = 1;
  x[F.startBaseline] = step.evidence.baseline;
  x[F.startFromOutside] = Number(!directory.isInside(step.actor));
  x[F.startGetsIn] = Number(effect === 'entry' || effect === 'attempt' || effect === 'delivery');
  x[F.startWithHistory] = step.history;
  x[F.startUnentered] = Number(directory.isDevice(step.actor) && baseline.countIncoming(step.actor) > 0);
  x[F.startDeep] = Number((routes.getPosition(step.actor).level ?? Infinity) <= DMZ_LEVEL);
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

/**
 * Two steps that the site has never seen do not meet on a quiet device by chance, however far apart they are. So their
 * delay counts as just an hour, and as more of itself the commoner they are or the noisier the device is.
 */
function discountDelay({ baseline }: AnalysisContext, from: CandidateStep, to: CandidateStep, device: number): number {
  const gap = Math.max(0, to.start - from.end);
  if (gap <= HOUR || !areDistinctAttackSteps(from, to)) return gap;
  const surprise = (from.rarity * to.rarity) ** 2 * Math.max(0, 1 - baseline.computeNoveltyRate(device));
  return HOUR * (gap / HOUR) ** (1 - surprise);
}

export function addLinkFeatures(
  context: AnalysisContext,
  routes: NetworkRoutes,
  from: CandidateStep,
  to: CandidateStep,
  nearby: NearbyActivity,
  x: Float64Array,
): void {
  const { directory, baseline, entities } = context;
  const relation = findRelation(context, from, to);
  const device = findCommonDevice(relation, to);
  const gap = Math.max(0, to.start - from.end);
  if (relation === 'repeat') {
    x[F.repeat] = 1;
    x[F.repeatBaseline] = to.evidence.baseline;
    x[F.repeatDelay] = logCount(gap / HOUR);
    return;
  }

  const shared = findRarestSharedEntity(from, to);
  if (shared) x[entities.isAccount(shared.id) ? F.rareAccount : F.rareEntity] = Math.sqrt(shared.rarity);
  x[F.fanBefore] = from.actor === to.actor ? 0 : Math.log(from.group.ends);
  x[F.futileBefore] = Number(from.futile);
  x[F.afterDamage] = Number(from.classification.tactic === 'impact' || from.classification.tactic === 'exfiltration');
  x[F.pacedBefore] = Number(from.group.pace !== undefined);
  x[F.slowerThanBefore] = from.group.pace ? logCount(gap / from.group.pace) : logCount(gap / HOUR);
  x[F.seriesBefore] = logCount((from.start - from.group.lead.start) / HOUR);
  const delay = relation === 'unseen' ? gap : discountDelay(context, from, to, device === NONE ? to.actor : device);
  if (device === NONE) return addUnseenHopFeatures(routes, from, to, delay, x);

  const isInside = directory.isInside(device);
  if (relation === 'sameActor') x[isInside ? F.sameActor : F.sameOutsideActor] = 1;
  if (relation === 'reachesBack') x[F.reachesBack] = 1;
  if (relation === 'sameTarget') {
    x[isInside ? F.sameTarget : F.sameOutsideTarget] = 1;
    x[F.commonTarget] = Math.log(Math.max(1, baseline.countIncoming(device)));
    x[F.enteredTwice] = Number(!directory.isInside(to.actor));
  }
  if (relation === 'foothold') {
    if (!entersTarget(from, directory)) x[F.touchedBefore] = 1;
    else x[from.classification.effect === 'entry' ? F.enteredBefore : F.attemptedBefore] = 1;
  }
  const tacticsOnward = from.classification.tactic && to.classification.tactic ? to.tacticRank - from.tacticRank : 0;
  x[F.laterTactic] = Number(tacticsOnward > 0);
  x[F.earlierTactic] = Number(tacticsOnward < 0);
  x[F.sameThreat] = Number(from.threat === to.threat);
  x[F.atOnce] = computeCloseness(from, to);
  x[F.flurry] = to.isUnusual ? 0 : logCount(nearby.own);
  x[F.longDelay] = logCount(delay / HOUR);
  x[F.tellingDelay] = Number(areDistinctAttackSteps(from, to)) * x[F.longDelay];
  x[F.anomalyDelay] = Number(to.classification.intent === 'odd') / (1 + gap / HOUR);
  x[F.outsideDelay] = isInside ? 0 : logCount(gap / HOUR) / Math.sqrt(Math.max(1, baseline.countIncoming(device)));
  x[F.busyDelay] = (1 - to.isolation) * logCount((gap / DAY) * baseline.computeNoveltyRate(device));
  x[F.isolatedDelay] = from.isolation * to.isolation * x[F.longDelay];
}

function addUnseenHopFeatures(
  routes: NetworkRoutes,
  from: CandidateStep,
  to: CandidateStep,
  delay: number,
  x: Float64Array,
): void {
  const source = from.reached;
  const descent = routes.countLevelsDown(source, to.actor);
  x[F.unseen] = 1;
  x[F.unseenGrave] = Number(to.classification.tactic === 'impact' || to.classification.control !== undefined);
  x[F.unseenDelay] = logCount(delay / MINUTE);
  x[F.unseenLongDelay] = logCount(delay / HOUR);
  x[F.unseenCoincidence] =
    Number(from.source === NONE && to.source === NONE && to.classification.effect !== 'action') *
    computeCloseness(from, to);
  x[F.unseenLevels] = Math.abs(descent);
  x[F.unseenDownward] = Math.sign(descent);
  x[F.unseenSkipsDmz] = Number(routes.skipsDmz(source, to.actor));
  x[F.unseenCrowd] = logCount(routes.getPosition(to.actor).alike - 1);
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
