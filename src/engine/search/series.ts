// All alerts of a series have the same threat and ends, so a search tests each series once.
import type { FoldedAlerts } from '../../analysis/fold';
import { NONE } from '../../table/columns';
import { memoize } from '../../table/groups';

/** For each field that is searched, 1 for the threats or devices that match. */
export type MarkedValues = Partial<Record<'threat' | 'source' | 'target', Uint8Array>>;

const indexSeries = memoize(({ bursts }: FoldedAlerts) => {
  const { seriesCount, series } = bursts;
  const threat = new Int32Array(seriesCount);
  const source = new Int32Array(seriesCount);
  const target = new Int32Array(seriesCount);
  for (let burst = 0; burst < bursts.count; burst++) {
    threat[series[burst]] = bursts.threat[burst];
    source[series[burst]] = bursts.source[burst];
    target[series[burst]] = bursts.target[burst];
  }
  return { threat, source, target };
});

function addSeriesMarks(markedSeries: Uint8Array, column: Int32Array, markedValues?: Uint8Array): void {
  if (!markedValues?.includes(1)) return;
  for (let series = 0; series < column.length; series++)
    if (column[series] !== NONE) markedSeries[series] |= markedValues[column[series]];
}

/** An alert that an overlap has dropped is in no burst. */
function markAlerts(
  marks: Uint8Array,
  { bursts: { series }, burstByAlert }: FoldedAlerts,
  markedSeries: Uint8Array,
): void {
  for (let alert = 0; alert < marks.length; alert++)
    if (burstByAlert[alert] !== NONE) marks[alert] = markedSeries[series[burstByAlert[alert]]];
}

/** Marks the alerts that have a marked value in any of the fields. */
export function markBySeries(folded: FoldedAlerts, { threat, source, target }: MarkedValues): Uint8Array {
  const columns = indexSeries(folded);
  const markedSeries = new Uint8Array(folded.bursts.seriesCount);
  addSeriesMarks(markedSeries, columns.threat, threat);
  addSeriesMarks(markedSeries, columns.source, source);
  addSeriesMarks(markedSeries, columns.target, target);
  const marks = new Uint8Array(folded.burstByAlert.length);
  if (markedSeries.includes(1)) markAlerts(marks, folded, markedSeries);
  return marks;
}
