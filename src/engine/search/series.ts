// All alerts of a series have the same threat and ends, so a search tests each series once.
import type { FoldedAlerts } from '../../analysis/fold';
import { NONE } from '../../table/columns';
import { memoize } from '../../table/groups';
import { markByKey } from './marks';

/** For each field that is searched, 1 for the threats or devices that match. */
export type MarkedValues = Partial<Record<'threat' | 'source' | 'target', Uint8Array>>;

const indexSeries = memoize(({ bursts, burstByAlert }: FoldedAlerts) => {
  const { seriesCount, series } = bursts;
  const threat = new Int32Array(seriesCount);
  const source = new Int32Array(seriesCount);
  const target = new Int32Array(seriesCount);
  for (let burst = 0; burst < bursts.count; burst++) {
    threat[series[burst]] = bursts.threat[burst];
    source[series[burst]] = bursts.source[burst];
    target[series[burst]] = bursts.target[burst];
  }
  // An alert that an overlap has dropped is in no burst. It gets a series past the last, which is never marked.
  const seriesByAlert = new Int32Array(burstByAlert.length);
  for (let alert = 0; alert < burstByAlert.length; alert++)
    seriesByAlert[alert] = burstByAlert[alert] === NONE ? seriesCount : series[burstByAlert[alert]];
  return { columns: { threat, source, target }, seriesByAlert };
});

function addSeriesMarks(markedSeries: Uint8Array, column: Int32Array, markedValues?: Uint8Array): void {
  if (!markedValues?.includes(1)) return;
  for (let series = 0; series < column.length; series++)
    if (column[series] !== NONE) markedSeries[series] |= markedValues[column[series]];
}

/** Marks the alerts that have a marked value in any of the fields. */
export function markBySeries(folded: FoldedAlerts, { threat, source, target }: MarkedValues): Uint8Array {
  const { columns, seriesByAlert } = indexSeries(folded);
  const markedSeries = new Uint8Array(folded.bursts.seriesCount + 1);
  addSeriesMarks(markedSeries, columns.threat, threat);
  addSeriesMarks(markedSeries, columns.source, source);
  addSeriesMarks(markedSeries, columns.target, target);
  const marks = new Uint8Array(seriesByAlert.length);
  if (markedSeries.includes(1)) markByKey(marks, seriesByAlert, markedSeries);
  return marks;
}
