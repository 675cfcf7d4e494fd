import { flatten } from '../../import/fields';
import { foldedBursts } from '../../import/formats/bursts';
import { greychainPredictions, unguarded } from '../../import/formats/greychain';
import type { AlertColumns } from '../../model/alerts';
import { isUnreadable } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { isRaisedFrom } from '../detection/raised';
import type { Picture } from '../picture';
import type { Source } from '../sources';

type Places = Pick<AlertColumns, 'offset' | 'length' | 'record'>;

/** The record that a detector's alert was raised for. */
export interface Finding {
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
  origin?: Finding;
}

export async function sourceRow(picture: Picture, alert: number, place = 0): Promise<SourceRow | null> {
  if (!(alert < picture.folded.burstOf.length)) return null;
  const { file, row } = picture.locate(alert);
  const source = picture.sources.find((other) => other.file.name === file.name);
  if (!source) return null;
  const found = await rowOf(source, file.table.columns, row);
  const { feed } = source.options;
  if (feed !== undefined && source.summary.format === foldedBursts.id)
    return { ...found, remote: { feed, place, line: await textOf(source, file.table.columns, row) } };
  if (source.summary.format !== greychainPredictions.id) return found;
  const { detector, telemetry, record, time, label, score } = unguarded(Object.fromEntries(found.fields));
  const expected = isRaisedFrom(picture.sources, source, detector, telemetry)
    ? undefined
    : { time: Date.parse(time), label, score: Number(score) };
  return { ...found, origin: { detector, telemetry, record: Number(record), expected } };
}

const textOf = ({ file }: Source, { offset, length }: Places, row: number): Promise<string> =>
  file.blob
    .slice(offset[row], offset[row] + length[row])
    .text()
    .catch((error: unknown) => {
      throw isUnreadable(error) ? new InputError(`${file.name} has changed or moved since it was added.`) : error;
    });

export async function rowOf(source: Source, places: Places, row: number): Promise<SourceRow> {
  const text = await textOf(source, places, row);
  const fields = [...flatten(source.layout?.parse(text) ?? { text })].filter(([, value]) => value !== '');
  return { source: source.file.name, record: places.record[row], fields };
}

/** One of the alerts behind a node. */
export async function evidence(picture: Picture, id: string, index: number): Promise<SourceRow | null> {
  const step = picture.stepCalled(id);
  const alerts = step && !step.recovery ? picture.alertsOf(step.burst) : [];
  if (!picture.folded.files.some(({ table }) => table.runs))
    return index < alerts.length ? sourceRow(picture, alerts[index]) : null;
  for (const alert of alerts) {
    const { file, row } = picture.locate(alert);
    const count = file.table.runs?.alerts[row] ?? 1;
    if (index < count) return sourceRow(picture, alert, index);
    index -= count;
  }
  return null;
}
