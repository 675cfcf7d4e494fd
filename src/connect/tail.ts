// Following a log that grows and is rotated. A cursor knows its file by content, so it outlives renames and restarts.
import { InputError } from '../model/errors';
import type { Cursor } from '../model/feed';
import { contentId } from '../model/id';
import { LIMITS } from '../model/limits';
import { byteSize } from '../model/words';
import type { Delivery } from './delivery';

/** Gives fewer bytes than asked for at the file's end. */
export type Log = (from: number, length: number) => Promise<Uint8Array<ArrayBuffer>>;

const MARK_BYTES = 1024;
const PIECE_BYTES = LIMITS.recordBytes;
const NEWLINE = 10;

export const markOf = (bytes: Uint8Array): string => contentId(String.fromCharCode(...bytes.subarray(-MARK_BYTES)));

/** The whole lines after the cursor, or nothing if this is not the cursor's file. A file that `isOver` needs no last line break. */
export async function readOn(
  log: Log,
  { offset = 0, mark }: Cursor,
  isOver = false,
): Promise<Required<Pick<Delivery, 'cursor' | 'lines'>> | undefined> {
  const overlap = Math.min(offset, MARK_BYTES);
  const bytes = await log(offset - overlap, overlap + PIECE_BYTES);
  if (offset && (bytes.length < overlap || markOf(bytes.subarray(0, overlap)) !== mark)) return undefined;
  const isFull = bytes.length === overlap + PIECE_BYTES;
  const end = isOver && !isFull ? bytes.length : Math.max(overlap, bytes.lastIndexOf(NEWLINE) + 1);
  if (isFull && end === overlap) throw new InputError(`a line is over the limit of ${byteSize(PIECE_BYTES)}`);
  return {
    lines: bytes.subarray(overlap, end),
    cursor: { offset: offset - overlap + end, mark: markOf(bytes.subarray(0, end)) },
  };
}

/** `logs` are a file's rotated copies, oldest first, and then the file. Gives nothing if nothing is new. */
export async function nextPiece(logs: Log[], cursor: Cursor = {}): Promise<Delivery | undefined> {
  const current = logs[logs.length - 1];
  const own = await readOn(current, cursor);
  if (own) return own.lines.length ? own : undefined;

  for (let i = logs.length - 2; i >= 0; i--) {
    const rest = await readOn(logs[i], cursor);
    if (!rest) continue;
    if (rest.lines.length) return rest;
    // The writer may hold the old file open until it starts on a newer one.
    for (const newer of logs.slice(i + 1)) {
      const start = await readOn(newer, {});
      if (!start?.lines.length) continue;
      const last = await readOn(logs[i], cursor, true);
      return last?.lines.length ? last : { ...start, isNewFile: true };
    }
    return undefined;
  }
  const start = await readOn(current, {});
  const gap = 'the file was replaced, and no rotated copy beside it holds the end of the old one';
  return start?.lines.length ? { ...start, isNewFile: true, gap } : undefined;
}

/** Says whether a file in the same folder may be a rotated copy, such as `eve.json.1` or `eve-20260304.json`. */
export function isRotated(name: string, other: string): boolean {
  const [, stem, extension = ''] = /^(.+?)(\.[^.]+)?$/.exec(name) ?? [];
  const added = other.startsWith(name)
    ? other.slice(name.length)
    : other.startsWith(stem) && other.endsWith(extension)
      ? other.slice(stem.length, other.length - extension.length)
      : '';
  return /^[._-](?:\d[\dTZ._:-]*|old)$/.test(added);
}
