import {
  getSightingOutcome,
  mergeDismissedBy,
  SEVERAL_VERDICTS,
  SIGHTING_OUTCOME,
  type RememberedDay,
  type SiteMemory,
} from '../model/memory';
import { memoize } from '../table/groups';
import { distinct } from '../table/sets';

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

/** On how many occasions these were closed as harmless. Each day is one, unless a single verdict closed them all. */
export function countDismissedOccasions({ series }: SiteMemory, dismissed: JudgedSighting[]): number {
  const days = distinct(dismissed.map(({ day }) => day)).length;
  const by = dismissed.map((sighting) => series.dismissedBy[sighting.series]).reduce(mergeDismissedBy, 0);
  return by === SEVERAL_VERDICTS ? days : Math.min(1, days);
}

/** One verdict teaches nothing. */
export const MIN_DISMISSALS = 2;

export const isDismissedTwice = (memory: SiteMemory, dismissed: JudgedSighting[]): boolean =>
  countDismissedOccasions(memory, dismissed) >= MIN_DISMISSALS;

/** Those that no later "forget" has taken back. */
export const listStandingDismissals = (memory: SiteMemory): JudgedSighting[] =>
  tallySightings(memory).dismissed.filter(({ series, day }) => day > memory.series.forgottenUntil[series]);
