import { toFieldKey } from '../../model/field-names';
import type { RecordFields } from '../fields';
import type { FileLayout } from '../layouts/layout';
import type { AlertFormat, RecordTransform } from './format';

/** A format's transform. It gets its fields under its own spelling, however a spreadsheet has changed them. */
export async function prepareTransform(layout: FileLayout, format?: AlertFormat): Promise<RecordTransform | undefined> {
  const renamings = (format?.transformFields ?? []).flatMap((name) => {
    const field =
      layout.id === 'csv' &&
      !layout.fields.includes(name) &&
      layout.fields.find((other) => toFieldKey(other) === toFieldKey(name));
    return field ? [{ field, name }] : [];
  });
  if (!renamings.length) return format?.createTransform?.(layout);

  const nameByField = new Map(renamings.map(({ field, name }) => [field, name]));
  const renameFields = (record: RecordFields): RecordFields =>
    Object.fromEntries(Object.entries(record).map(([field, value]) => [nameByField.get(field) ?? field, value]));
  const transform = await format?.createTransform?.({
    ...layout,
    fields: layout.fields.map((field) => nameByField.get(field) ?? field),
    scan: (reader) => layout.scan({ ...reader, record: (record, place) => reader.record(renameFields(record), place) }),
  });
  return transform && ((record) => transform(renameFields(record)));
}
