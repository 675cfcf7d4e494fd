// An open case to its stored form, and back.
import { layoutOf } from '../import/layouts';
import type { CaseDocument, StoredCase, StoredSource } from '../model/case';
import type { Checkpoint } from '../model/task';
import { VERSION } from '../model/version';
import type { Bundle } from '../storage/case-file';
import type { Picture } from './picture';
import { readSource, type Held, type Source } from './sources';

/** What reading a source gave, less what cannot be stored. */
export type ParsedSource = Omit<Held, 'layout'>;

export const parsedOf = ({
  key: _key,
  file: _file,
  sha256: _sha256,
  layout: _layout,
  ...parsed
}: Source): ParsedSource => parsed;

declare const BUILD_FINGERPRINT: string;

/** A parsed form is good only for these options and this very build, since any change to a reader may alter it. */
export const stampOf = ({ options }: Pick<StoredSource, 'options'>): string =>
  JSON.stringify([
    BUILD_FINGERPRINT,
    Object.entries(options)
      .filter(([, value]) => value !== undefined)
      .sort(),
  ]);

export async function bundleOf({ document, sources }: Picture): Promise<Bundle> {
  const entries: StoredSource[] = [];
  for (const { key, file, options, sha256 } of sources)
    entries.push({ key, name: file.name, modified: file.modified, options, sha256: await sha256() });
  const stored: StoredCase = { format: 'greychain-case', version: 1, product: VERSION, ...document, sources: entries };
  return { stored, texts: new Map(sources.map(({ key, file }) => [key, file.blob])) };
}

export async function restoreSource(
  stored: StoredSource,
  blob: Blob,
  parsed: ParsedSource | undefined,
  checkpoint: Checkpoint,
): Promise<Source> {
  const { key, name, modified, options, sha256 } = stored;
  const file = { name, modified, blob };
  const imported = parsed
    ? { ...parsed, layout: parsed.detector ? undefined : await layoutOf(blob) }
    : await readSource(file, options, [], checkpoint);
  return { ...imported, key, file, sha256: () => Promise.resolve(sha256) };
}

export const documentOf = ({
  format: _f,
  version: _v,
  product: _p,
  sources: _s,
  ...document
}: StoredCase): CaseDocument => document;

/** What `Case.open` needs to open a `.greychain` file. */
export async function restoreCaseFile(
  file: Blob,
  checkpoint: Checkpoint,
): Promise<{ document: CaseDocument; sources: Source[] }> {
  await checkpoint({ doing: 'Opening the case file' });
  const { stored, texts } = await (await import('../storage/case-file')).readCaseFile(file);
  const sources: Source[] = [];
  for (const entry of stored.sources)
    sources.push(await restoreSource(entry, texts.get(entry.key) ?? new Blob(), undefined, checkpoint));
  return { document: documentOf(stored), sources };
}
