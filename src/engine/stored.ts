// An open case to its stored form, and back.
import { layoutOf } from '../import/layouts';
import type { StoredCase, StoredSource } from '../model/case';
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

export const stampOf = ({ options }: Pick<StoredSource, 'options'>): string =>
  JSON.stringify([
    VERSION,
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
