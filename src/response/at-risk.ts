// "Most at risk next": the devices near a chain's latest footholds on which the matrix rates its threats highest.
import type { Analysis } from '../analysis/analyse';
import { LISTED } from '../analysis/devices/directory';
import { countStakes } from '../analysis/evidence/chain';
import { weighRoute } from '../analysis/evidence/hop';
import { getRoutes } from '../analysis/link/routes';
import { entersTarget, type Step } from '../analysis/link/step';
import { getCellIndex, computeCellContrast } from '../analysis/matrix';
import { findThreatFit, type ThreatFit } from '../analysis/matrix/exposure';
import { LOW } from '../model/matrix';
import { MAX_NAMED_ITEMS } from '../model/format';
import { NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import { maxBy } from '../table/order';
import { distinct } from '../table/sets';

/** A link-local address is mostly a second one of a known device. */
const BROADCAST_OR_LINK_LOCAL = /\.255$|^fe80:|^169\.254\./;

/** Why a device is at risk. Devices and threats go by their numbers. */
interface RiskFactors {
  threat: number;
  level: number;
  fit: ThreatFit;
  from: number;
  route: 'probed' | 'knownPath' | 'sameZone' | 'otherZone' | 'unknown';
  /** A device of its type that the chain has already got into. */
  sibling?: number;
}

export interface DeviceAtRisk extends RiskFactors {
  device: number;
  /** The devices of the same type that are at risk for the same reasons. */
  alike: number[];
}

export function findDevicesAtRisk(analysis: Analysis, steps: readonly Step[]): DeviceAtRisk[] {
  const { directory, matrix, classifications } = analysis;
  const takeLatest = (items: number[]): number[] => distinct(items.toReversed()).slice(0, MAX_NAMED_ITEMS);
  const moves = steps.filter((step) => step.threat !== NONE && entersTarget(step, directory));
  const lateralMoves = moves.filter(({ actor }) => directory.isInside(actor));
  const entryThreats = takeLatest((lateralMoves.length ? lateralMoves : moves).map(({ threat }) => threat));
  const footholds = takeLatest(steps.flatMap(({ actor }) => (directory.isDevice(actor) ? [actor] : [])));
  const isProbe = ({ classification }: Step): boolean => classification.effect === 'probe';
  const touched = new Set(steps.flatMap((step) => (isProbe(step) ? [step.actor] : [step.actor, step.target])));
  const probes = groupBy(steps.filter(isProbe), ({ target }) => target);
  const enteredByType = new Map(moves.map(({ target }) => [directory.facts(target).type, target]));
  const mayBeNoDevice = (device: number): boolean =>
    directory.places[device] !== LISTED && BROADCAST_OR_LINK_LOCAL.test(directory.name(device));
  const routes = getRoutes(analysis);

  function findRoute(device: number, nearest: number): Pick<RiskFactors, 'from' | 'route'> {
    const prober = probes.get(device)?.findLast(({ actor }) => directory.isDevice(actor))?.actor;
    if (prober !== undefined) return { from: prober, route: 'probed' };
    if (routes.isSameZone(nearest, device)) return { from: nearest, route: 'sameZone' };
    if (routes.isKnownPath(nearest, device)) return { from: nearest, route: 'knownPath' };
    const areZonesKnown = [nearest, device].every((end) => routes.getPosition(end).zone !== undefined);
    return { from: nearest, route: areZonesKnown ? 'otherZone' : 'unknown' };
  }

  const candidates = matrix.columns.flatMap((column) => {
    const device = column.devices.find((other) => !touched.has(other) && !mayBeNoDevice(other));
    if (device === undefined) return [];
    const getCell = (threat: number): number => getCellIndex(matrix, threat, device);
    const mayWork = (threat: number): boolean =>
      matrix.levels[getCell(threat)] !== LOW && (!classifications[threat].control || column.class === 'controller');
    const threat = maxBy(entryThreats.filter(mayWork), (other) => matrix.grades[getCell(other)]);
    const rateRoute = (source: number): number => weighRoute(analysis, routes, source, device);
    const nearest = maxBy(
      footholds.filter((held) => directory.site(held) === directory.site(device)),
      rateRoute,
    );
    if (threat === undefined || nearest === undefined) return [];
    const { type, criticality } = directory.facts(device);
    const factors: RiskFactors = {
      threat,
      level: matrix.levels[getCell(threat)],
      fit: findThreatFit(classifications[threat], column),
      ...findRoute(device, nearest),
      sibling: type === undefined ? undefined : enteredByType.get(type),
    };
    return {
      device,
      factors,
      groupKey: `${Object.values(factors).join()},${criticality},${type}`,
      stakes: countStakes(analysis, device),
      weight: computeCellContrast(matrix, getCell(threat)) + rateRoute(nearest),
    };
  });

  const isProbed = ({ factors }: (typeof candidates)[number]): number => Number(factors.route === 'probed');
  candidates.sort((a, b) => b.stakes - a.stakes || isProbed(b) - isProbed(a) || b.weight - a.weight);
  return [...groupBy(candidates, ({ groupKey }) => groupKey).values()]
    .slice(0, MAX_NAMED_ITEMS)
    .map(([{ device, factors }, ...others]) => ({ device, ...factors, alike: others.map((other) => other.device) }));
}
