import { BURST_GAP, type Bursts } from '../model/bursts';
import { SIGHTING_OUTCOME, packSighting, mergeSightings, type RememberedDay } from '../model/memory';
import { visitIndexes, type Pausable } from '../model/task';
import { DAY, HOUR, MINUTE, toDay } from '../model/time';
import { getOrCreate } from '../table/groups';

/** For each day, the sighting of each series. */
export type SightingsByDay = Map<number, Map<number, number>>;

export function addSighting(sightings: SightingsByDay, day: number, series: number, sighting: number): void {
  const ofDay = getOrCreate(sightings, day, () => new Map());
  const other = ofDay.get(series);
  ofDay.set(series, other === undefined ? sighting : mergeSightings(other, sighting));
}

export function indexDay(day?: RememberedDay): Map<number, number> {
  const sightings = new Map<number, number>();
  day?.series.forEach((series, at) => sightings.set(series, day.sightings[at]));
  return sightings;
}

/** Its series are not in order until the memory is compacted. */
export const packDay = (day: number, sightings: Map<number, number>): RememberedDay => ({
  day,
  series: Uint32Array.from(sightings.keys()),
  sightings: Uint32Array.from(sightings.values()),
});

/** The case's bursts as a memory would hold them, on the given days alone. */
export function* listSightings(
  { count, start, end, series }: Bursts,
  days: ReadonlySet<number>,
  getOutcome: (burst: number) => number = () => SIGHTING_OUTCOME.counted,
): Pausable<SightingsByDay> {
  const sightings: SightingsByDay = new Map();
  yield* visitIndexes(count, (burst) => {
    for (let day = toDay(start[burst]); day <= toDay(end[burst]); day++) {
      if (!days.has(day)) continue;
      const from = Math.max(0, start[burst] - day * DAY);
      const to = Math.min(DAY - 1, end[burst] - day * DAY);
      const hours = (2 << Math.floor(to / HOUR)) - (1 << Math.floor(from / HOUR));
      // An export that starts at midnight cuts a burst, and the part must read as the whole does.
      const minute = from <= BURST_GAP ? 0 : Math.floor((from % HOUR) / MINUTE);
      addSighting(sightings, day, series[burst], packSighting(hours, minute, getOutcome(burst)));
    }
  });
  return sightings;
}

/** The days on which the case has alerts. */
export function listDays({ count, start, end }: Bursts): number[] {
  const days: number[] = [];
  let latest = -Infinity;
  for (let burst = 0; burst < count; burst++) {
    for (let day = Math.max(latest + 1, toDay(start[burst])); day <= toDay(end[burst]); day++) {
      days.push(day);
      latest = day;
    }
  }
  return days;
}
