import type { FoldedAlerts } from '../../analysis/fold';
import { SEVERITIES, SEVERITY } from '../../model/alerts';
import { noCheckpoint } from '../../model/task';
import type { Period } from '../../model/time';
import { lowerBound, NONE, type Column } from '../../table/columns';
import { memoize } from '../../table/groups';
import { toJudgement } from '../judgements/verdict-index';
import type { CaseSnapshot } from '../case-snapshot';
import { getAlertChronology, searchAlerts } from '../search';
import { buildNodeView } from './nodes';

export interface PageRequest {
  from: number;
  count: number;
  period?: Period;
}

/** Many sensors give no severity, source or port, and the table then has no column for it. */
const findFilledColumns = memoize(({ files, bursts }: FoldedAlerts) => {
  function hasOther(column: Column, blank: number): boolean {
    for (let row = 0; row < column.length; row++) if (column[row] !== blank) return true;
    return false;
  }
  return {
    severity: hasOther(bursts.severity, SEVERITY.unknown),
    source: hasOther(bursts.source, NONE),
    port: files.some(({ table }) => hasOther(table.columns.port, 0)),
  };
});

/** One screenful of the alerts that match a search. */
export async function queryAlerts(
  snapshot: CaseSnapshot,
  text: string,
  page: PageRequest & { zone?: string },
  checkpoint = noCheckpoint,
) {
  const { from, count, period, zone = 'UTC' } = page;
  const { time } = getAlertChronology(snapshot.folded);
  const all = await searchAlerts({ snapshot, zone, checkpoint }, text);
  const findPosition = (moment: number): number => lowerBound(all.length, (at) => time[all[at]], moment);
  const found = period ? all.subarray(findPosition(period.start), findPosition(period.end + 0.001)) : all;
  const rows = Array.from(found.subarray(from, from + count), (alert) => {
    const { file, row } = snapshot.locateAlert(alert);
    const { port, severity } = file.table.columns;
    const burst = snapshot.folded.burstByAlert[alert];
    const node = buildNodeView(snapshot, snapshot.getStep(burst));
    const alertVerdict = snapshot.verdicts.getForAlert(alert);
    // A row that a cluster folded may have gained alerts since its verdict.
    const isFullyJudged =
      snapshot.anchors.getAlertWeight(alert, alertVerdict?.match) === snapshot.anchors.getAlertWeight(alert);
    const judgement = alertVerdict && isFullyJudged ? toJudgement(alertVerdict.entry) : undefined;
    return {
      alert,
      node,
      judgement,
      isChained: snapshot.findChainByBurst(burst) !== undefined,
      time: time[alert],
      port: port[row],
      severity: SEVERITIES[severity[row]],
      file: file.name,
    };
  });
  return { search: text, total: found.length, from, rows, filled: findFilledColumns(snapshot.folded) };
}
