import { getSightingOutcome, SIGHTING_OUTCOME, type RememberedDay, type SiteMemory } from '../model/memory';
import { memoize } from '../table/groups';

/** A series that an analyst judged on one day. */
export interface JudgedSighting {
  series: number;
  day: number;
}

export interface SightingTally {
  /** In order of their days. */
  dismissed: JudgedSighting[];
  confirmed: JudgedSighting[];
  /** For each series, on how many days it was seen. */
  dayCounts: Uint8Array;
}

export const tallySightings = memoize(({ days, series }: SiteMemory): SightingTally => {
  const tally = { dismissed: [], confirmed: [], dayCounts: new Uint8Array(series.site.length) };
  for (const day of days) tallyDay(day, tally);
  return tally;
});

function tallyDay({ day, series, sightings }: RememberedDay, { dismissed, confirmed, dayCounts }: SightingTally): void {
  for (let at = 0; at < series.length; at++) {
    dayCounts[series[at]]++;
    const outcome = getSightingOutcome(sightings[at]);
    if (outcome === SIGHTING_OUTCOME.dismissed) dismissed.push({ series: series[at], day });
    else if (outcome === SIGHTING_OUTCOME.confirmed) confirmed.push({ series: series[at], day });
  }
}
