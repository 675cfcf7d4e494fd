// How many alerts each sensor had in each hour. Of two counts the higher stands, so overlapping exports count once.
import type { FoldedAlerts } from '../../analysis/fold';
import { LIMITS } from '../../model/limits';
import type { SiteMemory, Sensor, SensorVolume } from '../../model/memory';
import { visitIndexes, type Pausable } from '../../model/task';
import { DAY, HOUR, toHour } from '../../model/time';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { compareText } from '../../table/order';

export const HOURS_IN_DAY = DAY / HOUR;

/** Alerts by the hour, counted from 1970. */
export interface SensorCounts extends Sensor {
  counts: Map<number, number>;
}

const toSensorKey = ({ site, kind, name }: Sensor): string => [site, kind, name].join('\0');

const getOrCreateCounts = (sensors: Map<string, SensorCounts>, { site, kind, name }: Sensor): Map<number, number> =>
  getOrCreate(sensors, toSensorKey({ site, kind, name }), () => ({ site, kind, name, counts: new Map() })).counts;

/** Adds to a sensor's hours. Most files are in order of time, so it looks an hour up only when that changes. */
class HourCounter {
  private hour = 0;
  private alerts = 0;

  constructor(private readonly counts: Map<number, number>) {}

  add(hour: number, alerts: number): void {
    if (hour !== this.hour) this.flush();
    this.hour = hour;
    this.alerts += alerts;
  }

  flush(): void {
    if (this.alerts) this.counts.set(this.hour, (this.counts.get(this.hour) ?? 0) + this.alerts);
    this.alerts = 0;
  }
}

/** Each device's zone as its place among `zones`, or `NONE`. */
function numberZones(directory: FoldedAlerts['directory']): { zones: string[]; zoneByDevice: Int32Array } {
  const numbers = new Map<string, number>();
  const zoneByDevice = new Int32Array(directory.count).fill(NONE);
  for (let device = 0; device < directory.count; device++) {
    const { zone } = directory.facts(device);
    if (zone) zoneByDevice[device] = getOrCreate(numbers, zone, () => numbers.size);
  }
  return { zones: [...numbers.keys()], zoneByDevice };
}

/** `formats` has the format of each file, by its name. An alert is in its target's zone, or else in its source's. */
export function* countAlertsBySensor(
  { files, burstByAlert, bursts, directory }: FoldedAlerts,
  formats: ReadonlyMap<string, string>,
): Pausable<SensorCounts[]> {
  const sensors = new Map<string, SensorCounts>();
  const { zones, zoneByDevice } = numberZones(directory);
  for (const { name, site, feed, table, firstAlert } of files) {
    const createCounter = (kind: Sensor['kind'], sensor: string): HourCounter =>
      new HourCounter(getOrCreateCounts(sensors, { site, kind, name: sensor }));
    const origin = feed === undefined ? createCounter('format', formats.get(name) ?? '') : createCounter('feed', feed);
    const byZone = new Array<HourCounter | undefined>(zones.length);
    yield* visitIndexes(table.count, (row) => {
      const burst = burstByAlert[firstAlert + row];
      if (burst === NONE) return;
      const hour = toHour(table.columns.time[row]);
      const alerts = table.runs?.alerts[row] ?? 1;
      origin.add(hour, alerts);
      const source = bursts.source[burst];
      let zone = zoneByDevice[bursts.target[burst]];
      if (zone === NONE && source !== NONE) zone = zoneByDevice[source];
      if (zone !== NONE) (byZone[zone] ??= createCounter('zone', zones[zone])).add(hour, alerts);
    });
    for (const counter of [origin, ...byZone]) counter?.flush();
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
