// The bursts that are not greyed. They are few, so most views count these and subtract them from totals that never change.
import type { Analysis } from '../../analysis/analyse';
import { GREY, isGreyed } from '../../analysis/grey';
import { memoize } from '../../table/groups';

/** In order of time. */
export const listUngreyedBursts = memoize((greyReasons: Analysis['greyReasons']) => {
  // Not `findIndexes`: a call for each of a million bursts would take most of a verdict's time.
  const found = new Uint32Array(greyReasons.length);
  let count = 0;
  for (let burst = 0; burst < greyReasons.length; burst++) if (!isGreyed(greyReasons[burst])) found[count++] = burst;
  return found.slice(0, count);
});

/** The bursts that are neither chained nor greyed. */
export const listLoneBursts = memoize((greyReasons: Analysis['greyReasons']) =>
  listUngreyedBursts(greyReasons).filter((burst) => greyReasons[burst] !== GREY.chained),
);
