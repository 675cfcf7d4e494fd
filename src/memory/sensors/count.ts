// How many alerts each sensor had in each hour. Of two counts the higher stands, so overlapping exports count once.
import type { FoldedAlerts } from '../../analysis/fold';
import { LIMITS } from '../../model/limits';
import type { SiteMemory, Sensor, SensorVolume } from '../../model/memory';
import { DAY, HOUR } from '../../model/time';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { compareText } from '../../table/order';

export const HOURS_IN_DAY = DAY / HOUR;

export const toHour = (time: number): number => Math.floor(time / HOUR);

/** Alerts by the hour, counted from 1970. */
export interface SensorCounts extends Sensor {
  counts: Map<number, number>;
}

const toSensorKey = ({ site, kind, name }: Sensor): string => [site, kind, name].join('\0');

const getOrCreateCounts = (sensors: Map<string, SensorCounts>, { site, kind, name }: Sensor): Map<number, number> =>
  getOrCreate(sensors, toSensorKey({ site, kind, name }), () => ({ site, kind, name, counts: new Map() })).counts;

/** `formats` has the format of each file, by its name. An alert is in its target's zone, or else in its source's. */
export function countAlertsBySensor(
  { files, burstByAlert, bursts, directory }: FoldedAlerts,
  formats: ReadonlyMap<string, string>,
): SensorCounts[] {
  const sensors = new Map<string, SensorCounts>();
  const findZone = (device: number): string | undefined => (device === NONE ? undefined : directory.facts(device).zone);
  const zoneBySeries = new Array<string | undefined>(bursts.seriesCount);
  // Series are numbered in the order of their first bursts.
  for (let burst = 0, nextSeries = 0; burst < bursts.count; burst++) {
    if (bursts.series[burst] === nextSeries)
      zoneBySeries[nextSeries++] = findZone(bursts.target[burst]) ?? findZone(bursts.source[burst]);
  }

  for (const { name, site, feed, table, firstAlert } of files) {
    const origin = getOrCreateCounts(
      sensors,
      feed === undefined ? { site, kind: 'format', name: formats.get(name) ?? '' } : { site, kind: 'feed', name: feed },
    );
    const byZone = new Map<string, Map<number, number>>();
    const countAlert = (counts: Map<number, number>, row: number): void => {
      const hour = toHour(table.columns.time[row]);
      counts.set(hour, (counts.get(hour) ?? 0) + (table.runs?.alerts[row] ?? 1));
    };
    for (let row = 0; row < table.count; row++) {
      const burst = burstByAlert[firstAlert + row];
      if (burst === NONE) continue;
      countAlert(origin, row);
      const zone = zoneBySeries[bursts.series[burst]];
      if (!zone) continue;
      const zoneCounts = getOrCreate(byZone, zone, () =>
        getOrCreateCounts(sensors, { site, kind: 'zone', name: zone }),
      );
      countAlert(zoneCounts, row);
    }
  }
  return [...sensors.values()];
}

export function mergeSensorCounts(remembered: readonly SensorVolume[], own: readonly SensorCounts[]): SensorCounts[] {
  const sensors = new Map<string, SensorCounts>();
  for (const sensor of remembered) {
    const counts = getOrCreateCounts(sensors, sensor);
    sensor.hours.forEach((hour, at) => counts.set(hour, sensor.alerts[at]));
  }
  for (const sensor of own) {
    const counts = getOrCreateCounts(sensors, sensor);
    for (const [hour, alerts] of sensor.counts) counts.set(hour, Math.max(alerts, counts.get(hour) ?? 0));
  }
  return [...sensors.values()];
}

/** Keeps the memory's latest days and, past the limit, the sensors that alert in the most hours. */
export function addSensorVolumesToMemory(memory: SiteMemory, own: readonly SensorCounts[]): SiteMemory {
  const from = (memory.days.slice(-LIMITS.sensorDays).at(0)?.day ?? 0) * HOURS_IN_DAY;
  const compareByKey = (a: Sensor, b: Sensor): number => compareText(toSensorKey(a), toSensorKey(b));
  const sensors = mergeSensorCounts(memory.sensors, own)
    .map(({ counts, ...sensor }): SensorVolume => {
      const hours = Int32Array.from(counts.keys())
        .filter((hour) => hour >= from)
        .sort();
      return { ...sensor, hours, alerts: Uint32Array.from(hours, (hour) => counts.get(hour) ?? 0) };
    })
    .filter(({ hours }) => hours.length)
    .sort((a, b) => b.hours.length - a.hours.length || compareByKey(a, b))
    .slice(0, LIMITS.memorySensors);
  return { ...memory, sensors: sensors.sort(compareByKey) };
}
