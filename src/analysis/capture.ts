import type { Bursts } from '../model/bursts';
import { DAY, HOUR, type Period } from '../model/time';

/** No link spans more than this, and a longer silence ends a capture. */
export const HORIZON = 7 * DAY;

/**
 * The time in which the site was watched: of the stretches between long silences, the one with alerts in the most hours.
 * Otherwise one alert from a sensor with a wrong clock would make every habit look new.
 */
export function captureOf({ count, start, end, period }: Bursts): Period {
  let longest = { ...period, hours: 0 };
  let stretch = { start: period.start, end: period.start, hours: 0 };
  for (let burst = 0, counted = -Infinity; burst < count; burst++) {
    if (start[burst] - stretch.end > HORIZON) stretch = { start: start[burst], end: start[burst], hours: 0 };
    stretch.end = Math.max(stretch.end, end[burst]);
    if (start[burst] - counted < HOUR) continue;
    counted = start[burst];
    if (++stretch.hours > longest.hours) longest = stretch;
  }
  return longest;
}
