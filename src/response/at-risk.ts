// "Most at risk next": where the matrix rates the chain's means highest, near its latest footholds.
import type { Analysis } from '../analysis/analyse';
import { LISTED } from '../analysis/devices/directory';
import { countStakes } from '../analysis/evidence/chain';
import { weighRoute } from '../analysis/evidence/hop';
import { Routes } from '../analysis/link/routes';
import { enters, type Step } from '../analysis/link/step';
import { cellOf, contrastOf } from '../analysis/matrix';
import { findFit, type Fit } from '../analysis/matrix/exposure';
import { LOW } from '../model/matrix';
import { MOST_NAMED } from '../model/words';
import { NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import { best } from '../table/order';
import { distinct } from '../table/sets';

/** Why a device is at risk. Devices and threats go by their numbers. */
interface Grounds {
  threat: number;
  level: number;
  fit: Fit;
  from: number;
  route: 'probed' | 'knownPath' | 'sameZone' | 'otherZone';
  /** A device of its type that the chain has already got into. */
  sibling?: number;
}

export interface DeviceAtRisk extends Grounds {
  device: number;
  /** The devices of the same type that are at risk on the same grounds. */
  alike: number[];
}

export function findDevicesAtRisk(analysis: Analysis, steps: readonly Step[]): DeviceAtRisk[] {
  const { directory, matrix, classifications } = analysis;
  const latest = (items: number[]): number[] => distinct(items.toReversed()).slice(0, MOST_NAMED);
  const moves = steps.filter((step) => step.threat !== NONE && enters(step, directory));
  const within = moves.filter(({ actor }) => directory.isInside(actor));
  const means = latest((within.length ? within : moves).map(({ threat }) => threat));
  const footholds = latest(steps.flatMap(({ actor }) => (directory.isDevice(actor) ? [actor] : [])));
  const isProbe = ({ classification }: Step): boolean => classification.effect === 'probe';
  const touched = new Set(steps.flatMap((step) => (isProbe(step) ? [step.actor] : [step.actor, step.target])));
  const probes = groupBy(steps.filter(isProbe), ({ target }) => target);
  const enteredByType = new Map(moves.map(({ target }) => [directory.facts(target).type, target]));
  const mayBeBroadcast = (device: number): boolean =>
    directory.places[device] !== LISTED && directory.name(device).endsWith('.255');
  const routes = new Routes(analysis);

  function findRoute(device: number, nearest: number): Pick<Grounds, 'from' | 'route'> {
    const prober = probes.get(device)?.findLast(({ actor }) => directory.isDevice(actor))?.actor;
    if (prober !== undefined) return { from: prober, route: 'probed' };
    if (routes.isSameZone(nearest, device)) return { from: nearest, route: 'sameZone' };
    return { from: nearest, route: routes.isKnownPath(nearest, device) ? 'knownPath' : 'otherZone' };
  }

  const candidates = matrix.columns.flatMap((column) => {
    const device = column.devices.find((other) => !touched.has(other) && !mayBeBroadcast(other));
    if (device === undefined) return [];
    const cell = (threat: number): number => cellOf(matrix, threat, device);
    const mayWork = (threat: number): boolean =>
      matrix.levels[cell(threat)] !== LOW && (!classifications[threat].control || column.class === 'controller');
    const threat = best(means.filter(mayWork), (other) => matrix.grades[cell(other)]);
    const ease = (source: number): number => weighRoute(analysis, routes, source, device);
    const nearest = best(
      footholds.filter((held) => directory.site(held) === directory.site(device)),
      ease,
    );
    if (threat === undefined || nearest === undefined) return [];
    const { type, criticality } = directory.facts(device);
    const grounds: Grounds = {
      threat,
      level: matrix.levels[cell(threat)],
      fit: findFit(classifications[threat], column),
      ...findRoute(device, nearest),
      sibling: type === undefined ? undefined : enteredByType.get(type),
    };
    return {
      device,
      grounds,
      likeness: JSON.stringify([grounds, type, criticality]),
      stakes: countStakes(analysis, device),
      weight: contrastOf(matrix, cell(threat)) + ease(nearest),
    };
  });

  const isProbed = ({ grounds }: (typeof candidates)[number]): number => Number(grounds.route === 'probed');
  candidates.sort((a, b) => b.stakes - a.stakes || isProbed(b) - isProbed(a) || b.weight - a.weight);
  return [...groupBy(candidates, ({ likeness }) => likeness).values()]
    .slice(0, MOST_NAMED)
    .map(([{ device, grounds }, ...others]) => ({ device, ...grounds, alike: others.map((other) => other.device) }));
}
