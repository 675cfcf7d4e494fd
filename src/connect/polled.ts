// A URL that is asked again and again. It may be a log that grows, or a list of the latest alerts in any order.
import { layoutOf } from '../import/layouts';
import { TAKEN, Tally } from '../import/layouts/layout';
import { InputError } from '../model/errors';
import type { Cursor } from '../model/feed';
import { contentId } from '../model/id';
import { numeral } from '../model/words';
import { linesOf, pause, type Delivery, type Link, type Transport } from './delivery';
import { bodyOf, request } from './http';
import { markOf, readOn, type Log } from './tail';

const EVERY = 1000;
const LARGEST_ANSWER = 64 * 2 ** 20;
/** How many records are remembered, to tell which of a list are new. */
const REMEMBERED = 20_000;

const textLines = (bytes: Uint8Array): string[] =>
  new TextDecoder()
    .decode(bytes)
    .split(/\r?\n/)
    .filter((line) => line.trim());

const logAt =
  (address: string, link: Link): Log =>
  async (from, length) => {
    const response = await request(address, link, { headers: { Range: `bytes=${from}-${from + length - 1}` } }, [416]);
    const bytes = await bodyOf(response, LARGEST_ANSWER);
    return response.status === 206 ? bytes : response.ok ? bytes.subarray(from, from + length) : new Uint8Array();
  };

/** The records of a JSON document, a line each. Nothing for a log. */
async function recordsIn(bytes: Uint8Array<ArrayBuffer>): Promise<string[] | undefined> {
  const layout = bytes.some((byte) => byte > 32) ? await layoutOf(new Blob([bytes])) : undefined;
  if (layout?.id !== 'json') return undefined;
  const [records, tally] = [[] as string[], new Tally()];
  await layout.scan({ tally, record: (record) => (records.push(JSON.stringify(record)), TAKEN) });
  // What cannot be read is passed on as such, so that it is counted.
  return [...records, ...tally.rejected.map(({ line, reason }) => `line ${line}: ${reason}`)];
}

/** Reads the whole answer, and keeps the records that the last did not hold. Each that it held cancels one of its like. */
async function whole(address: string, link: Link, { seen = [], offset = 0 }: Cursor): Promise<Delivery> {
  const body = await bodyOf(await request(address, link), LARGEST_ANSWER);
  const listed = await recordsIn(body);
  if (listed && listed.length > REMEMBERED)
    throw new InputError(`it lists over ${numeral(REMEMBERED)} records at once; have it give fewer, or JSON Lines`);
  const bytes = body.subarray(0, body.lastIndexOf(10) + 1);
  const records = listed ?? textLines(bytes);
  const hashes = records.map((record) => contentId(record));
  const left = new Map<string, number>();
  for (const hash of seen) left.set(hash, (left.get(hash) ?? 0) + 1);
  const isKnown = hashes
    .map((hash) => left.set(hash, (left.get(hash) ?? 0) - 1).get(hash) ?? -1)
    .map((count) => count >= 0);
  // A log's first line may be a header, which every answer shares.
  const overlap = isKnown.indexOf(true, listed ? 0 : 1);
  const isNewFile = !listed && overlap < 0;
  // In a log, what stands before the oldest record that we remember was read before it.
  const from = !listed && seen.length === REMEMBERED ? overlap : 0;
  return {
    isNewFile,
    lines: linesOf(records.filter((_, i) => isNewFile || (i >= from && !isKnown[i]))),
    gap:
      overlap < 0 && records.length && (seen.length || offset)
        ? 'its answer held nothing of the one before'
        : undefined,
    cursor: records.length
      ? { seen: hashes.slice(-REMEMBERED), ...(!listed && { offset: bytes.length, mark: markOf(bytes) }) }
      : { seen },
  };
}

export const fromUrl: Transport = async function* ({ address, cursor = {} }, link) {
  const log = logAt(address, link);
  for (;;) {
    const isLog = cursor.offset !== undefined || !(cursor.seen ?? (await recordsIn(await log(0, 2 ** 16))));
    const added = isLog ? await readOn(log, cursor) : undefined;
    const seen =
      added &&
      [
        ...(cursor.seen ?? []),
        ...textLines(added.lines)
          .slice(-REMEMBERED)
          .map((line) => contentId(line)),
      ].slice(-REMEMBERED);
    const delivery = added ? { ...added, cursor: { ...added.cursor, seen } } : await whole(address, link, cursor);
    link.tell();
    if (delivery.lines?.length) yield ({ cursor } = delivery);
    if ((delivery.lines?.length ?? 0) < 2 ** 22) await pause(EVERY, link.signal);
  }
};
