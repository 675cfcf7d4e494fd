import { DAY, HOUR } from '../../model/time';

const HALF_DAY = 12 * HOUR;

/**
 * Some tools write a 12-hour clock without AM or PM, so that 01:01 follows 12:59. If that alone explains every step
 * back in a file, each time is moved to the half of its day that keeps the order. Says whether it was.
 */
export function mendHalfDays(times: Float64Array): boolean {
  const hourOf = (time: number): number => Math.floor((time % DAY) / HOUR);
  if (times.some((time) => hourOf(time) === 0 || hourOf(time) > 12)) return false;

  const mended = times.slice();
  let previous = NaN;
  let wraps = 0;
  let advances = 0;
  for (let row = 0; row < times.length; row++) {
    const time = times[row];
    if (Number.isNaN(time)) continue;
    const isSameDay = Math.floor(time / DAY) === Math.floor(previous / DAY);
    if (isSameDay && time < previous - HOUR && hourOf(time) < 12) {
      mended[row] = time + HALF_DAY;
      if (hourOf(previous) === 12 && hourOf(time) === 1) wraps++;
    } else if (!isSameDay && hourOf(time) === 12 && time - HALF_DAY - previous < 2 * HOUR)
      mended[row] = time - HALF_DAY;
    else if (isSameDay && hourOf(time) === 12 && hourOf(previous) === 0) mended[row] = time - HALF_DAY;
    if (mended[row] < previous - HOUR) return false;
    if (time > previous) advances++;
    previous = mended[row];
  }
  if (!wraps || advances <= wraps) return false;
  times.set(mended);
  return true;
}
