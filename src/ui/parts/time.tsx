import { isoTime } from '../../model/time';
import { usePreferences } from '../state/preferences';

interface Clock {
  zone: string;
  /** `2026-03-06 14:20:05` */
  full(time: number): string;
  /** `03-06 14:20` */
  short: (time: number) => string;
  /** The engine writes its sentences in UTC. This moves their times to the chosen zone. */
  prose(text: string): string;
  /** What to add to an instant to get the zone's wall-clock time. */
  offsetAt(time: number): number;
}

const instant = (wall: string): number => Date.parse(`${wall.replace(' ', 'T')}Z`);

function clockFor(zone: string): Clock {
  // Swedish dates are ISO dates.
  const format =
    zone === 'UTC'
      ? undefined
      : new Intl.DateTimeFormat('sv-SE', { timeZone: zone, dateStyle: 'short', timeStyle: 'medium' });
  const full = (time: number): string => format?.format(time) ?? isoTime(time).slice(0, 19).replace('T', ' ');
  const moved = (all: string, wall: string): string =>
    format && instant(wall) ? full(instant(wall)).slice(0, 16) : all;
  return {
    zone,
    full,
    short: (time) => full(time).slice(5, 16),
    prose: (text) => text.replace(/(\d{4}-\d\d-\d\d \d\d:\d\d) UTC/g, moved),
    offsetAt: (time) => instant(full(time)) - Math.floor(time / 1000) * 1000,
  };
}

// Shared, since a formatter is slow to make and every row of a list needs one.
const clocks = new Map<string, Clock>();
const sharedClock = (zone: string): Clock => clocks.get(zone) ?? (clocks.set(zone, clockFor(zone)).get(zone) as Clock);

export const useClock = (): Clock => usePreferences(({ zone }) => sharedClock(zone));

export function Sentences({ of }: { of: readonly string[] }) {
  const clock = useClock();
  return (
    <ul className="sentences">
      {of.map((sentence, i) => (
        <li key={i}>{clock.prose(sentence)}</li>
      ))}
    </ul>
  );
}
