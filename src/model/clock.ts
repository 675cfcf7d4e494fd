// Site time, for the page and for the exports that people read.
import { entryOf } from '../table/groups';
import { isoTime } from './time';

export interface Clock {
  zone: string;
  /** `2026-03-06 14:20:05` */
  full(time: number): string;
  /** `03-06 14:20` */
  short: (time: number) => string;
  /** The engine writes its sentences in UTC. This moves their times to the chosen zone. */
  prose(text: string): string;
  /** What to add to an instant to get the zone's wall-clock time. */
  offsetAt(time: number): number;
  /** The instant of a wall-clock time, such as `2026-03-06T14:20`. */
  parse(wall: string): number;
}

const instant = (wall: string): number => Date.parse(`${wall.replace(' ', 'T')}Z`);

function createClock(zone: string): Clock {
  // Swedish dates are ISO dates.
  const format =
    zone === 'UTC'
      ? undefined
      : new Intl.DateTimeFormat('sv-SE', { timeZone: zone, dateStyle: 'short', timeStyle: 'medium' });
  const full = (time: number): string => format?.format(time) ?? isoTime(time).slice(0, 19).replace('T', ' ');
  const moved = (all: string, wall: string): string =>
    format && instant(wall) ? full(instant(wall)).slice(0, 16) : all;
  const offsetAt = (time: number): number => instant(full(time)) - Math.floor(time / 1000) * 1000;
  return {
    zone,
    full,
    short: (time) => full(time).slice(5, 16),
    prose: (text) => text.replace(/(\d{4}-\d\d-\d\d \d\d:\d\d) UTC/g, moved),
    offsetAt,
    // The first offset is taken at the wrong instant, which matters only around a change of the clocks.
    parse: (wall) => instant(wall) - offsetAt(instant(wall) - offsetAt(instant(wall))),
  };
}

// Shared, since a formatter is slow to make and every row of a list needs one.
const clocks = new Map<string, Clock>();

export const clockFor = (zone: string): Clock => entryOf(clocks, zone, () => createClock(zone));
