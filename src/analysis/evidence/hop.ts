// Where the attacker came from, when a device acts and no alert shows a way in.
import { MINUTE } from '../../model/time';
import { NONE } from '../../table/columns';
import { isCallHome, type AnalysisContext } from '../context';
import { LISTED } from '../devices/directory';
import type { NetworkRoutes } from '../link/routes';
import type { Step } from '../link/step';
import { defineFeatures, createFeatureVector, logCount, saturate, computeWeightedSum } from './features';

export const HOP_FEATURES = defineFeatures({
  // Whether there was a hop at all.
  base: 'either',
  listed: 'for',
  onNetwork: 'for',
  stranger: 'against',
  otherWayIn: 'against',
  chainMoves: 'for',
  atOnce: 'against',
  startsWithProbe: 'either',
  kind: 'for',
  history: 'either',
  wayIn: 'for',
  crowd: 'against',
  // From where.
  shown: 'for',
  fromOutside: 'either',
  recency: 'against',
  latestActive: 'for',
  hasActed: 'for',
  sideBranch: 'against',
  callsHome: 'either',
  sameZone: 'for',
  levels: 'against',
  downward: 'for',
  skipsDmz: 'against',
  knownPath: 'for',
  probed: 'for',
  probedOther: 'either',
  sibling: 'for',
  twin: 'against',
  leftAlready: 'either',
  contacted: 'for',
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
  const descent = routes.countLevelsDown(source, target);
  x[F.sameZone] = Number(routes.isSameZone(source, target));
  x[F.levels] = Math.abs(descent);
  x[F.downward] = Math.sign(descent);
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
  const latest = steps[steps.length - 1];
  const probes = steps.filter(({ actor, classification }) => actor === source && classification.effect === 'probe');
  x.fill(0);
  x[F.base] = 1;
  x[F.listed] = Number(directory.places[target] === LISTED);
  x[F.onNetwork] = Number(isOnNetwork(source) && isOnNetwork(target));
  x[F.stranger] = Number(mayBeAttackerDevice(context, target, own));
  x[F.otherWayIn] = Number(
    gap.alerts.some((alert) => alert.source !== source && !alert.futile && alert.start >= previous.start),
  );
  x[F.shown] = Number(findObservedHop(gap, foothold) !== undefined);
  x[F.chainMoves] = Number(gap.entries.length > 0);
  x[F.atOnce] = 1 / (1 + (needed.start - previous.start) / MINUTE);
  x[F.startsWithProbe] = Number(needed.classification.effect === 'probe');
  x[F.history] = saturate(baseline.getHistory(needed.burst).watchedDays - 1);
  x[F.kind] = Number(
    own.some(
      ({ classification }) =>
        classification.kind === 'unknown' || (classification.effect === 'action' && classification.intent !== 'dual'),
    ),
  );
  x[F.crowd] = logCount(routes.getPosition(target).alike - 1);
  x[F.wayIn] = routes.rateWayIn(target);

  x[F.fromOutside] = Number(!directory.isInside(source));
  x[F.recency] = logCount(footholds.indexOf(foothold));
  x[F.latestActive] = Number(latest === previous);
  x[F.hasActed] = Number(acts.has(source));
  x[F.sideBranch] = Number(steps[0].target === source && routes.countLevelsDown(steps[0].actor, source) < 0);
  x[F.callsHome] = Number(steps.some((step) => step.actor === source && !directory.isInside(step.target)));
  computeRouteFeatures(routes, source, target, x);
  x[F.probed] = Number(probes.some((probe) => probe.target === target));
  x[F.probedOther] = Number(probes.length > 0 && !x[F.probed]);
  // A twin is a device of the target's type whose first act is the same. They are likely to have one source.
  const isTwin = (device: number): boolean =>
    acts.get(device)?.[0].threat === needed.threat && directory.facts(device).type === directory.facts(target).type;
  x[F.sibling] = Number(moves.some((move) => isTwin(move.target)));
  x[F.twin] = Number(isTwin(source));
  x[F.leftAlready] = Number(moves.some(({ start }) => start > needed.start));
  x[F.contacted] = Number(own.some((step) => step.target === source));
  return x;
}
