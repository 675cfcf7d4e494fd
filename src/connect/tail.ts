// Following a log that grows and is rotated. A position in a file is identified by the bytes before it, so it survives renames.
import { InputError } from '../model/errors';
import type { FeedCursor, LogPosition } from '../model/feed';
import { createContentId } from '../model/id';
import { LIMITS } from '../model/limits';
import { formatBytes } from '../model/format';
import type { FeedDelivery } from './transport';

type Bytes = Uint8Array<ArrayBuffer>;

/** Gives fewer bytes than asked for at the file's end. */
export type ReadRange = (from: number, length: number) => Promise<Bytes>;

export interface LogFile {
  name: string;
  size: number;
  modified: number;
  read: ReadRange;
}

const MARK_BYTES = 1024;
const CHUNK_BYTES = LIMITS.recordBytes;
const NUL = 0;
const NEWLINE = 10;
const COMPRESSED = /\.(?:gz|bz2|xz|zst|zip)$/;

export const hashEnd = (bytes: Uint8Array): string =>
  createContentId(String.fromCharCode(...bytes.subarray(-MARK_BYTES)));

/** A crash or a truncation leaves NULs where a line should start. One inside a line is part of its text. */
export function dropNulRuns(bytes: Bytes): Bytes {
  if (!bytes.includes(NUL)) return bytes;
  let isAtLineStart = true;
  return bytes.filter((byte) => {
    if (byte === NUL && isAtLineStart) return false;
    isAtLineStart = byte === NEWLINE;
    return true;
  });
}

/** The whole lines after a position, or nothing if this is not its file. A finished file needs no last line break. */
export async function readLinesAfter(
  read: ReadRange,
  { offset = 0, mark }: Partial<LogPosition>,
  isFinished = false,
): Promise<{ lines: Bytes; position: LogPosition } | undefined> {
  const overlap = Math.min(offset, MARK_BYTES);
  const bytes = await read(offset - overlap, overlap + CHUNK_BYTES);
  if (offset && (bytes.length < overlap || hashEnd(bytes.subarray(0, overlap)) !== mark)) return undefined;
  const isFull = bytes.length === overlap + CHUNK_BYTES;
  const end = isFinished && !isFull ? bytes.length : Math.max(overlap, bytes.lastIndexOf(NEWLINE) + 1);
  if (isFull && end === overlap) throw new InputError(`a line is over the limit of ${formatBytes(CHUNK_BYTES)}`);
  return {
    lines: dropNulRuns(bytes.subarray(overlap, end)),
    position: { offset: offset - overlap + end, mark: hashEnd(bytes.subarray(0, end)) },
  };
}

async function createPosition({ read }: LogFile, offset: number): Promise<LogPosition> {
  const length = Math.min(offset, MARK_BYTES);
  return { offset, mark: hashEnd(await read(offset - length, length)) };
}

const createEndPositions = (files: LogFile[]): Promise<LogPosition[]> =>
  Promise.all(files.map((file) => createPosition(file, file.size)));

/** After copytruncate, a writer that does not append goes on at its old offset, behind a hole as long as the old file. */
async function findStart(file: LogFile): Promise<LogPosition> {
  const findText = async (offset: number): Promise<number> =>
    (await file.read(offset, MARK_BYTES)).findIndex((byte) => byte !== NUL);
  // Bisects for the first block that holds any text.
  let low = 0;
  let high = (await findText(0)) < 0 ? Math.ceil(file.size / MARK_BYTES) : 0;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if ((await findText(middle * MARK_BYTES)) < 0) low = middle + 1;
    else high = middle;
  }
  const first = await findText(low * MARK_BYTES);
  return createPosition(file, first < 0 ? file.size : low * MARK_BYTES + first);
}

/** Finds the files that the positions are in. A copy that was read to its end keeps that position to itself. */
async function matchPositions(
  copies: LogFile[],
  current: LogFile,
  positions: LogPosition[],
): Promise<Map<LogFile, LogPosition>> {
  const matched = new Map<LogFile, LogPosition>();
  const ends = await createEndPositions(copies);
  const byMark = new Map(positions.map((position) => [`${position.offset} ${position.mark}`, position]));
  ends.forEach(({ offset, mark }, i) => {
    const position = byMark.get(`${offset} ${mark}`);
    if (position) matched.set(copies[i], position);
  });
  const taken = new Set(matched.values());
  // The latest position may be in two files, between a copy and the truncation that follows it.
  const unmatched = positions
    .filter((position, i) => i === 0 || !taken.has(position))
    .sort((a, b) => b.offset - a.offset);
  for (const file of [...copies, current]) {
    for (const position of unmatched) {
      if (matched.has(file)) break;
      if (
        position.offset > 0 &&
        position.offset <= file.size &&
        (await createPosition(file, position.offset)).mark === position.mark
      )
        matched.set(file, position);
    }
  }
  return matched;
}

/**
 * The next lines of a log or of its rotated copies, or nothing if none are new. The cursor has a position in each file, so
 * no line is read twice, whatever the files' names and dates say of their order.
 */
export async function readNextLines(
  current: LogFile,
  rotated: LogFile[],
  cursor: FeedCursor | undefined,
): Promise<FeedDelivery | undefined> {
  const copies = rotated.filter(({ name, size }) => size && !COMPRESSED.test(name));
  copies.sort((a, b) => a.modified - b.modified);
  if (!cursor) return readFromStart(current, copies);

  const latest = { offset: cursor.offset ?? 0, mark: cursor.mark ?? '' };
  // A position near the start may follow only a header, which the next file has too.
  const appended = latest.offset > MARK_BYTES && cursor.copies ? await readLinesAfter(current.read, latest) : undefined;
  if (appended) {
    const { lines, position } = appended;
    return lines.length ? { lines, cursor: { ...position, copies: cursor.copies } } : undefined;
  }

  const files = [...copies, current];
  const matched = await matchPositions(copies, current, [latest, ...(cursor.copies ?? [])]);
  const latestFile = files.find((file) => matched.get(file) === latest);
  const isCompressedSince = ({ name, modified }: LogFile): boolean =>
    COMPRESSED.test(name) && modified > (cursor.emptySince ?? Infinity);
  const isPositionLost = latest.offset ? !latestFile : rotated.some(isCompressedSince);
  if (isPositionLost) {
    const start = await readFromStart(current, copies);
    const gap = 'the file was replaced, and no uncompressed copy beside it holds the end of the old one';
    return start.lines?.length || !latest.offset ? { ...start, isNewFile: true, gap } : undefined;
  }

  const unread: { file: LogFile; position: LogPosition }[] = [];
  for (const [i, file] of files.entries()) {
    // A cursor of an earlier version has no positions in the copies, so their dates must tell which were read.
    if (!cursor.copies && i < files.indexOf(latestFile ?? current))
      matched.set(file, await createPosition(file, file.size));
    const position = matched.get(file) ?? (await findStart(file));
    if (position.offset < file.size) unread.push({ file, position });
  }
  for (const [i, { file, position }] of unread.entries()) {
    // The writer may hold an old file open until it starts on a newer one.
    const chunk = await readLinesAfter(file.read, position, i < unread.length - 1);
    if (!chunk || chunk.position.offset === position.offset) continue;
    const others = [...matched].flatMap(([other, otherPosition]) => (other === file ? [] : [otherPosition]));
    return { lines: chunk.lines, isNewFile: position !== latest, cursor: { ...chunk.position, copies: others } };
  }
  return undefined;
}

/** Starts on the file itself. The copies that are there already count as read. */
async function readFromStart(current: LogFile, copies: LogFile[]): Promise<FeedDelivery> {
  const chunk = await readLinesAfter(current.read, await findStart(current));
  const position = chunk?.lines.length ? chunk.position : { emptySince: current.modified };
  return { lines: chunk?.lines, cursor: { ...position, copies: await createEndPositions(copies) } };
}

/** Says whether a file in the same folder may be a rotated copy, such as `eve.json.2.gz` or `eve-20260304.json`. */
export function isRotatedCopy(name: string, other: string): boolean {
  const [, stem, extension = ''] = /^(.+?)(\.[^.]+)?$/.exec(name) ?? [];
  const plain = other.replace(COMPRESSED, '');
  let added = '';
  if (plain.startsWith(name)) added = plain.slice(name.length);
  else if (plain.startsWith(stem) && plain.endsWith(extension))
    added = plain.slice(stem.length, plain.length - extension.length);
  return /^[._-](?:\d[\dTZ._:-]*|old)$/.test(added);
}
