import { DAY, HOUR, toDay } from '../../model/time';

const HALF_DAY = 12 * HOUR;

/**
 * Some tools write a 12-hour clock without AM or PM, so that 01:01 follows 12:59. If that alone explains every step
 * back in a file, each time is moved to the half of its day that keeps the order. Says whether it was.
 */
export function repairTwelveHourTimes(times: Float64Array): boolean {
  const getHour = (time: number): number => Math.floor((time % DAY) / HOUR);
  if (times.some((time) => getHour(time) === 0 || getHour(time) > 12)) return false;

  const repaired = times.slice();
  let previous = NaN;
  let wraps = 0;
  let advances = 0;
  for (let row = 0; row < times.length; row++) {
    const time = times[row];
    if (Number.isNaN(time)) continue;
    const isSameDay = toDay(time) === toDay(previous);
    if (isSameDay && time < previous - HOUR && getHour(time) < 12) {
      repaired[row] = time + HALF_DAY;
      if (getHour(previous) === 12 && getHour(time) === 1) wraps++;
    } else if (!isSameDay && getHour(time) === 12 && time - HALF_DAY - previous < 2 * HOUR)
      repaired[row] = time - HALF_DAY;
    else if (isSameDay && getHour(time) === 12 && getHour(previous) === 0) repaired[row] = time - HALF_DAY;
    if (repaired[row] < previous - HOUR) return false;
    if (time > previous) advances++;
    previous = repaired[row];
  }
  if (!wraps || advances <= wraps) return false;
  times.set(repaired);
  return true;
}
