// An alert is known by the text of its record, which no option, file name or reader can change.
import { clusterBurstsFormat } from '../../import/formats/bursts';
import type { AlertTable } from '../../model/alerts';
import type { Checkpoint } from '../../model/task';
import { memoize } from '../../table/groups';
import { scanRecordTexts } from '../sources/record-texts';
import type { Source } from '../sources';

const SPACE = 32;

/** Passes that run at the same time share their progress, and a cancelled one leaves its own to the next. */
const getDigestProgress = memoize(({ count }: AlertTable) => ({ digests: new Int32Array(2 * count), row: 0 }));

/** Two words for each alert. The file is read again for them when first asked, so loading it does not pay. */
export async function digestRows(source: Source, table: AlertTable, checkpoint: Checkpoint): Promise<Int32Array> {
  const progress = getDigestProgress(table);
  const { digests } = progress;
  function createVisitor(bytes: Uint8Array): (row: number, start: number, end: number) => void {
    if (source.summary.format === clusterBurstsFormat.id)
      return (row, start, end) => digestRun(bytes.subarray(start, end), digests, row);
    const view = toDataView(bytes);
    return (row, start, end) => digestBytes(view, start, end, digests, row);
  }
  const doing = `Identifying the alerts of ${source.file.name}`;
  await scanRecordTexts(source, table, createVisitor, (done) => checkpoint({ doing, done }), progress);
  return digests;
}

const toDataView = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** A cluster writes a run's line anew whenever the run grows. Its start and its search terms stay. */
function digestRun(line: Uint8Array, into: Int32Array, row: number): void {
  const { time, match } = JSON.parse(new TextDecoder().decode(line)) as Record<string, unknown>;
  const lasting = new TextEncoder().encode(JSON.stringify([time, match]));
  digestBytes(toDataView(lasting), 0, lasting.length, into, row);
}

/**
 * 64 bits, in two lanes that feed each other. Saved cases hold its results, so it must never change.
 * A library's hash would cost three calls into wasm for each row, which is most of the time at this size.
 */
function digestBytes(view: DataView, start: number, end: number, into: Int32Array, row: number): void {
  while (start < end && view.getUint8(start) <= SPACE) start++;
  while (start < end && view.getUint8(end - 1) <= SPACE) end--;
  let high = 0x243f6a88 ^ (end - start);
  let low = 0x13198a2e;
  // Two rounds past the end spread the last word over both lanes.
  for (let at = start; at < end + 8; at += 4) {
    let word = 0;
    if (at + 4 <= end) word = view.getInt32(at, true);
    else for (let byte = at; byte < end; byte++) word = (word << 8) | view.getUint8(byte);
    high = Math.imul(high ^ word, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low + high, 0x85ebca6b);
    low ^= low >>> 13;
    high = (high + low) | 0;
  }
  into[2 * row] = high;
  into[2 * row + 1] = low;
}
