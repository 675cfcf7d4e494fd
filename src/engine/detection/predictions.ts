// A detector's verdicts as CSV. The rows that are not normal are alerts, so the file can be added to a case as it is.
import type { Verdicts } from '../../detectors/method';
import { csvCells, csvLine } from '../../export/csv-line';
import { SEVERITIES } from '../../model/alerts';
import { columnIn, signatureFor } from '../../model/telemetry';
import { isoTime } from '../../model/time';
import type { Pair } from './pairs';

const HEADER = 'record label score time source target threat severity detector telemetry'.split(' ');

/** A line for every record of the file, also for one that could not be read, unless only the alerts are wanted. */
export function* predictionLines(
  { detector, source }: Pair,
  { labels, scores, severities, alerts }: Verdicts,
  onlyAlerts: boolean,
): Generator<string> {
  const { telemetry, summary } = source;
  const { record, time, isRelative, count } = telemetry;
  // Each text is escaped once, not once a row.
  const cell = (text: string): string => csvCells([text]);
  const classes = detector.detector.classes.map(cell);
  const threats = detector.detector.classes.map((label) => cell(signatureFor(label)));
  const [from, to] = (['source', 'target'] as const).map((end) => {
    const { codes = [], texts = [] } = columnIn(telemetry, end) ?? {};
    const cells = texts.map(cell);
    return (row: number): string => cells[codes[row] - 1] ?? '';
  });
  const origin = csvCells([detector.file.name, source.file.name]);

  yield csvLine(HEADER);
  for (let [number, row] = [1, 0]; number <= count + summary.rejectedCount; number++) {
    if (record[row] !== number) {
      if (!onlyAlerts) yield csvLine([number, ...HEADER.slice(1).fill('')]);
      continue;
    }
    const label = labels[row];
    const own = alerts?.get(row);
    const isAlert = alerts ? own !== undefined : label > 0;
    if (isAlert || !onlyAlerts) {
      const at = !time || isRelative || Number.isNaN(time[row]) ? '' : isoTime(time[row]);
      const what = own
        ? csvCells(['', own.target, own.threat, own.severity])
        : `${from(row)},${to(row)},${isAlert ? threats[label] : ''},${isAlert && severities ? SEVERITIES[severities[row]] : ''}`;
      yield `${number},${classes[label]},${scores[row].toFixed(4)},${at},${what},${isAlert ? origin : ','}\r\n`;
    }
    row++;
  }
}
