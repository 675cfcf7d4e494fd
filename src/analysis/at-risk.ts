import type { Risk } from '../model/chain';
import { LEVELS, LOW } from '../model/matrix';
import { quoted } from '../model/words';
import { NONE } from '../table/columns';
import { best } from '../table/order';
import { distinct } from '../table/sets';
import type { Analysis } from './analyse';
import { MOST_NAMED } from './constants';
import { LISTED } from './devices/directory';
import { countStakes } from './evidence/chain';
import { weighRoute } from './evidence/hop';
import { Routes } from './link/routes';
import { enters } from './link/step';
import { cellOf, contrastOf } from './matrix';
import type { Chain } from './rank';

/** The devices that the chain could reach next: where the matrix rates its means highest, near its latest footholds. */
export function devicesAtRisk(analysis: Analysis, { steps }: Chain): Risk[] {
  const { directory, matrix, threats, classifications } = analysis;
  const latest = (items: number[]): number[] => distinct(items.toReversed()).slice(0, MOST_NAMED);
  const moves = steps.filter((step) => step.threat !== NONE && enters(step, directory));
  const within = moves.filter(({ actor }) => directory.isInside(actor));
  const means = latest((within.length ? within : moves).map(({ threat }) => threat));
  const footholds = latest(steps.flatMap(({ actor }) => (directory.isDevice(actor) ? [actor] : [])));
  const touched = new Set(
    steps.flatMap(({ actor, target, classification }) =>
      classification.effect === 'probe' ? [actor] : [actor, target],
    ),
  );
  const mayBeBroadcast = (device: number): boolean =>
    directory.places[device] !== LISTED && directory.name(device).endsWith('.255');
  const routes = new Routes(analysis);

  const risks = matrix.columns.flatMap(({ devices, class: deviceClass }) => {
    const device = devices.find((other) => !touched.has(other) && !mayBeBroadcast(other));
    if (device === undefined) return [];
    const cell = (threat: number): number => cellOf(matrix, threat, device);
    const threat = best(
      means.filter(
        (other) =>
          matrix.levels[cell(other)] !== LOW && (!classifications[other].control || deviceClass === 'controller'),
      ),
      (other) => matrix.grades[cell(other)],
    );
    const route = (source: number): number => weighRoute(analysis, routes, source, device);
    const from = best(
      footholds.filter((held) => directory.site(held) === directory.site(device)),
      route,
    );
    if (threat === undefined || from === undefined) return [];
    return [
      {
        device,
        threat,
        from,
        stakes: countStakes(analysis, device),
        weight: contrastOf(matrix, cell(threat)) + route(from),
      },
    ];
  });
  return risks
    .sort((a, b) => b.stakes - a.stakes || b.weight - a.weight)
    .slice(0, MOST_NAMED)
    .map(({ device, threat, from }) => ({
      device: directory.name(device),
      reason: `${quoted(threats[threat].name)} is ${LEVELS[matrix.levels[cellOf(matrix, threat, device)]]} there, and could come from ${directory.name(from)}.`,
    }));
}
