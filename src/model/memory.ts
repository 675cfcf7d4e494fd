// The site's memory: in which hours each threat was seen between which ends. It holds no alert.
import type { Signature } from './alerts';
import { DAY, HOUR, formatIsoTime, MINUTE } from './time';
import type { DeviceRef } from './device-ref';
import { formatCount } from './format';

/** A device's name or address, or an account that stands in for a device. */
export type RememberedEnd = string | { account: string };

/** A series is one threat between the same ends. Its site, threat and ends are indexes into the memory's lists. */
export interface RememberedSeries {
  site: Int32Array;
  threat: Int32Array;
  /** `NONE` when it happened on the target itself. */
  source: Int32Array;
  target: Int32Array;
  /** The highest that it has had. */
  severity: Uint8Array;
  /** The most alerts that it has had in one hour of the clock. */
  peak: Uint32Array;
  /** One of the accounts, and one of the files or hashes, that its alerts have named. Indexes into `entities`, or `NONE`. */
  account: Int32Array;
  file: Int32Array;
  /** It may lie before the oldest day that is still held. */
  firstDay: Int32Array;
  /** An analyst has said that its days up to this one are not normal. Otherwise 0. */
  forgottenUntil: Int32Array;
  /** A hash of the verdict that closed it as harmless, `SEVERAL_VERDICTS`, or 0 if none has. */
  dismissedBy: Int32Array;
}

export const SEVERAL_VERDICTS = -1;

export function mergeDismissedBy(a: number, b: number): number {
  if (!a || !b) return a || b;
  return a === b ? a : SEVERAL_VERDICTS;
}

/** The series that were seen on one day, in order, each with its sighting. */
export interface RememberedDay {
  /** In UTC, counted from 1970. */
  day: number;
  series: Uint32Array;
  sightings: Uint32Array;
}

/** A host, or an account by its one name. */
export interface Asset extends DeviceRef {
  type: 'host' | 'account';
}

/** What one entry of a case's history says of an asset: that an attacker holds it, or that it has been cleared. */
export interface Compromise extends Asset {
  entry: string;
  at: number;
  by: string;
  /** Missing if the entry clears it. */
  incident?: {
    title: string;
    /** Its first act in the incident. */
    since: number;
    /** When the incident was first confirmed or escalated, if that was by an entry before this one. */
    firstConfirmed?: number;
  };
}

export const SENSOR_KINDS = ['format', 'feed', 'zone', 'host'] as const;

/** Something whose alerts could stop: the files of one format, a live source, a zone or a reporting host. */
export interface Sensor {
  site: string;
  kind: (typeof SENSOR_KINDS)[number];
  name: string;
}

/** The hours in which a sensor had alerts, in order and counted from 1970, and how many it had in each. */
export interface SensorVolume extends Sensor {
  hours: Int32Array;
  alerts: Uint32Array;
}

/** Every list is sorted, so the same alerts give the same memory however they were cut into files. */
export interface SiteMemory {
  sites: string[];
  threats: Signature[];
  ends: RememberedEnd[];
  /** Each is a key, a type and a value. */
  entities: string[];
  series: RememberedSeries;
  days: RememberedDay[];
  compromises: Compromise[];
  /** Hosts are left out, since their series already hold their hours. */
  sensors: SensorVolume[];
}

export const EMPTY_MEMORY: SiteMemory = {
  sites: [],
  threats: [],
  ends: [],
  entities: [],
  series: {
    site: new Int32Array(),
    threat: new Int32Array(),
    source: new Int32Array(),
    target: new Int32Array(),
    severity: new Uint8Array(),
    peak: new Uint32Array(),
    account: new Int32Array(),
    file: new Int32Array(),
    firstDay: new Int32Array(),
    forgottenUntil: new Int32Array(),
    dismissedBy: new Int32Array(),
  },
  days: [],
  compromises: [],
  sensors: [],
};

export const formatDay = (day: number): string => formatIsoTime(day * DAY).slice(0, 10);

export function summariseMemory({ days, threats }: SiteMemory): string {
  if (!days.length) return 'nothing yet';
  const [first, last] = [days[0], days[days.length - 1]].map(({ day }) => formatDay(day));
  return `${formatCount(threats.length, 'threat')} on ${formatCount(days.length, 'day')}, from ${first} to ${last}`;
}

/**
 * What became of a series on a day. `marked` is by an indicator or a compromised host, and from there on it is not
 * learned as normal. When two are merged, the higher is kept.
 */
export const SIGHTING_OUTCOME = { counted: 0, dismissed: 1, marked: 2, confirmed: 3 } as const;

// A sighting is one series on one day, in 32 bits: a bit for each hour, the minute of its first alert, and its outcome.
const MINUTE_SHIFT = 24;
const OUTCOME_SHIFT = 30;

export const packSighting = (hours: number, minute: number, outcome: number): number =>
  (hours | (minute << MINUTE_SHIFT) | (outcome << OUTCOME_SHIFT)) >>> 0;

export const getSightingHours = (sighting: number): number => sighting & ((1 << MINUTE_SHIFT) - 1);
export const getSightingMinute = (sighting: number): number => (sighting >>> MINUTE_SHIFT) & 63;
export const getSightingOutcome = (sighting: number): number => sighting >>> OUTCOME_SHIFT;

export const getFirstHour = (hours: number): number => 31 - Math.clz32(hours & -hours);
export const getLastHour = (hours: number): number => 31 - Math.clz32(hours);

/** The time of its first alert, from midnight. */
export const getSightingStart = (sighting: number): number =>
  getFirstHour(getSightingHours(sighting)) * HOUR + getSightingMinute(sighting) * MINUTE;

/** The hours of both, the earlier start and the graver outcome. */
export function mergeSightings(a: number, b: number): number {
  return packSighting(
    getSightingHours(a) | getSightingHours(b),
    getSightingMinute(getSightingStart(a) <= getSightingStart(b) ? a : b),
    Math.max(getSightingOutcome(a), getSightingOutcome(b)),
  );
}

/** What runs on past the full hour is still one occasion, so a run of several hours counts one less. */
export function countOccasions(hours: number): number {
  const secondOfRun = hours & (hours << 1) & ~(hours << 2);
  let count = 0;
  for (let rest = hours & ~secondOfRun; rest; rest &= rest - 1) count++;
  return count;
}

/** An analyst's statement that one threat, or every threat, has not been normal on a device. */
export interface ForgetRequest {
  device: DeviceRef;
  threat?: string;
  /** The last day that it is about. */
  until: number;
}

/** Hashes of a site's own devices, and of its series with all outsiders taken as one. In order. */
export interface SiteSketch {
  devices: number[];
  series: number[];
}

/** What a browser knows of a memory that it keeps, without reading it. */
export interface MemoryListing {
  name: string;
  summary: string;
  updated: number;
  /** The sites that its alerts were said to be from, and those that its inventories named. */
  sites: string[];
  inventorySites: string[];
  sketch: SiteSketch;
  /** The case that it learned from last, which can still be taken back. */
  lastCase?: string;
  /** When each of its latest cases had last changed. */
  learned: { id: string; changed: number }[];
}
