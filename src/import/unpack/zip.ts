import { BlobReader, ZipReader, type Entry, type FileEntry } from '@zip.js/zip.js/lib/zip-core-native.js';
import { isUnreadable } from '../../model/blobs';
import { isManifest } from '../../model/case-file';
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import type { Checkpoint } from '../../model/task';
import { formatBytes, formatNumber } from '../../model/format';
import { DamagedArchiveError, isZipBomb, createUnpackLimitError, type Inflate } from './inflate';
import type { InputFile } from './input-file';

/** What macOS and Windows add to a folder unasked. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;

/** The files in a zip archive, or the sheets of a workbook, which is one too. */
export async function* extractZipMembers(
  archive: InputFile,
  inflate: Inflate,
  checkpoint: Checkpoint,
): AsyncGenerator<InputFile> {
  const entries = await listZipEntries(archive.blob);
  const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (size > LIMITS.unpackedBytes || isZipBomb(archive.blob.size, size)) throw createUnpackLimitError();
  if (entries.some((entry) => entry.encrypted)) throw new InputError('the archive is protected by a password');

  const files = entries.flatMap((entry) => (entry.directory || CLUTTER.test(entry.filename) ? [] : [entry]));
  // Its alerts would load without their verdicts.
  if (files.some(({ filename }) => isManifest(filename)))
    throw new InputError('it is a saved case; add its .greychain file by itself');

  if (files.some((entry) => entry.filename === 'xl/workbook.xml')) {
    if (size > LIMITS.wholeFileBytes) {
      throw new InputError(`the workbook unpacks to over ${formatBytes(LIMITS.wholeFileBytes)}; save it as CSV`);
    }
    const readPart = async (path: string): Promise<Blob | undefined> => {
      const entry = files.find(({ filename }) => filename.toLowerCase() === path.toLowerCase());
      return entry && (await extract(entry, inflate));
    };
    return yield* await (await import('./workbook')).readSheets(archive, readPart, checkpoint);
  }
  if (!files.length) throw new InputError('the archive is empty');
  for (const entry of files) {
    const blob = await extract(entry, inflate);
    yield { name: `${archive.name}/${entry.filename}`, blob, modified: entry.lastModDate.getTime() };
  }
}

function extract(entry: FileEntry, inflate: Inflate): Promise<Blob> {
  let fail: (error: unknown) => void = () => undefined;
  const pipe = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  entry.getData(pipe.writable).catch(fail);
  return inflate(pipe.readable, entry.compressedSize);
}

async function listZipEntries(blob: Blob): Promise<Entry[]> {
  const reader = new ZipReader(new BlobReader(blob), { useWebWorkers: false, checkSignature: true });
  const entries: Entry[] = [];
  try {
    for await (const entry of reader.getEntriesGenerator()) if (entries.push(entry) > LIMITS.archiveEntries) break;
  } catch (error) {
    throw isUnreadable(error) ? error : new DamagedArchiveError();
  }
  if (entries.length > LIMITS.archiveEntries) {
    throw new InputError(`the archive holds more than ${formatNumber(LIMITS.archiveEntries)} files`);
  }
  return entries;
}
