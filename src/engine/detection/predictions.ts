// A detector's verdicts as CSV. The rows that are not normal are alerts, so the file can be added to a case as it is.
import type { Predictions } from '../../detectors/method';
import { formatCsvCells, formatCsvLine } from '../../export/csv-line';
import { SEVERITIES } from '../../model/alerts';
import { findColumnByRole, formatDetectorSignature } from '../../model/telemetry';
import { formatIsoTime } from '../../model/time';
import type { DetectorTablePair } from './pairs';

const HEADER = 'record label score time source target threat severity detector telemetry'.split(' ');

/** A line for every record of the file, also for one that could not be read, unless only the alerts are wanted. */
export function* formatPredictionLines(
  { detector, source }: DetectorTablePair,
  { labels, scores, severities, alerts }: Predictions,
  onlyAlerts: boolean,
): Generator<string> {
  const { telemetry, summary } = source;
  const { record, time, isRelative, count } = telemetry;
  // Each text is escaped once, not once a row.
  const cell = (text: string): string => formatCsvCells([text]);
  const classes = detector.detector.classes.map(cell);
  const threats = detector.detector.classes.map((label) => cell(formatDetectorSignature(label)));
  const [from, to] = (['source', 'target'] as const).map((end) => {
    const { codes = [], texts = [] } = findColumnByRole(telemetry, end) ?? {};
    const cells = texts.map(cell);
    return (row: number): string => cells[codes[row] - 1] ?? '';
  });
  const origin = formatCsvCells([detector.file.name, source.file.name]);

  yield formatCsvLine(HEADER);
  for (let [number, row] = [1, 0]; number <= count + summary.rejectedCount; number++) {
    if (record[row] !== number) {
      if (!onlyAlerts) yield formatCsvLine([number, ...HEADER.slice(1).fill('')]);
      continue;
    }
    const label = labels[row];
    const own = alerts?.get(row);
    const isAlert = alerts ? own !== undefined : label > 0;
    if (isAlert || !onlyAlerts) {
      const at = !time || isRelative || Number.isNaN(time[row]) ? '' : formatIsoTime(time[row]);
      const what = own
        ? formatCsvCells(['', own.target, own.threat, own.severity])
        : `${from(row)},${to(row)},${isAlert ? threats[label] : ''},${isAlert && severities ? SEVERITIES[severities[row]] : ''}`;
      yield `${number},${classes[label]},${scores[row].toFixed(4)},${at},${what},${isAlert ? origin : ','}\r\n`;
    }
    row++;
  }
}
