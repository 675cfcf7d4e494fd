// `.greychain` files, for the page and the command line.
import type { Failure } from '../import/unpack/unpack';
import type { CaseDocument, StoredSource } from '../model/case';
import { isManifest, MANIFEST } from '../model/case-file';
import { InputError } from '../model/errors';
import type { Checkpoint } from '../model/task';
import { quoted } from '../model/words';
import type { Picture } from './picture';
import { sha256Of, type Source, type Upload } from './sources';
import { bundleOf, documentOf, restoreSource, warningsAbout } from './stored';

const archives = () => import('../storage/case-file');

/** The name of a source that was unpacked, and whose text is therefore not the file that was hashed. */
const UNPACKED = /\.(gz|zip|xls[xm])(\/|( \(\d+\))?$)/i;

async function isCaseFile(blob: Blob): Promise<boolean> {
  return (await blob.slice(0, 2).text()) === 'PK' && (await archives()).isCaseArchive(blob);
}

/** The parts of a case that was unzipped are refused, since its alerts would load without their verdicts. */
export async function findCaseFiles(
  uploads: readonly Upload[],
): Promise<{ cases: Upload[]; others: Upload[]; failures: Failure[] }> {
  const manifests = uploads.map(({ name }) => name).filter(isManifest);
  const folders = manifests.map((name) => name.slice(0, -MANIFEST.length));
  const isPart = (name: string): boolean =>
    folders.some((folder) => name.startsWith(folder) && /^(sources\/|SHA256SUMS$)/.test(name.slice(folder.length)));
  const cases: Upload[] = [];
  const others: Upload[] = [];
  for (const upload of uploads.filter(({ name }) => !isManifest(name) && !isPart(name)))
    ((await isCaseFile(upload.blob).catch(() => false)) ? cases : others).push(upload);
  const message = 'it is part of a case file that was unzipped; add the .greychain file, or zip its folder again';
  return { cases, others, failures: manifests.map((name) => ({ name, message })) };
}

export async function writeCaseFile(picture: Picture, filed: number, checkpoint: Checkpoint): Promise<Blob> {
  await checkpoint({ doing: 'Writing the case file' });
  const { stored, texts } = await bundleOf(picture);
  const checksums = new Map<string, string>();
  for (const { key, file } of picture.sources) checksums.set(key, await sha256Of(file.blob));
  return (await archives()).writeCaseFile({ stored: { ...stored, filed }, texts, checksums }, checkpoint);
}

/** What `Case.open` needs, and what the analyst must be told. */
export async function restoreCaseFile(
  file: Blob,
  checkpoint: Checkpoint,
): Promise<{ document: CaseDocument; sources: Source[]; warnings: string[] }> {
  await checkpoint({ doing: 'Opening the case file' });
  const { stored, texts, checksums } = await (await archives()).readCaseFile(file, checkpoint);
  const sources: Source[] = [];
  const warnings: string[] = [];
  for (const entry of stored.sources) {
    const text = texts.get(entry.key) ?? new Blob();
    await checkpoint({ doing: `Checking ${entry.name}` });
    const sha256 = checkSource(entry, await sha256Of(text), checksums.get(entry.key));
    if (sha256 !== entry.sha256) warnings.push(describeMismatch(entry));
    sources.push(await restoreSource({ ...entry, sha256 }, text, undefined, checkpoint));
  }
  return { document: documentOf(stored), sources, warnings: [...warnings, ...warningsAbout(sources)] };
}

/** Gives the SHA-256 that the audit may state for a source. */
function checkSource({ name, sha256 }: StoredSource, found: string, listed?: string): string {
  if (listed === undefined) return UNPACKED.test(name) ? sha256 : found;
  if (found !== listed) throw new InputError(`its source ${quoted(name)} was changed after the case was saved`);
  return sha256;
}

const describeMismatch = ({ name, sha256 }: StoredSource): string =>
  `${quoted(name)} does not match the SHA-256 that the case file gives for it (${sha256}). It was changed after the ` +
  'case was saved, unless it was converted to UTF-8 when it was added. The audit now gives the SHA-256 of this text.';
