import { flattenRecord } from '../../import/fields';
import { clusterBurstsFormat } from '../../import/formats/bursts';
import { greychainPredictionsFormat, unguardRow } from '../../import/formats/greychain';
import type { AlertColumns } from '../../model/alerts';
import { isUnreadable } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { isRaisedFrom } from '../detection/raised-alerts';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';

type RecordPositions = Pick<AlertColumns, 'offset' | 'length' | 'record'>;

/** The record that a detector's alert was raised for. */
export interface DetectorFindingRef {
  detector: string;
  telemetry: string;
  record: number;
  /** What they gave then, if the files of these names may be others by now. */
  expected?: { time: number; label: string; score: number };
}

/** A record as its file has it. */
export interface SourceRow {
  source: string;
  record: number;
  fields: [name: string, value: string][];
  /** For a burst that a cluster folded, what finds this alert's document there. */
  remote?: { feed: string; line: string; place: number };
  origin?: DetectorFindingRef;
}

export async function querySourceRow(snapshot: CaseSnapshot, alert: number, place = 0): Promise<SourceRow | null> {
  if (!(alert < snapshot.folded.burstByAlert.length)) return null;
  const { file, row } = snapshot.locateAlert(alert);
  const source = snapshot.sources.find((other) => other.file.name === file.name);
  if (!source) return null;
  const found = await readSourceRow(source, file.table.columns, row);
  const { feed } = source.options;
  if (feed !== undefined && source.summary.format === clusterBurstsFormat.id)
    return { ...found, remote: { feed, place, line: await readRecordText(source, file.table.columns, row) } };
  if (source.summary.format !== greychainPredictionsFormat.id) return found;
  const { detector, telemetry, record, time, label, score } = unguardRow(Object.fromEntries(found.fields));
  const expected = isRaisedFrom(snapshot.sources, source, detector, telemetry)
    ? undefined
    : { time: Date.parse(time), label, score: Number(score) };
  return { ...found, origin: { detector, telemetry, record: Number(record), expected } };
}

const readRecordText = ({ file }: Source, { offset, length }: RecordPositions, row: number): Promise<string> =>
  file.blob
    .slice(offset[row], offset[row] + length[row])
    .text()
    .catch((error: unknown) => {
      throw isUnreadable(error) ? new InputError(`${file.name} has changed or moved since it was added.`) : error;
    });

export async function readSourceRow(source: Source, places: RecordPositions, row: number): Promise<SourceRow> {
  const text = await readRecordText(source, places, row);
  const fields = [...flattenRecord(source.layout?.parse(text) ?? { text })].filter(([, value]) => value !== '');
  return { source: source.file.name, record: places.record[row], fields };
}

/** One of the alerts behind a node. */
export async function queryEvidence(snapshot: CaseSnapshot, id: string, index: number): Promise<SourceRow | null> {
  const step = snapshot.findStepById(id);
  const alerts = step && !step.recovery ? snapshot.getBurstAlerts(step.burst) : [];
  if (!snapshot.folded.files.some(({ table }) => table.runs))
    return index < alerts.length ? querySourceRow(snapshot, alerts[index]) : null;
  for (const alert of alerts) {
    const { file, row } = snapshot.locateAlert(alert);
    const count = file.table.runs?.alerts[row] ?? 1;
    if (index < count) return querySourceRow(snapshot, alert, index);
    index -= count;
  }
  return null;
}
