// Bursts by their state, in order of time. Few are not greyed, so most views count those and subtract them from totals.
import type { Analysis } from '../../analysis/analyse';
import { GREY, isGreyed } from '../../analysis/grey';
import { GREY_REASONS } from '../../analysis/grey-reasons';
import { memoize } from '../../table/groups';

/** Not `findIndexes`: a call for each of a million bursts would take most of a verdict's time. */
function listBursts(greyReasons: Analysis['greyReasons'], isWanted: (reason: number) => boolean): Uint32Array {
  const wanted = Uint8Array.from(GREY_REASONS.keys(), (reason) => Number(isWanted(reason)));
  // Counted first, since fresh memory is slower to get than a pass over the reasons.
  let total = 0;
  for (let burst = 0; burst < greyReasons.length; burst++) total += wanted[greyReasons[burst]];
  const found = new Uint32Array(total);
  for (let burst = 0, count = 0; count < total; burst++) {
    found[count] = burst;
    count += wanted[greyReasons[burst]];
  }
  return found;
}

export const listUngreyedBursts = memoize((greyReasons: Analysis['greyReasons']) =>
  listBursts(greyReasons, (reason) => !isGreyed(reason)),
);

export const listGreyedBursts = memoize((greyReasons: Analysis['greyReasons']) => listBursts(greyReasons, isGreyed));

/** The bursts that are neither chained nor greyed. */
export const listLoneBursts = memoize((greyReasons: Analysis['greyReasons']) =>
  listBursts(greyReasons, (reason) => reason !== GREY.chained && !isGreyed(reason)),
);
