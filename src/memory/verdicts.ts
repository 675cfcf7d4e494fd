import { getSightingOutcome, SIGHTING_OUTCOME, type RememberedDay } from '../model/memory';
import { memoize } from '../table/groups';

/** A series that an analyst judged on one day. */
export interface JudgedSighting {
  series: number;
  day: number;
}

/** In order of their days. */
export const listJudgedSightings = memoize((days: RememberedDay[]) => {
  const dismissed: JudgedSighting[] = [];
  const confirmed: JudgedSighting[] = [];
  for (const { day, series, sightings } of days) {
    for (let at = 0; at < series.length; at++) {
      const outcome = getSightingOutcome(sightings[at]);
      if (outcome === SIGHTING_OUTCOME.dismissed) dismissed.push({ series: series[at], day });
      else if (outcome === SIGHTING_OUTCOME.confirmed) confirmed.push({ series: series[at], day });
    }
  }
  return { dismissed, confirmed };
});
