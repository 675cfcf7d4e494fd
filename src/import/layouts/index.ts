import { readBytes } from '../../model/blobs';
import { InputError } from '../../model/errors';
import { memoize } from '../../table/groups';
import { detectArffLayout } from './arff';
import { detectJsonLayout, OPENS_JSON } from './json';
import type { FileHead, FileLayout } from './layout';
import { detectLogLayout } from './log';
import { createTableLayout } from './table';
import { refuseUnreadFormats } from './unread-formats';

const HEAD_BYTES = 2 ** 18;
/** An alert's text may hold a few control characters. Binary files start with more. */
const STRAY_CONTROLS = 3;
const MAX_PREAMBLE_LINES = 50;

const getKnownLayout = memoize((_: Blob): { layout?: Promise<FileLayout> } => ({}));

/** Recognises how a file of UTF-8 text is laid out, by its content alone. Each kind of reader asks, so it is done once. */
export const detectLayout = (blob: Blob, head?: FileHead): Promise<FileLayout> =>
  (getKnownLayout(blob).layout ??= head ? recogniseLayout(head) : readFileHead(blob).then(recogniseLayout));

async function recogniseLayout(head: FileHead): Promise<FileLayout> {
  if (!head.lines.length) throw new InputError('it is empty');
  if (/^\s*<[?!a-z]/i.test(head.text)) return (await import('./xml')).createXmlLayout(head);
  if (countStrayControls(head) > STRAY_CONTROLS) throw new InputError('it is not text');
  const layout = detectArffLayout(head) ?? detectJsonLayout(head);
  if (layout) return layout;
  refuseWrappedJson(head);
  refuseUnreadFormats(head);
  return detectLogLayout(head) ?? createTableLayout(head);
}

/** Not the NULs with which a database pads its cells. */
function countStrayControls({ text }: FileHead): number {
  const start = text.slice(0, 4096).replace(/(?<=[ -~]{2})\0+(?=[,;\t|"\r\n]|$)/g, '');
  return [...start.slice(0, 512)].filter((character) => character < '\t').length;
}

/** JSON that was copied from a manual or a chat would else be taken for a log or a table. */
function refuseWrappedJson({ lines }: FileHead): void {
  const start = lines.slice(0, MAX_PREAMBLE_LINES).findIndex((line) => /^[[{]/.test(line));
  if (start < 1 || !OPENS_JSON.test(lines.slice(start, start + 3).join(''))) return;
  const before = lines.slice(0, start);
  if (before.some((line) => /^(?:```|~~~)/.test(line)))
    throw new InputError('it is JSON inside a code fence; delete the fence and any text around it');
  if (/^(?:#|\/[/*])/.test(before[0]))
    throw new InputError('it is JSON behind a comment, which JSON does not allow; delete the comment');
}

export async function readFileHead(blob: Blob): Promise<FileHead> {
  const raw = await readBytes(blob, 0, HEAD_BYTES);
  const start = raw[0] === 0xef && raw[1] === 0xbb && raw[2] === 0xbf ? 3 : 0;
  const text = new TextDecoder().decode(raw);
  const newline = !text.includes('\n') && text.includes('\r') ? '\r' : '\n';
  const lines = text.split(newline, 2000).map((line) => line.trim());
  return {
    blob,
    start,
    bytes: raw.subarray(start),
    text,
    newline,
    lines: lines.filter(Boolean),
    whole: blob.size <= HEAD_BYTES,
  };
}
