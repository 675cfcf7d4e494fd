// The memory's sightings that may be steps of a chain which goes on in a later case.
import { ENOUGH_DAYS, HORIZON } from '../analysis/constants';
import type { FoldedAlerts } from '../analysis/fold';
import { SEVERITIES } from '../model/alerts';
import { LIMITS } from '../model/limits';
import {
  getFirstHour,
  getLastHour,
  getSightingHours,
  getSightingOutcome,
  getSightingStart,
  SIGHTING_OUTCOME,
  type RememberedDay,
  type SiteMemory,
} from '../model/memory';
import { DAY, HOUR, toDay } from '../model/time';
import { NONE } from '../table/columns';
import type { ResolvedSeries } from './remembered-files';
import { tallySightings } from './tally';

/** A burst of an earlier case, as far as a sighting tells of it. */
export interface EarlierBurst {
  /** Its number in the memory. */
  series: number;
  start: number;
  alerts: number;
}

/** What is known of each series of the memory. */
export interface SeriesFacts extends ResolvedSeries {
  heldBackUntil: Int32Array;
}

// What comes from inside or from a confirmed attacker ranks first, so that a flood from outside cannot push it out.
// Then the suspect, then the severe.
const SUSPECT_PRIORITY = SEVERITIES.length;
const INSIDE_PRIORITY = 2 * SUSPECT_PRIORITY;

/**
 * The rare ones that a link could reach, and all that are marked or held back, since a slow chain goes back further.
 * In order of time.
 */
export function chooseEarlierBursts(memory: SiteMemory, facts: SeriesFacts, folded: FoldedAlerts): EarlierBurst[] {
  const { bursts, directory } = folded;
  const { source, target, heldBackUntil } = facts;
  const { severity, peak } = memory.series;
  const { dayCounts } = tallySightings(memory);
  const compromised = new Set<unknown>(memory.compromises.flatMap(({ ids }) => ids));
  const byPriority = Array.from({ length: 2 * INSIDE_PRIORITY }, (): EarlierBurst[] => []);
  /** What has a lower priority can no longer find room, since the days come latest first. */
  let lowestPriority = 0;

  function addDay({ day, series, sightings }: RememberedDay, isRecent: boolean): void {
    for (let at = 0; at < series.length; at++) {
      const id = series[at];
      const outcome = getSightingOutcome(sightings[at]);
      const isSuspect = outcome >= SIGHTING_OUTCOME.marked || day <= heldBackUntil[id];
      const isRare = isRecent && dayCounts[id] <= ENOUGH_DAYS;
      if (!(isSuspect || isRare) || outcome === SIGHTING_OUTCOME.dismissed || target[id] === NONE) continue;
      const isFromInside = source[id] === NONE || directory.isInside(source[id]);
      const isFromAttacker = isSuspect && compromised.has(memory.ends[memory.series.source[id]]);
      const priority =
        (isFromInside || isFromAttacker ? INSIDE_PRIORITY : 0) + (isSuspect ? SUSPECT_PRIORITY : 0) + severity[id];
      if (priority >= lowestPriority) byPriority[priority].push(...toBursts(id, day, sightings[at], peak[id]));
    }
  }

  const countFrom = (priority: number): number =>
    byPriority.slice(priority).reduce((sum, { length }) => sum + length, 0);
  for (const day of memory.days.toReversed()) {
    if (day.day <= toDay(bursts.period.end)) addDay(day, day.day >= toDay(bursts.period.start - HORIZON));
    while (countFrom(lowestPriority) >= LIMITS.earlierSteps) lowestPriority++;
    if (lowestPriority === byPriority.length) break;
  }
  return byPriority
    .reverse()
    .flat()
    .slice(0, LIMITS.earlierSteps)
    .sort((a, b) => a.start - b.start);
}

/** Its first alert, and its last hour too, since that is nearer to what follows it. */
function toBursts(series: number, day: number, sighting: number, alerts: number): EarlierBurst[] {
  const hours = getSightingHours(sighting);
  const first = { series, start: day * DAY + getSightingStart(sighting), alerts };
  if (getLastHour(hours) === getFirstHour(hours)) return [first];
  return [first, { series, start: day * DAY + getLastHour(hours) * HOUR, alerts }];
}
