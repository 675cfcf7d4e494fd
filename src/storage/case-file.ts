// A case as one file: a zip archive of `greychain-case.json`, each source's text, their checksums and the matrix.
import {
  BlobReader,
  BlobWriter,
  TextReader,
  TextWriter,
  ZipReader,
  ZipWriter,
  type FileEntry,
} from '@zip.js/zip.js/lib/zip-core-native.js';
import type { StoredCase } from '../model/case';
import { isManifest, MANIFEST_NAME } from '../model/case-file';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import type { Checkpoint } from '../model/task';
import { formatBytes } from '../model/format';

const OPTIONS = { useWebWorkers: false, checkSignature: true };
/** In the format of `sha256sum`. */
const CHECKSUMS = 'SHA256SUMS';
const MATRIX = 'matrix.f32';
/** Where a zip archive has its first member's name. */
const FIRST_NAME_OFFSET = 30;

export interface CaseBundle {
  stored: StoredCase;
  /** Each source's text, by its key. */
  texts: Map<string, Blob>;
}

export interface CaseFile extends CaseBundle {
  /** The SHA-256 of each text, by its key. Version 0.1.0 wrote none. */
  checksums: Map<string, string>;
  /** As the saving machine computed it. Version 0.1.0 wrote none. */
  matrix?: Blob;
}

export async function writeCaseFile(
  { stored, texts, checksums, matrix }: CaseFile,
  checkpoint: Checkpoint,
): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter('application/zip'), OPTIONS);
  await zip.add(MANIFEST_NAME, new TextReader(JSON.stringify(stored, undefined, 1)));
  for (const [key, text] of texts) {
    await checkpoint({ doing: 'Writing the case file' });
    await zip.add(`sources/${key}`, new BlobReader(text));
  }
  await zip.add(CHECKSUMS, new TextReader(Array.from(checksums, ([key, sum]) => `${sum}  sources/${key}\n`).join('')));
  if (matrix) await zip.add(MATRIX, new BlobReader(matrix));
  return zip.close();
}

/** Tells a case file from any other zip archive, even if it was packed again or its end is missing. */
export async function isCaseArchive(file: Blob): Promise<boolean> {
  if ((await file.slice(FIRST_NAME_OFFSET, FIRST_NAME_OFFSET + MANIFEST_NAME.length).text()) === MANIFEST_NAME)
    return true;
  let count = 0;
  for await (const { filename } of new ZipReader(new BlobReader(file), OPTIONS).getEntriesGenerator()) {
    if (isManifest(filename)) return true;
    if (++count > LIMITS.archiveEntries) break;
  }
  return false;
}

export async function readCaseFile(file: Blob, checkpoint: Checkpoint): Promise<CaseFile> {
  const entries = await new ZipReader(new BlobReader(file), OPTIONS).getEntries().catch(throwDamaged);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > LIMITS.fileBytes)
    throw new InputError(`it unpacks to over ${formatBytes(LIMITS.fileBytes)}`);
  const members = new Map(entries.flatMap((entry) => (entry.directory ? [] : [[entry.filename, entry] as const])));
  const manifests = [...members.keys()].filter(isManifest);
  if (manifests.length > 1) throw new InputError('it holds several cases; pack each by itself');
  const folder = manifests.at(0)?.slice(0, -MANIFEST_NAME.length) ?? '';
  function getMember(name: string): FileEntry {
    const entry = members.get(folder + name);
    if (!entry) throw new InputError('it is damaged (a part of it is missing)');
    return entry;
  }

  const manifest = await getMember(MANIFEST_NAME)
    .getData(new TextWriter())
    .then<unknown>(JSON.parse)
    .catch(throwDamaged);
  const stored = (await import('./schema')).parseStoredCase(manifest);
  const texts = new Map<string, Blob>();
  for (const { key, name } of stored.sources) {
    await checkpoint({ doing: `Unpacking ${name}`, done: texts.size / stored.sources.length });
    texts.set(key, await getMember(`sources/${key}`).getData<Blob>(new BlobWriter()).catch(throwDamaged));
  }
  const sums =
    (await members
      .get(folder + CHECKSUMS)
      ?.getData(new TextWriter())
      .catch(throwDamaged)) ?? '';
  const checksums = new Map(Array.from(sums.matchAll(/^(\w{64}) [ *]sources\/(.+)$/gm), ([, sum, key]) => [key, sum]));
  // It only settles the last decimal of the grades, so the case opens without it.
  const matrix = await members
    .get(folder + MATRIX)
    ?.getData<Blob>(new BlobWriter())
    .catch(() => undefined);
  return { stored, texts, checksums, matrix };
}

function throwDamaged(): never {
  throw new InputError('it is damaged or cut off');
}
