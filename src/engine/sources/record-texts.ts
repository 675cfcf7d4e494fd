import { splitBlob } from '../../import/split/chunks';
import type { AlertTable } from '../../model/alerts';
import { isUnreadable } from '../../model/blobs';
import { InputError } from '../../model/errors';
import type { Source } from '.';

/** Given a piece of the file, gives what handles each record in it. */
type RecordVisitor = (bytes: Uint8Array) => (row: number, start: number, end: number) => void;

/** Reads a file again for the bytes of its alerts, from the row at `cursor`, which it moves along. */
export async function scanRecordTexts(
  { file }: Source,
  table: AlertTable,
  visitor: RecordVisitor,
  onProgress: (done: number) => Promise<void> | void,
  cursor = { row: 0 },
): Promise<void> {
  const { offset, length } = table.columns;
  function split(bytes: Uint8Array, position: number): number {
    const visit = visitor(bytes);
    for (; cursor.row < table.count; cursor.row++) {
      const start = offset[cursor.row] - position;
      const end = start + length[cursor.row];
      if (end > bytes.length) return Math.min(start, bytes.length);
      visit(cursor.row, start, end);
    }
    return bytes.length;
  }
  try {
    if (cursor.row < table.count)
      await splitBlob(file.blob, offset[cursor.row], { line: 0, split }, (done) => onProgress(done / file.blob.size));
  } catch (error) {
    if (!isUnreadable(error)) throw error;
  }
  if (cursor.row < table.count) throw new InputError(`${file.name} has changed or moved since it was added.`);
}
