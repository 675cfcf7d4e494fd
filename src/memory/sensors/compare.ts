// Sensors that have gone silent or changed their volume: a case's last hours against the same hours of earlier days.
import { ENOUGH_DAYS } from '../../analysis/constants';
import type { FoldedAlerts } from '../../analysis/fold';
import { LIMITS } from '../../model/limits';
import { getSightingHours, type SiteMemory, type Sensor } from '../../model/memory';
import { HOUR, toHour } from '../../model/time';
import { NONE } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { distinct } from '../../table/sets';
import { resolveSeries } from '../remembered-files';
import { findSite } from '../ends';
import { HOURS_IN_DAY, mergeSensorCounts, type SensorCounts } from './count';

/** An earlier day is compared if its exports covered this share of the hours. */
const MIN_COVERAGE = 2 / 3;
/** The chance that any sensor of a site is taken for silent by accident, if its hours were independent. */
const SILENT_BY_CHANCE = 0.001;
/** A volume has changed sharply when it lies this many times, and this many alerts, beyond every earlier day's. */
const SHARP_RATIO = 3;
const SHARP_DIFFERENCE = 100;

/** `days` is the number of earlier days that it was compared with. */
export type SensorChange = Sensor & { days: number } & (
    | { change: 'silent'; since: number }
    | { change: 'fewer' | 'more'; hours: number; alerts: number; least: number; most: number }
  );

interface SensorActivity extends Sensor {
  countAlerts: (hour: number) => number;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const hourToDay = (hour: number): number => Math.floor(hour / HOURS_IN_DAY);
/** Every alert has exactly one origin: its file's format, or its live source. */
const isOrigin = ({ kind }: Sensor): boolean => kind === 'format' || kind === 'feed';

export function compareSensors(memory: SiteMemory, folded: FoldedAlerts, own: SensorCounts[]): SensorChange[] {
  const { directory } = folded;
  const all = mergeSensorCounts(memory.sensors, own);
  const hosts = listHostActivity(memory, folded);
  // Without today's inventory, no alert is in any zone.
  const zones = new Set(own.some(({ kind }) => kind === 'zone') ? directory.listed.map(({ zone }) => zone) : []);
  return directory.sites.flatMap((site) => {
    const isHere = (sensor: Sensor): boolean => sensor.site === site;
    const covered = listCoveredHours(all.filter(isHere));
    const caseHours = keepHoursWithHistory(listCoveredHours(own.filter(isHere)), covered);
    // An export may begin or end within an hour.
    const hours = caseHours.slice(1, -1).slice(-HOURS_IN_DAY);
    if (!hours.length) return [];

    const isRemembered = ({ kind, name }: Sensor): boolean =>
      memory.sensors.some((other) => isHere(other) && other.kind === kind && other.name === name);
    // A new format or live source may carry the alerts that an old one used to, so neither kind is compared then.
    const hasNewOrigin = own.some((sensor) => isHere(sensor) && isOrigin(sensor) && !isRemembered(sensor));
    const counted = all
      .filter((sensor) => isHere(sensor) && (isOrigin(sensor) ? !hasNewOrigin : zones.has(sensor.name)))
      .map(({ counts, ...sensor }): SensorActivity => ({ ...sensor, countAlerts: (hour) => counts.get(hour) ?? 0 }));
    const activities = [...counted, ...hosts.filter(isHere)];
    const comparison: Comparison = {
      hours,
      lastHour: caseHours[caseHours.length - 1],
      covered: new Set(covered),
      maxChance: SILENT_BY_CHANCE / activities.length,
    };
    return activities.flatMap(
      (activity) => findSilence(activity, comparison) ?? findSharpChange(activity, comparison) ?? [],
    );
  });
}

/** No file says which hours it covers, so a day is taken to be covered from its first alert to its last. */
function listCoveredHours(sensors: SensorCounts[]): number[] {
  const spans = new Map<number, { first: number; last: number }>();
  for (const { counts } of sensors.filter(isOrigin)) {
    for (const hour of counts.keys()) {
      const span = getOrCreate(spans, hourToDay(hour), () => ({ first: hour, last: hour }));
      span.first = Math.min(span.first, hour);
      span.last = Math.max(span.last, hour);
    }
  }
  return [...spans.values()]
    .sort((a, b) => a.first - b.first)
    .flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, i) => first + i));
}

/** An alert that is wrongly dated far ahead has no earlier days to compare with, and must not count as the case's end. */
function keepHoursWithHistory(hours: number[], covered: number[]): number[] {
  const days = distinct(covered.map(hourToDay));
  const withHistory = new Set(days.filter((day, at) => at > 0 && day - days[at - 1] < LIMITS.sensorDays));
  return hours.filter((hour) => withHistory.has(hourToDay(hour)));
}

/** The hosts that report on themselves. Only their hours are known, and each counts as one alert. */
function listHostActivity(memory: SiteMemory, folded: FoldedAlerts): SensorActivity[] {
  const { bursts, directory } = folded;
  const { source, target } = resolveSeries(memory, folded);
  const hosts = new Map<number, Map<number, number>>();
  function addHours(host: number, day: number, hours: number): void {
    const days = getOrCreate(hosts, host, () => new Map());
    days.set(day, (days.get(day) ?? 0) | hours);
  }
  for (const { day, series, sightings } of memory.days.slice(-LIMITS.sensorDays)) {
    for (let at = 0; at < series.length; at++) {
      const host = source[series[at]] === NONE ? target[series[at]] : NONE;
      if (host !== NONE && directory.isDevice(host)) addHours(host, day, getSightingHours(sightings[at]));
    }
  }
  for (let burst = 0; burst < bursts.count; burst++) {
    if (bursts.source[burst] !== NONE || !hosts.has(bursts.target[burst])) continue;
    for (let hour = toHour(bursts.start[burst]); hour <= toHour(bursts.end[burst]); hour++)
      addHours(bursts.target[burst], hourToDay(hour), 1 << (hour % HOURS_IN_DAY));
  }
  return Array.from(hosts, ([host, days]) => ({
    site: findSite(directory, NONE, host),
    kind: 'host',
    name: directory.label(host),
    countAlerts: (hour) => ((days.get(hourToDay(hour)) ?? 0) >> (hour % HOURS_IN_DAY)) & 1,
  }));
}

interface Comparison {
  /** The case's last whole hours, in order, and the hour of its last alert. */
  hours: number[];
  lastHour: number;
  /** The hours that any export of the site has covered. */
  covered: ReadonlySet<number>;
  /** A silence is reported if it is less likely than this. */
  maxChance: number;
}

/** The same hours on each earlier day that was covered well enough, the latest first, back to the sensor's first alerts. */
function listComparableHours(activity: SensorActivity, hours: number[], covered: ReadonlySet<number>): number[][] {
  const days: number[][] = [];
  for (let back = 1; back < LIMITS.sensorDays; back++) {
    const earlierHours = hours.map((hour) => hour - back * HOURS_IN_DAY);
    if (earlierHours.filter((hour) => covered.has(hour)).length >= MIN_COVERAGE * hours.length) days.push(earlierHours);
  }
  const hasAlertsThatDay = ([first]: number[]): boolean =>
    Array.from({ length: HOURS_IN_DAY }, (_, i) => first + i).some(activity.countAlerts);
  return days.slice(0, days.findLastIndex(hasAlertsThatDay) + 1);
}

function findSilence(
  activity: SensorActivity,
  { hours, lastHour, covered, maxChance }: Comparison,
): SensorChange | undefined {
  const { countAlerts, ...sensor } = activity;
  let lastAlertHour = lastHour;
  while (!countAlerts(lastAlertHour)) {
    lastAlertHour--;
    if (lastHour - lastAlertHour > LIMITS.sensorDays * HOURS_IN_DAY) return undefined;
  }
  const quiet = hours.filter((hour) => hour > lastAlertHour);
  if (!quiet.length) return undefined;
  // The days since it fell silent must not make its silence normal.
  const days = listComparableHours(activity, quiet, covered).filter(
    (earlierHours) => earlierHours[earlierHours.length - 1] <= lastAlertHour,
  );
  if (days.length < ENOUGH_DAYS || !days.every((earlierHours) => earlierHours.some(countAlerts))) return undefined;
  let chanceOfQuiet = 1;
  for (const at of quiet.keys()) {
    const daysWithAlerts = days.filter((earlierHours) => countAlerts(earlierHours[at])).length;
    chanceOfQuiet *= 1 - daysWithAlerts / (days.length + 1);
  }
  return chanceOfQuiet < maxChance
    ? { ...sensor, change: 'silent', since: (lastAlertHour + 1) * HOUR, days: days.length }
    : undefined;
}

function findSharpChange(activity: SensorActivity, { hours, covered }: Comparison): SensorChange | undefined {
  const { countAlerts, ...sensor } = activity;
  if (sensor.kind === 'host') return undefined;
  const days = listComparableHours(activity, hours, covered);
  if (days.length < ENOUGH_DAYS) return undefined;
  const alerts = sum(hours.map(countAlerts));
  const totals = days.map((earlierHours) => sum(earlierHours.map(countAlerts)));
  const least = Math.min(...totals);
  const most = Math.max(...totals);
  const isFarAbove = (high: number, low: number): boolean =>
    high >= SHARP_RATIO * low && high - low >= SHARP_DIFFERENCE;
  const figures = { ...sensor, hours: hours.length, alerts, least, most, days: days.length };
  if (isFarAbove(least, alerts)) return { ...figures, change: 'fewer' };
  // What happened in the hours that a day's exports missed is not known, so those are left out on both sides.
  const isAbove = (earlierHours: number[], day: number): boolean =>
    isFarAbove(sum(hours.filter((_, at) => covered.has(earlierHours[at])).map(countAlerts)), totals[day]);
  return days.every(isAbove) ? { ...figures, change: 'more' } : undefined;
}
