// A URL that is asked again and again. It may be a log that grows, or a list of the latest alerts in any order.
import { AmbiguousInputError } from '../import/ambiguous-input-error';
import { detectLayout } from '../import/layouts';
import { IMPORTED, RecordTally, type FileLayout } from '../import/layouts/layout';
import { isInstant } from '../import/column-profile';
import { importFile } from '../import/read';
import { InputError } from '../model/errors';
import type { FeedCursor, Feed } from '../model/feed';
import { createContentId } from '../model/id';
import { noCheckpoint } from '../model/task';
import { formatNumber, quoteText } from '../model/format';
import { readBody, request } from './http';
import { RetryableError } from './retry';
import { SeenRecords } from './seen-records';
import { dropNulRuns, hashEnd, readLinesAfter, type ReadRange } from './tail';
import { encodeLines, REMEMBERED_RECORDS, type FeedConnection, type FeedDelivery, type Transport } from './transport';
import { sleep } from './wait';

type Bytes = Uint8Array<ArrayBuffer>;

const HEAD_BYTES = 2 ** 20;
/** After this much, more is probably waiting, so it is asked for at once. */
const CATCHING_UP_BYTES = 2 ** 22;
const NEWLINE = 10;
const SPACE = 32;

const isBlank = (bytes: Bytes): boolean => bytes.every((byte) => byte <= SPACE);

const splitLines = (bytes: Bytes): string[] =>
  new TextDecoder()
    .decode(bytes)
    .split(/\r?\n/)
    .filter((line) => line.trim());

export const followUrl: Transport = async function* (feed, connection) {
  let cursor = feed.cursor ?? {};
  for (;;) {
    const delivery =
      (await readAppended(feed, cursor, connection)) ?? (await readWholeResponse(feed, cursor, connection));
    connection.report('live');
    const size = delivery.lines?.length ?? 0;
    if (size) {
      cursor = delivery.cursor;
      yield delivery;
    }
    if (size < CATCHING_UP_BYTES) await sleep(connection.timing.urlPollMs, connection.signal);
  }
};

/** The lines that a log has gained. Nothing if it is a list, or no longer the same log. */
async function readAppended(
  feed: Feed,
  cursor: FeedCursor,
  connection: FeedConnection,
): Promise<FeedDelivery | undefined> {
  const readRange: ReadRange = async (from, length) => {
    const headers = { Range: `bytes=${from}-${from + length - 1}` };
    const response = await request(feed.address, connection, { headers, allowedStatuses: [416] });
    const bytes = await readBody(response, connection);
    if (response.status === 206) return bytes;
    return response.ok ? bytes.subarray(from, from + length) : new Uint8Array();
  };
  if (!cursor.offset) {
    if (cursor.seen) return undefined;
    const head = dropNulRuns(await readRange(0, HEAD_BYTES));
    if (await detectListLayout(head)) return undefined;
    await requireAlerts(head, feed, cursor);
  }
  const chunk = await readLinesAfter(readRange, cursor);
  if (!chunk) return undefined;
  if (!cursor.offset) await requireAlerts(chunk.lines, feed, cursor);
  const hashes = splitLines(chunk.lines)
    .slice(-REMEMBERED_RECORDS)
    .map((line) => createContentId(line));
  const seen = [...(cursor.seen ?? []), ...hashes].slice(-REMEMBERED_RECORDS);
  return { lines: chunk.lines, cursor: { ...chunk.position, seen } };
}

/** Reads the whole answer, and keeps the records that no earlier one held. */
async function readWholeResponse(feed: Feed, cursor: FeedCursor, connection: FeedConnection): Promise<FeedDelivery> {
  const { seen = [] } = cursor;
  const body = await readBody(await request(feed.address, connection), connection);
  const list = await detectListLayout(body);
  const wholeLines = body.subarray(0, body.lastIndexOf(NEWLINE) + 1);
  const records = list ? await readListRecords(list) : splitLines(dropNulRuns(wholeLines));
  const hashes = records.map((record) => createContentId(record));
  const earlier = new SeenRecords(seen);
  const isKnown = hashes.map((hash) => earlier.take(hash));
  // A log's first line may be a header, which every answer shares.
  const firstKnown = isKnown.indexOf(true, list ? 0 : 1);
  if (firstKnown < 0) await requireAlerts(list ? encodeLines(records) : dropNulRuns(body), feed, cursor);
  const isNewFile = !list && firstKnown < 0 && !(isKnown.length === 1 && isKnown[0]);
  // In a log, what stands before the oldest record that we remember was read before it.
  const start = !list && seen.length === REMEMBERED_RECORDS ? firstKnown : 0;
  // Records that have left the answer may come back, as when two servers take turns.
  const absent = seen.filter((hash) => earlier.take(hash));
  return {
    isNewFile,
    lines: encodeLines(records.filter((_, i) => isNewFile || (i >= start && !isKnown[i]))),
    gap: firstKnown < 0 && seen.length ? 'its answer held nothing of the one before' : undefined,
    cursor: {
      seen: [...absent, ...hashes].slice(-REMEMBERED_RECORDS),
      ...(!list && { offset: wholeLines.length, mark: hashEnd(wholeLines) }),
    },
  };
}

/** The layout of a JSON document. Nothing for a log. */
async function detectListLayout(bytes: Bytes): Promise<FileLayout | undefined> {
  const layout = await detectLayout(new Blob([bytes])).catch(() => undefined);
  return layout?.id === 'json' ? layout : undefined;
}

/** Its records, a line each. */
async function readListRecords(layout: FileLayout): Promise<string[]> {
  const records: string[] = [];
  const tally = new RecordTally();
  await layout.scan({
    tally,
    record(record) {
      records.push(JSON.stringify(record));
      return IMPORTED;
    },
  });
  if (records.length > REMEMBERED_RECORDS)
    throw new InputError(
      `it lists over ${formatNumber(REMEMBERED_RECORDS)} records at once; have it give fewer, or JSON Lines`,
    );
  // What cannot be read is passed on as such, so that it is counted.
  return [...records, ...tally.rejected.map(({ line, reason }) => `line ${line}: ${reason}`)];
}

/** A server under maintenance may send a notice with status 200. Taking that for a new log would lose our position. */
async function requireAlerts(bytes: Bytes, { name, options }: Feed, { seen }: FeedCursor): Promise<void> {
  if (isBlank(bytes)) return;
  const file = { name, blob: new Blob([bytes]), modified: Date.now() };
  try {
    await importFile(file, { ...options, holds: 'alerts', feed: name }, [], noCheckpoint);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error instanceof AmbiguousInputError && isWorthAsking(error, seen !== undefined)) return;
    const start = new TextDecoder().decode(bytes.subarray(0, 200)).trim();
    throw new RetryableError(
      `Its answer holds no alerts, and may be a maintenance page. It begins ${quoteText(start)}.`,
    );
  }
}

/** Dated records with unknown columns are put to the analyst. A notice can have a date too, but is one record. */
function isWorthAsking({ doubt, preview }: AmbiguousInputError, hasSentAlerts: boolean): boolean {
  const dated = preview?.rows.filter((row) => row.some(isInstant)) ?? [];
  return doubt !== 'columns' || dated.length > (hasSentAlerts ? 1 : 0);
}
