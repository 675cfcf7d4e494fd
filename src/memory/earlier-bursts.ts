// The memory's sightings that may be steps of a chain which goes on in a later case.
import { ENOUGH_DAYS, HORIZON } from '../analysis/constants';
import type { FoldedAlerts } from '../analysis/fold';
import { LIMITS } from '../model/limits';
import {
  getFirstHour,
  getLastHour,
  getSightingHours,
  getSightingOutcome,
  getSightingStart,
  SIGHTING_OUTCOME,
  type RememberedDay,
} from '../model/memory';
import { DAY, HOUR, toDay } from '../model/time';
import { NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import type { ResolvedSeries } from './remembered-files';

/** A burst of an earlier case, as far as a sighting tells of it. */
export interface EarlierBurst {
  /** Its number in the memory. */
  series: number;
  start: number;
}

/** What is known of each series of the memory. */
export interface SeriesFacts extends ResolvedSeries {
  severity: Uint8Array;
  heldBackUntil: Int32Array;
}

/** The rare ones that a link could reach, and all that are marked or held back, since a slow chain goes back further. */
export function chooseEarlierBursts(days: RememberedDay[], facts: SeriesFacts, folded: FoldedAlerts): EarlierBurst[] {
  const { period } = folded.bursts;
  const dayCounts = countDays(days, facts.target.length);
  const byPriority = new Map<number, EarlierBurst[]>();
  for (const { day, series, sightings } of days.filter(({ day }) => day <= toDay(period.end)).reverse()) {
    const isRecent = day >= toDay(period.start - HORIZON);
    for (let at = 0; at < series.length; at++) {
      const id = series[at];
      const outcome = getSightingOutcome(sightings[at]);
      const isSuspect = outcome >= SIGHTING_OUTCOME.marked || day <= facts.heldBackUntil[id];
      const isRare = isRecent && dayCounts[id] <= ENOUGH_DAYS && outcome !== SIGHTING_OUTCOME.dismissed;
      if (!(isSuspect || isRare) || facts.target[id] === NONE) continue;
      const alike = getOrCreate(byPriority, ratePriority(id, isSuspect, facts, folded), () => []);
      // The days come latest first, so what finds no room is older.
      if (alike.length < LIMITS.earlierSteps) alike.push(...toBursts(id, day, sightings[at]));
    }
  }
  return [...byPriority]
    .sort(([a], [b]) => b - a)
    .flatMap(([, alike]) => alike)
    .slice(0, LIMITS.earlierSteps);
}

/** Its first alert, and its last hour too, since that is nearer to what follows it. */
function toBursts(series: number, day: number, sighting: number): EarlierBurst[] {
  const hours = getSightingHours(sighting);
  const first = { series, start: day * DAY + getSightingStart(sighting) };
  if (getLastHour(hours) === getFirstHour(hours)) return [first];
  return [first, { series, start: day * DAY + getLastHour(hours) * HOUR }];
}

function countDays(days: RememberedDay[], seriesCount: number): Uint8Array {
  const counts = new Uint8Array(seriesCount);
  for (const { series } of days) for (let at = 0; at < series.length; at++) counts[series[at]]++;
  return counts;
}

/** What comes from inside ranks first, so that a flood from outside cannot push it out. Then the suspect, then the severe. */
function ratePriority(id: number, isSuspect: boolean, { source, severity }: SeriesFacts, folded: FoldedAlerts): number {
  const isFromInside = source[id] === NONE || folded.directory.isInside(source[id]);
  return 100 * Number(isFromInside) + 10 * Number(isSuspect) + severity[id];
}
