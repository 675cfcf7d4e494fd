// Site time, for the page and for the exports that people read.
import { getOrCreate } from '../table/groups';
import { formatIsoTime } from './time';

export interface Clock {
  zone: string;
  /** `2026-03-06 14:20:05` */
  formatFull(time: number): string;
  /** `03-06 14:20` */
  formatShort: (time: number) => string;
  /** The engine writes its sentences in UTC. This moves their times to the chosen zone. */
  localiseTimes(text: string): string;
  /** What to add to an instant to get the zone's wall-clock time. */
  getOffset(time: number): number;
  /** The instant of a wall-clock time, such as `2026-03-06T14:20`. */
  parse(wall: string): number;
}

/** Its times are at the odd places. A line must not break at their hyphens. */
export const splitAtTimes = (text: string): string[] => text.split(/(\d{4}-\d\d-\d\d \d\d:\d\d)/);

const parseAsUtc = (wall: string): number => Date.parse(`${wall.replace(' ', 'T')}Z`);

function createClock(zone: string): Clock {
  // Swedish dates are ISO dates.
  const format =
    zone === 'UTC'
      ? undefined
      : new Intl.DateTimeFormat('sv-SE', { timeZone: zone, dateStyle: 'short', timeStyle: 'medium' });
  const formatFull = (time: number): string =>
    format?.format(time) ?? formatIsoTime(time).slice(0, 19).replace('T', ' ');
  const localiseMatch = (all: string, wall: string): string =>
    format && parseAsUtc(wall) ? formatFull(parseAsUtc(wall)).slice(0, 16) : all;
  const getOffset = (time: number): number => parseAsUtc(formatFull(time)) - Math.floor(time / 1000) * 1000;
  return {
    zone,
    formatFull,
    formatShort: (time) => formatFull(time).slice(5, 16),
    localiseTimes: (text) => text.replace(/(\d{4}-\d\d-\d\d \d\d:\d\d) UTC/g, localiseMatch),
    getOffset,
    // The first offset is taken at the wrong instant, which matters only around a change of the clocks.
    parse: (wall) => parseAsUtc(wall) - getOffset(parseAsUtc(wall) - getOffset(parseAsUtc(wall))),
  };
}

// Shared, since a formatter is slow to make and every row of a list needs one.
const clocks = new Map<string, Clock>();

export const getClock = (zone: string): Clock => getOrCreate(clocks, zone, () => createClock(zone));
