// What reading a source gave, in the form in which the browser keeps it for the next visit.
import type { AlertColumns, AlertTable } from '../../model/alerts';
import { allocateLike, type Column } from '../../table/columns';
import type { Source, SourceContent } from '../sources';

/** A browser holds about three copies of a record while it stores it, but none of the blobs in it. */
export const MAX_INLINE_BYTES = 2 ** 23;

/** `empty` tells its type. */
type ColumnBlob = { empty: Column; bytes: Blob };

export type ParsedContent = Omit<SourceContent, 'layout'>;

export interface ParsedSource extends Omit<ParsedContent, 'alerts'> {
  alerts?: Omit<AlertTable, 'columns'> & { columns: Record<string, Column | ColumnBlob> };
}

export async function toParsedSource(source: Source): Promise<ParsedSource> {
  const { key: _key, file: _file, sha256: _sha256, layout: _layout, alerts, ...parsed } = source;
  if (!alerts) return parsed;
  const columns: Record<string, Column | ColumnBlob> = {};
  for (const [name, column] of Object.entries<Column>({ ...alerts.columns }))
    columns[name] = column.byteLength > MAX_INLINE_BYTES ? await toColumnBlob(column) : column;
  return { ...parsed, alerts: { ...alerts, columns } };
}

export async function fromParsedSource({ alerts, ...parsed }: ParsedSource): Promise<ParsedContent> {
  if (!alerts) return parsed;
  const columns: Record<string, Column> = {};
  for (const [name, column] of Object.entries(alerts.columns))
    columns[name] = 'empty' in column ? await fromColumnBlob(column) : column;
  return { ...parsed, alerts: { ...alerts, columns: columns as unknown as AlertColumns } };
}

async function toColumnBlob(column: Column): Promise<ColumnBlob> {
  const bytes = new Blob([column as BlobPart]);
  // Once it can be read, the page has let go of its own copy.
  await bytes.slice(-1).arrayBuffer();
  return { empty: allocateLike(column, 0), bytes };
}

async function fromColumnBlob({ empty, bytes }: ColumnBlob): Promise<Column> {
  return new (empty.constructor as new (buffer: ArrayBuffer) => Column)(await bytes.arrayBuffer());
}
