// Where the attacker came from, when a device acts and no alert shows a way in.
import { MINUTE } from '../../model/time';
import { NONE } from '../../table/columns';
import { UNUSUAL_FROM } from '../constants';
import { isCallHome, type AnalysisContext } from '../context';
import { LISTED } from '../devices/directory';
import { UNUSUAL_PRIOR } from '../link/candidates';
import type { NetworkRoutes } from '../link/routes';
import type { Link, Step } from '../link/step';
import { defineFeatures, createFeatureVector, logCount, toProbability, computeWeightedSum } from './features';

export const HOP_FEATURES = defineFeatures({
  // Whether there was a hop at all.
  base: 'either',
  listed: 'for',
  onNetwork: 'for',
  otherWayIn: 'against',
  unusualWayIn: 'against',
  chainMoves: 'for',
  atOnce: 'against',
  wayIn: 'for',
  linked: 'for',
  goesOn: 'for',
  hasTactic: 'for',
  // From where.
  shown: 'for',
  recency: 'against',
  hasActed: 'for',
  sideBranch: 'against',
  sameZone: 'for',
  downward: 'for',
  skipsDmz: 'against',
  knownPath: 'for',
  probed: 'for',
  sibling: 'for',
  twin: 'against',
  contacted: 'for',
  sourceSuspicion: 'for',
  stale: 'against',
});
const F = HOP_FEATURES.at;

/** A device that the attacker holds, or an outside address that they use. */
export interface Foothold {
  device: number;
  /** The chain's steps by which it acts or was entered, in order. */
  steps: Step[];
  /** The steps by which it gets into other devices, at any time in the chain. */
  moves: Step[];
}

/** A device that acts with no way in, at the moment of its first step. */
export interface ChainGap {
  needed: Step;
  /** By which it is in the chain. */
  link?: Link;
  /** The most recently entered first. */
  footholds: Foothold[];
  /** The chain's step before it. */
  previous: Step;
  /** All that each device does in the chain. */
  acts: Map<number, Step[]>;
  /** The chain's steps that do show a way into a device. */
  entries: Step[];
  /** Alerts outside the chain that could be its way in, in order of time. */
  alerts: Step[];
}

/** A real alert for the hop, however weak, is better than a guess. */
export const findObservedHop = ({ alerts }: ChainGap, { device, steps }: Foothold): Step | undefined =>
  alerts.findLast(({ source, start }) => source === device && start >= steps[0].start);

/** The attacker's own machine is in no inventory, raises no alert of its own and calls no outside address. It only attacks. */
export const mayBeAttackerDevice = ({ directory }: AnalysisContext, device: number, acts: Step[]): boolean =>
  directory.places[device] !== LISTED &&
  !acts.some((step) => step.source === NONE || (isCallHome(step.classification) && !directory.isInside(step.target)));

function computeRouteFeatures(routes: NetworkRoutes, source: number, target: number, x: Float64Array): Float64Array {
  x[F.sameZone] = Number(routes.isSameZone(source, target));
  x[F.downward] = Math.sign(routes.countLevelsDown(source, target));
  x[F.skipsDmz] = Number(routes.skipsDmz(source, target));
  x[F.knownPath] = Number(routes.isKnownPath(source, target));
  return x;
}

const routeFeatures = createFeatureVector(HOP_FEATURES);

/** How easily an attacker gets from one device to another, in log-odds. */
export const weighRoute = (
  { weights }: AnalysisContext,
  routes: NetworkRoutes,
  source: number,
  target: number,
): number => computeWeightedSum(weights.hop, computeRouteFeatures(routes, source, target, routeFeatures));

export function computeHopFeatures(
  context: AnalysisContext,
  routes: NetworkRoutes,
  gap: ChainGap,
  foothold: Foothold,
  x: Float64Array,
): Float64Array {
  const { directory, baseline } = context;
  const { needed, footholds, previous, acts } = gap;
  const { device: source, steps, moves } = foothold;
  const target = needed.actor;
  const own = acts.get(target) ?? [];
  const isOnNetwork = (device: number): boolean =>
    baseline.countIncoming(device) > 0 || (acts.get(device) ?? []).some((step) => step.source !== NONE);
  const measureWait = ({ start }: Step): number => MINUTE + needed.start - start;
  const probes = steps.filter(({ actor, classification }) => actor === source && classification.effect === 'probe');
  const otherWaysIn = gap.alerts.filter((alert) => alert.source !== source && !alert.futile);
  x.fill(0);
  x[F.base] = 1;
  x[F.listed] = Number(directory.places[target] === LISTED);
  x[F.onNetwork] = Number(isOnNetwork(source) && isOnNetwork(target));
  x[F.otherWayIn] = Number(otherWaysIn.some(({ start }) => start >= previous.start));
  x[F.unusualWayIn] = Number(otherWaysIn.some(({ prior }) => prior >= UNUSUAL_PRIOR));
  x[F.shown] = Number(findObservedHop(gap, foothold) !== undefined);
  x[F.chainMoves] = Number(gap.entries.length > 0);
  x[F.atOnce] = MINUTE / measureWait(previous);
  x[F.linked] = logCount(gap.link?.weight ?? 0);
  x[F.goesOn] = Number(own.some(({ threat }) => threat !== needed.threat));
  x[F.hasTactic] = Number(own.some(({ classification }) => classification.tactic));
  x[F.wayIn] = routes.rateWayIn(target);

  x[F.recency] = logCount(footholds.indexOf(foothold));
  x[F.stale] = Math.log(measureWait(steps[steps.length - 1]) / measureWait(previous));
  x[F.sourceSuspicion] = Math.log(steps.reduce((sum, { prior }) => sum + toProbability(prior), UNUSUAL_FROM));
  x[F.hasActed] = Number(acts.has(source));
  x[F.sideBranch] = Number(steps[0].target === source && routes.countLevelsDown(steps[0].actor, source) < 0);
  computeRouteFeatures(routes, source, target, x);
  x[F.probed] = Number(probes.some((probe) => probe.target === target));
  // A twin is a device of the target's type whose first act is the same. They are likely to have one source.
  const isTwin = (device: number): boolean =>
    acts.get(device)?.[0].threat === needed.threat && directory.facts(device).type === directory.facts(target).type;
  x[F.sibling] = Number(moves.some((move) => isTwin(move.target)));
  x[F.twin] = Number(isTwin(source));
  x[F.contacted] = Number(own.some((step) => step.target === source));
  return x;
}
