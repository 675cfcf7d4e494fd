export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Milliseconds since 1970, both ends included. */
export interface Period {
  start: number;
  end: number;
}

let lastMinute = NaN;
let minuteText = '';

/** A report asks for millions of times in order, so the text of the last minute is kept. */
export function formatIsoTime(time: number): string {
  const minute = Math.floor(time / MINUTE) * MINUTE;
  if (minute !== lastMinute) {
    minuteText = new Date(minute).toISOString().slice(0, -7);
    lastMinute = minute;
  }
  const digits = String(Math.floor(time) - minute).padStart(5, '0');
  return `${minuteText}${digits.slice(0, 2)}.${digits.slice(2)}Z`;
}

/** A time for a sentence, such as `2026-03-06 14:20 UTC`. */
export const formatUtcTime = (time: number): string => `${formatIsoTime(time).slice(0, 16).replace('T', ' ')} UTC`;

export const overlaps = (a: Period, b: Period): boolean => a.start <= b.end && b.start <= a.end;

/** From the earliest start to the latest end. */
export const mergePeriods = (periods: readonly Period[]): Period => ({
  start: periods.reduce((first, { start }) => Math.min(first, start), Infinity),
  end: periods.reduce((last, { end }) => Math.max(last, end), -Infinity),
});

/** Whole days since 1970, in UTC. */
export const toDay = (time: number): number => Math.floor(time / DAY);

/** Whole hours since 1970. */
export const toHour = (time: number): number => Math.floor(time / HOUR);
