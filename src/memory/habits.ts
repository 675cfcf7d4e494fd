// What a memory holds to be normal, for an analyst to read.
import { ESTABLISHED_FROM } from '../analysis/constants';
import { countOccasions, OUTCOME, sightingHours, sightingOutcome, type Memory } from '../model/memory';
import { NONE } from '../table/columns';
import { TupleIndex } from '../table/tuple-index';

/** One threat on or from one end. The numbers are places in the memory's lists, or days. */
export interface Habit {
  site: number;
  end: number;
  threat: number;
  /** The other ends that it goes to or comes from. */
  peers: number[];
  days: number;
  occasions: number;
  first: number;
  last: number;
}

/** Those that came often enough to be established, not counting what was forgotten or was in a chain. */
export function listHabits({ series, days }: Memory): Habit[] {
  const index = new TupleIndex();
  const habits: Habit[] = [];
  /** For each habit, the hours of its latest day. */
  const hours: number[] = [];
  const isListed = new Uint8Array(series.site.length);

  function note(id: number, end: number, peer: number, day: number, seen: number): void {
    const at = index.add(series.site[id], end, series.threat[id]);
    habits[at] ??= {
      site: series.site[id],
      end,
      threat: series.threat[id],
      peers: [],
      days: 0,
      occasions: 0,
      first: day,
      last: NaN,
    };
    const habit = habits[at];
    if (habit.last !== day) {
      habit.days++;
      habit.last = day;
      hours[at] = 0;
    }
    habit.occasions += countOccasions(hours[at] | seen) - countOccasions(hours[at]);
    hours[at] |= seen;
    if (isListed[id]) return;
    if (peer !== NONE) habit.peers.push(peer);
    // Of the days that are no longer held, only the first is known.
    if (!series.forgottenUntil[id] && series.firstDay[id] < days[0].day)
      habit.first = Math.min(habit.first, series.firstDay[id]);
  }

  for (const { day, series: seen, sightings } of days) {
    seen.forEach((id, at) => {
      if (sightingOutcome(sightings[at]) >= OUTCOME.chained || day <= series.forgottenUntil[id]) return;
      const source = series.source[id];
      note(id, series.target[id], source, day, sightingHours(sightings[at]));
      if (source !== NONE) note(id, source, series.target[id], day, sightingHours(sightings[at]));
      isListed[id] = 1;
    });
  }
  return habits.filter(({ occasions }) => occasions > ESTABLISHED_FROM);
}
