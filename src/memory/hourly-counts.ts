import { findRows } from '../analysis/burst-index';
import type { FoldedAlerts } from '../analysis/fold';
import { locateAlert } from '../analysis/folded-bursts';
import { visitIndexes, type Pausable } from '../model/task';
import { toHour } from '../model/time';

/** Visits the growing count of each series in each hour. An hour, unlike a burst, is whole in one of two overlapping exports. */
export function* visitHourlyCounts(
  folded: FoldedAlerts,
  visit: (series: number, alerts: number) => void,
): Pausable<void> {
  const { count, seriesCount, series, start, end, alerts } = folded.bursts;
  // A series' bursts follow each other, so only its latest hour can still grow.
  const latestHours = new Int32Array(seriesCount);
  const counts = new Uint32Array(seriesCount);
  function add(id: number, hour: number, added: number): void {
    counts[id] = (latestHours[id] === hour ? counts[id] : 0) + added;
    latestHours[id] = hour;
    visit(id, counts[id]);
  }
  yield* visitIndexes(count, (burst) => {
    const firstHour = toHour(start[burst]);
    if (firstHour === toHour(end[burst])) add(series[burst], firstHour, alerts[burst]);
    else for (const [hour, added] of countAlertsByHour(folded, burst)) add(series[burst], hour, added);
  });
}

/** In order of time. */
function countAlertsByHour(folded: FoldedAlerts, burst: number): [hour: number, alerts: number][] {
  const counts = new Map<number, number>();
  for (const alert of findRows(folded.burstByAlert, folded.bursts.count, burst)) {
    const { file, row } = locateAlert(folded, alert);
    const hour = toHour(file.table.columns.time[row]);
    counts.set(hour, (counts.get(hour) ?? 0) + (file.table.runs?.alerts[row] ?? 1));
  }
  return [...counts].sort(([a], [b]) => a - b);
}
