import { keyOf } from '../../model/names';
import type { Fields } from '../fields';
import type { Layout } from '../layouts/layout';
import type { AlertFormat, Reshape } from './format';

/** A format's reshaper, given the fields that it reads under its own spelling, however a spreadsheet has changed them. */
export async function prepareReshape(layout: Layout, format?: AlertFormat): Promise<Reshape | undefined> {
  const renamings = (format?.reshapes ?? []).flatMap((name) => {
    const field =
      layout.id === 'csv' &&
      !layout.fields.includes(name) &&
      layout.fields.find((other) => keyOf(other) === keyOf(name));
    return field ? [{ field, name }] : [];
  });
  if (!renamings.length) return format?.reshaper?.(layout);

  const nameOf = new Map(renamings.map(({ field, name }) => [field, name]));
  const respell = (record: Fields): Fields =>
    Object.fromEntries(Object.entries(record).map(([field, value]) => [nameOf.get(field) ?? field, value]));
  const reshape = await format?.reshaper?.({
    ...layout,
    fields: layout.fields.map((field) => nameOf.get(field) ?? field),
    scan: (reader) => layout.scan({ ...reader, record: (record, place) => reader.record(respell(record), place) }),
  });
  return reshape && ((record) => reshape(respell(record)));
}
