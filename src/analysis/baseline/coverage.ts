// Since when sensors have been looking. Only alerts tell, and a device or a threat may have raised none for a long time.
import { DAY } from '../../model/time';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { HORIZON } from '../constants';
import type { DeviceDirectory } from '../devices/directory';
import type { BaselineInputs } from './baseline-inputs';
import type { PresenceCounter } from './presence';

/** For each listed device, a number from 1 for its zone and level, or 0 if it has no zone. */
function numberAreas(directory: DeviceDirectory): Int32Array {
  const areas = new Map<string, number>();
  return Int32Array.from(directory.listed, (_, device) => {
    const { zone, level } = directory.facts(device);
    return zone ? getOrCreate(areas, JSON.stringify([directory.site(device), zone, level]), () => areas.size + 1) : 0;
  });
}

export function measureCoverage(
  { bursts, actors, directory, classifications }: BaselineInputs,
  firstBursts: Uint32Array,
  { series, threats, devices }: Record<'series' | 'threats' | 'devices', PresenceCounter>,
) {
  const areaByDevice = numberAreas(directory);
  const threatWatchedFrom = new Float64Array(classifications.length).fill(Infinity);
  const areaWatchedFrom = new Float64Array(areaByDevice.length + 1).fill(Infinity);
  const areaSpans = new Float64Array(areaByDevice.length + 1);
  for (let id = 0; id < firstBursts.length; id++) {
    const burst = firstBursts[id];
    const threat = bursts.threat[burst];
    const watchedFrom = devices.first(actors[burst]);
    // A first alert that lies further back than the device's days with alerts can explain may have a wrong date.
    if (threats.first(threat) - watchedFrom <= devices.days(actors[burst]) * DAY + HORIZON)
      threatWatchedFrom[threat] = Math.min(threatWatchedFrom[threat], watchedFrom);
    // A host's own agent says nothing of a sensor on its network.
    const area = bursts.source[burst] === NONE ? 0 : areaByDevice.at(bursts.target[burst]);
    if (!area) continue;
    areaWatchedFrom[area] = Math.min(areaWatchedFrom[area], series.first(id));
    areaSpans[area] = Math.max(areaSpans[area], series.span(id));
  }
  return {
    /** For each threat, the first alert of any kind on the devices that show it. */
    threatWatchedFrom,
    areaByDevice,
    /** For each area: the first alert on traffic into it, and the most days that a series of those has lasted. */
    areaWatchedFrom,
    areaSpans,
  };
}
