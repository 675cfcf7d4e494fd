import { flatten } from '../../import/fields';
import { greychainPredictions, unguarded } from '../../import/formats/greychain';
import type { AlertColumns } from '../../model/alerts';
import { InputError } from '../../model/errors';
import type { Picture } from '../picture';
import { isUnreadable, type Source } from '../sources';

type Places = Pick<AlertColumns, 'offset' | 'length' | 'record'>;

/** A record as its file has it. */
export interface SourceRow {
  source: string;
  record: number;
  fields: [name: string, value: string][];
  /** For a detector's alert, the record that it was raised for. */
  origin?: { detector: string; telemetry: string; record: number };
}

export async function sourceRow(picture: Picture, alert: number): Promise<SourceRow | null> {
  if (!(alert < picture.folded.burstOf.length)) return null;
  const { file, row } = picture.locate(alert);
  const source = picture.sources.find((other) => other.file.name === file.name);
  if (!source) return null;
  const found = await rowOf(source, file.table.columns, row);
  if (source.summary.format !== greychainPredictions.id) return found;
  const { detector, telemetry, record } = unguarded(Object.fromEntries(found.fields));
  return { ...found, origin: { detector, telemetry, record: Number(record) } };
}

export async function rowOf(
  { file, layout }: Source,
  { offset, length, record }: Places,
  row: number,
): Promise<SourceRow> {
  const text = await file.blob
    .slice(offset[row], offset[row] + length[row])
    .text()
    .catch((error: unknown) => {
      throw isUnreadable(error) ? new InputError(`${file.name} has changed or moved since it was added.`) : error;
    });
  const fields = [...flatten(layout?.parse(text) ?? { text })].filter(([, value]) => value !== '');
  return { source: file.name, record: record[row], fields };
}

/** One of the rows behind a node. */
export async function evidence(picture: Picture, id: string, index: number): Promise<SourceRow | null> {
  const step = picture.stepCalled(id);
  const alert = step && !step.recovery ? picture.alertsOf(step.burst).at(index) : undefined;
  return alert === undefined ? null : sourceRow(picture, alert);
}
