// Sensors that began to report after the others. What they show was not absent before, only unwatched.
import { max, min } from 'd3';
import type { Meaning } from '../catalog/meaning';
import type { Bursts } from '../model/bursts';
import type { Period } from '../model/time';
import { NONE } from '../table/columns';
import { groupBy } from '../table/groups';
import type { Folded } from './fold';

/** An attack may bring a lasting nuisance or two. A sensor brings its whole background at once. */
const LEAST_BACKGROUND = 4;

export type Coverage = Pick<Folded, 'bursts' | 'files' | 'burstOf'>;

/**
 * For each series that a new sensor showed from its start: how many slots into the capture that was. A late file or
 * feed is a new sensor if it has a background of its own. The next day's export goes on with a known one, and an
 * extract of an attack has none.
 */
export function arrivalsOf(
  { bursts, files, burstOf }: Coverage,
  meanings: Meaning[],
  capture: Period,
  slot: number,
): Float32Array {
  const arrivals = new Float32Array(bursts.seriesCount);
  const late = [...groupBy(files, ({ feed, firstAlert }) => feed ?? firstAlert).values()]
    .map((parts) => ({
      parts,
      start: min(parts, ({ table }) => table.period.start) ?? 0,
      end: Math.min(capture.end, max(parts, ({ table }) => table.period.end) ?? 0),
    }))
    .filter(({ start, end }) => start > capture.start + slot && end > start + 2 * slot);
  if (!late.length) return arrivals;

  const [first, last] = outerBurstsOf(bursts);
  const isMild = meanings.map(({ intent }) => intent !== 'hostile' && intent !== 'suspect');
  const seenBy = new Int32Array(bursts.seriesCount).fill(NONE);
  // Where two sensors show one series, the earlier counts.
  late.sort((a, b) => b.start - a.start);
  late.forEach(({ parts, start, end }, sensor) => {
    const [known, background, brought] = [new Set<number>(), new Set<number>(), [] as number[]];
    for (const { firstAlert, table } of parts) {
      for (const burst of burstOf.subarray(firstAlert, firstAlert + table.count)) {
        if (burst === NONE || seenBy[bursts.series[burst]] === sensor) continue;
        const [series, threat] = [bursts.series[burst], bursts.threat[burst]];
        const [from, to] = [bursts.start[first[series]], bursts.end[last[series]]];
        seenBy[series] = sensor;
        if (from < start) known.add(threat);
        if (from < start || from > start + (end - start) / 4) continue;
        brought.push(series);
        if (isMild[threat] && to - from > (end - start) / 2) background.add(threat);
      }
    }
    if (background.size >= LEAST_BACKGROUND * Math.max(1, known.size))
      for (const series of brought) arrivals[series] = (start - capture.start) / slot;
  });
  return arrivals;
}

function outerBurstsOf({ count, series, seriesCount }: Bursts): [first: Int32Array, last: Int32Array] {
  const [first, last] = [new Int32Array(seriesCount), new Int32Array(seriesCount)];
  for (let burst = 0, unseen = 0; burst < count; burst++) {
    if (series[burst] === unseen) first[unseen++] = burst;
    last[series[burst]] = burst;
  }
  return [first, last];
}
