// `.greychain` files, for the page and the command line.
import type { FileFailure } from '../../import/unpack/unpack';
import { readText } from '../../model/blobs';
import type { CaseDocument, StoredSource } from '../../model/case';
import { isManifest, MANIFEST_NAME } from '../../model/case-file';
import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import type { CaseSnapshot } from '../case-snapshot';
import { computeBlobSha256, type Source, type Upload } from '../sources';
import { buildCaseBundle, toCaseDocument, restoreSource, listUnreadSourceWarnings } from './stored-case';
import { writeStoredMatrix } from './stored-matrix';

const importCaseArchive = () => import('../../storage/case-file');

/** The name of a source that was unpacked, and whose text is therefore not the file that was hashed. */
const UNPACKED_SOURCE_NAME = /\.(gz|zip|xls[xm])(\/|( \(\d+\))?$)/i;

async function isCaseFile(blob: Blob): Promise<boolean> {
  return (await readText(blob, 0, 2)) === 'PK' && (await importCaseArchive()).isCaseArchive(blob);
}

/** The parts of a case that was unzipped are refused, since its alerts would load without their verdicts. */
export async function findCaseFiles(
  uploads: readonly Upload[],
): Promise<{ cases: Upload[]; others: Upload[]; failures: FileFailure[] }> {
  const manifests = uploads.map(({ name }) => name).filter(isManifest);
  const folders = manifests.map((name) => name.slice(0, -MANIFEST_NAME.length));
  const isPart = (name: string): boolean =>
    folders.some(
      (folder) => name.startsWith(folder) && /^(sources\/|SHA256SUMS$|matrix\.f32$)/.test(name.slice(folder.length)),
    );
  const cases: Upload[] = [];
  const others: Upload[] = [];
  const message = 'it is part of a case file that was unzipped; add the .greychain file, or zip its folder again';
  const failures = manifests.map((name) => ({ name, message }));
  for (const upload of uploads.filter(({ name }) => !isManifest(name) && !isPart(name))) {
    const holds = upload.options?.holds;
    if (!(await isCaseFile(upload.blob).catch(() => false))) others.push(upload);
    else if (holds)
      failures.push({ name: upload.name, message: `it is a case file, so it cannot be read as ${holds}` });
    else cases.push(upload);
  }
  return { cases, others, failures };
}

export async function writeCaseFile(
  snapshot: CaseSnapshot,
  filed: number,
  checkpoint: Checkpoint,
  onOmission?: (cause: string) => void,
): Promise<Blob> {
  await checkpoint({ doing: 'Writing the case file' });
  const { stored, texts, sources, omissions } = await buildCaseBundle(snapshot);
  for (const omission of omissions) onOmission?.(omission);
  const checksums = new Map<string, string>();
  for (const { key, file } of sources) checksums.set(key, await computeBlobSha256(file.blob));
  const contents = {
    stored: { ...stored, filed },
    texts,
    checksums,
    matrix: writeStoredMatrix(snapshot.analysis.matrix),
  };
  return (await importCaseArchive()).writeCaseFile(contents, checkpoint);
}

/** What `Case.open` needs, and what the analyst must be told. */
export async function restoreCaseFile(
  file: Blob,
  checkpoint: Checkpoint,
): Promise<{ document: CaseDocument; sources: Source[]; matrix?: Blob; warnings: string[] }> {
  await checkpoint({ doing: 'Opening the case file' });
  const { stored, texts, checksums, matrix } = await (await importCaseArchive()).readCaseFile(file, checkpoint);
  const sources: Source[] = [];
  const warnings: string[] = [];
  for (const entry of stored.sources) {
    const text = texts.get(entry.key) ?? new Blob();
    await checkpoint({ doing: `Checking ${entry.name}`, done: sources.length / stored.sources.length });
    const sha256 = verifySourceChecksum(entry, await computeBlobSha256(text), checksums.get(entry.key));
    if (sha256 !== entry.sha256) warnings.push(describeMismatch(entry));
    sources.push(await restoreSource({ ...entry, sha256 }, text, undefined, checkpoint));
  }
  return {
    document: toCaseDocument(stored),
    sources,
    matrix,
    warnings: [...warnings, ...listUnreadSourceWarnings(sources)],
  };
}

/** Gives the SHA-256 that the audit may state for a source. */
function verifySourceChecksum({ name, sha256 }: StoredSource, found: string, listed?: string): string {
  if (listed === undefined) return UNPACKED_SOURCE_NAME.test(name) ? sha256 : found;
  if (found !== listed) throw new InputError(`its source ${quoteText(name)} was changed after the case was saved`);
  return sha256;
}

const describeMismatch = ({ name, sha256 }: StoredSource): string =>
  `${quoteText(name)} does not match the SHA-256 that the case file gives for it (${sha256}). It was changed after the ` +
  'case was saved, unless it was converted to UTF-8 when it was added. The audit now gives the SHA-256 of this text.';
