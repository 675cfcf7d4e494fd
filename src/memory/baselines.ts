// What a memory holds to be normal, for an analyst to read.
import { ESTABLISHED_FROM } from '../analysis/constants';
import {
  countOccasions,
  SIGHTING_OUTCOME,
  getSightingHours,
  getSightingOutcome,
  type SiteMemory,
} from '../model/memory';
import { NONE } from '../table/columns';
import { TupleIndex } from '../table/tuple-index';
import { findHeldBackUntil } from './held-back';

/** One threat on or from one end. The numbers are places in the memory's lists, or days. */
export interface RememberedBaseline {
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

/** The threats that came often enough to be established, not counting what was forgotten, marked or held back. */
export function listBaselines(memory: SiteMemory): RememberedBaseline[] {
  const { series, days } = memory;
  const heldBackUntil = findHeldBackUntil(memory);
  const index = new TupleIndex();
  const baselines: RememberedBaseline[] = [];
  /** For each baseline, the hours of its latest day. */
  const latestHours: number[] = [];
  const wasSeenBefore = new Uint8Array(series.site.length);

  function countSighting(id: number, end: number, peer: number, day: number, hours: number): void {
    const at = index.add(series.site[id], end, series.threat[id]);
    baselines[at] ??= {
      site: series.site[id],
      end,
      threat: series.threat[id],
      peers: [],
      days: 0,
      occasions: 0,
      first: day,
      last: NaN,
    };
    const baseline = baselines[at];
    if (baseline.last !== day) {
      baseline.days++;
      baseline.last = day;
      latestHours[at] = 0;
    }
    baseline.occasions += countOccasions(latestHours[at] | hours) - countOccasions(latestHours[at]);
    latestHours[at] |= hours;
    if (wasSeenBefore[id]) return;
    if (peer !== NONE) baseline.peers.push(peer);
    // Of the days that are no longer held, only the first is known.
    if (!series.forgottenUntil[id] && series.firstDay[id] < days[0].day)
      baseline.first = Math.min(baseline.first, series.firstDay[id]);
  }

  for (const { day, series: seen, sightings } of days) {
    seen.forEach((id, at) => {
      if (
        getSightingOutcome(sightings[at]) >= SIGHTING_OUTCOME.marked ||
        day <= Math.max(series.forgottenUntil[id], heldBackUntil[id])
      )
        return;
      const source = series.source[id];
      countSighting(id, series.target[id], source, day, getSightingHours(sightings[at]));
      if (source !== NONE) countSighting(id, source, series.target[id], day, getSightingHours(sightings[at]));
      wasSeenBefore[id] = 1;
    });
  }
  return baselines.filter(({ occasions }) => occasions > ESTABLISHED_FROM);
}
