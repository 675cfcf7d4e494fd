// A detector's labels as CSV. The rows that are not normal are alerts, so the file can be added to a case as it is.
import type { Predictions } from '../../detectors/method';
import { formatCsvCells, formatCsvLine } from '../../export/csv-line';
import { SEVERITIES } from '../../model/alerts';
import { findColumnByRole, formatDetectorSignature, type Telemetry } from '../../model/telemetry';
import { formatIsoTime } from '../../model/time';
import { hasDates, type DetectorTablePair } from './pairs';

const HEADER = 'record label score time source target threat severity detector telemetry'.split(' ');

const escapeCell = (text: string): string => formatCsvCells([text]);

/** Each name is escaped once, not once a row. */
function createDeviceCellReader(telemetry: Telemetry, end: 'source' | 'target'): (row: number) => string {
  const { codes = [], texts = [] } = findColumnByRole(telemetry, end) ?? {};
  const cells = texts.map(escapeCell);
  return (row) => cells[codes[row] - 1] ?? '';
}

/** A line for every record of the file, also for one that was skipped or rejected, unless only the alerts are wanted. */
export function* formatPredictionLines(
  { detector, source }: DetectorTablePair,
  { labels, scores, severities, alerts }: Predictions,
  onlyAlerts: boolean,
): Generator<string> {
  const { telemetry, summary } = source;
  const { record, count } = telemetry;
  const time = hasDates(source) ? telemetry.time : undefined;
  const classCells = detector.detector.classes.map(escapeCell);
  const threatCells = detector.detector.classes.map((label) => escapeCell(formatDetectorSignature(label)));
  const getSourceCell = createDeviceCellReader(telemetry, 'source');
  const getTargetCell = createDeviceCellReader(telemetry, 'target');
  const originCells = formatCsvCells([detector.file.name, source.file.name]);

  /** The source, target, threat and severity. */
  function formatAlertCells(row: number, isAlert: boolean): string {
    const alert = alerts?.get(row);
    if (alert) return formatCsvCells(['', alert.target, alert.threat, alert.severity]);
    const threat = isAlert ? threatCells[labels[row]] : '';
    const severity = isAlert && severities ? SEVERITIES[severities[row]] : '';
    return `${getSourceCell(row)},${getTargetCell(row)},${threat},${severity}`;
  }

  yield formatCsvLine(HEADER);
  let row = 0;
  for (let number = 1; number <= count + summary.skipped + summary.rejectedCount; number++) {
    if (record[row] !== number) {
      if (!onlyAlerts) yield formatCsvLine([number, ...HEADER.slice(1).fill('')]);
      continue;
    }
    const isAlert = alerts ? alerts.has(row) : labels[row] > 0;
    if (isAlert || !onlyAlerts) {
      const timeCell = !time || Number.isNaN(time[row]) ? '' : formatIsoTime(time[row]);
      const labelCells = `${classCells[labels[row]]},${scores[row].toFixed(4)}`;
      yield `${number},${labelCells},${timeCell},${formatAlertCells(row, isAlert)},${isAlert ? originCells : ','}\r\n`;
    }
    row++;
  }
}
