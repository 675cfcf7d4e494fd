// When verdicts have made an activity normal. An activity is one threat from one source, whatever its targets.
import type { SiteMemory } from '../model/memory';
import { NONE } from '../table/columns';
import { groupBy, memoize } from '../table/groups';
import { distinct } from '../table/sets';
import { isDismissedTwice, listStandingDismissals, tallySightings, type JudgedSighting } from './tally';

export interface Acceptance {
  series: number;
  /** It holds for every target of the series' activity, and not for the series alone. */
  coversAllTargets: boolean;
  /** The first day that counts. */
  from: number;
}

/** For each series, its activity's number. An activity's series lie together, and the first numbers it. */
export const numberActivities = memoize(({ site, threat, source }: SiteMemory['series']): Int32Array => {
  const activities = new Int32Array(site.length);
  for (let id = 0; id < site.length; id++) {
    const continues =
      id > 0 &&
      source[id] !== NONE &&
      source[id] === source[id - 1] &&
      threat[id] === threat[id - 1] &&
      site[id] === site[id - 1];
    activities[id] = continues ? activities[id - 1] : id;
  }
  return activities;
});

/**
 * Two verdicts on one target speak for it alone. Those on several speak for all of the source's targets, from the day
 * that shows it. One true positive on the activity ends both.
 */
export const listAcceptances = memoize((memory: SiteMemory): Acceptance[] => {
  const activities = numberActivities(memory.series);
  const getActivity = ({ series }: JudgedSighting): number => activities[series];
  const confirmed = new Set(tallySightings(memory).confirmed.map(getActivity));
  const acceptances: Acceptance[] = [];
  for (const [activity, dismissed] of groupBy(listStandingDismissals(memory), getActivity)) {
    if (confirmed.has(activity) || !isDismissedTwice(memory, dismissed)) continue;
    for (const [series, own] of groupBy(dismissed, (sighting) => sighting.series))
      if (isDismissedTwice(memory, own)) acceptances.push({ series, coversAllTargets: false, from: own[0].day });
    const from = findDayOfSeveralTargets(memory, dismissed);
    if (from !== undefined) acceptances.push({ series: dismissed[0].series, coversAllTargets: true, from });
  }
  return acceptances;
});

/** The first day by which an activity had been closed twice, and on more than one target. */
function findDayOfSeveralTargets(memory: SiteMemory, dismissed: JudgedSighting[]): number | undefined {
  const secondTarget = dismissed.find(({ series }) => series !== dismissed[0].series);
  if (!secondTarget) return undefined;
  const listUpTo = (last: number): JudgedSighting[] => dismissed.filter(({ day }) => day <= last);
  const days = distinct(dismissed.map(({ day }) => day));
  return days.find((day) => day >= secondTarget.day && isDismissedTwice(memory, listUpTo(day)));
}
