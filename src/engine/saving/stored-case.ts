// An open case to its stored form, and back.
import { AmbiguousInputError } from '../../import/ambiguous-input-error';
import type { InputFile } from '../../import/unpack/input-file';
import { isUnreadable } from '../../model/blobs';
import { CASE_VERSION, type CaseDocument, type StoredCase, type StoredSource } from '../../model/case';
import { InputError } from '../../model/errors';
import type { SourceOptions } from '../../model/source';
import type { Checkpoint } from '../../model/task';
import { VERSION } from '../../model/version';
import type { CaseBundle } from '../../storage/case-file';
import { DroppedFile, resolvePlainBlob } from '../sources/dropped-file';
import type { CaseContents } from '../case';
import { createRecordlessContent, readSource, type SourceContent, type Source } from '../sources';
import type { ParsedContent } from './parsed-source';

declare const BUILD_FINGERPRINT: string;

/** A parsed form is good only for these options and this very build, since any change to a reader may alter it. */
export const computeParseCacheKey = ({ options }: Pick<StoredSource, 'options'>): string =>
  JSON.stringify([
    BUILD_FINGERPRINT,
    Object.entries(options)
      .filter(([, value]) => value !== undefined)
      .sort(),
  ]);

interface CopiedSource {
  source: Source;
  text: Blob;
  sha256: string;
}

/** From here on a source no longer depends on the file that was dropped. */
export async function copyAndHashSource(source: Source): Promise<CopiedSource> {
  const { file } = source;
  const backing = file.original instanceof DroppedFile ? file.original.backing : undefined;
  try {
    await backing?.secure();
    // A small file is hashed while it is still in memory.
    const sha256 = await source.sha256();
    await backing?.copy();
    return { source, text: await resolvePlainBlob(file.blob), sha256 };
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    throw new InputError(
      `${file.name} was rewritten before it could be copied; remove it under Sources, and add it again`,
    );
  }
}

/** The sources that no longer depend on the disk, and why the others could not be copied. */
export async function copySources(all: readonly Source[]): Promise<{ copies: CopiedSource[]; omissions: string[] }> {
  const copies: CopiedSource[] = [];
  const omissions: string[] = [];
  for (const source of all) {
    try {
      copies.push(await copyAndHashSource(source));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      omissions.push(error.message);
    }
  }
  return { copies, omissions };
}

interface BundledCase extends CaseBundle {
  /** The sources that are in it. */
  sources: Source[];
  /** Why each part that is not in it was left out. */
  omissions: string[];
}

/** All of a case that can be saved. Neither a file that is lost nor a value that cannot be stored holds up the rest. */
export async function buildCaseBundle({ document, sources }: CaseContents): Promise<BundledCase> {
  const { copies, omissions } = await copySources(sources);
  const whole: StoredCase = {
    format: 'greychain-case',
    version: CASE_VERSION,
    product: VERSION,
    ...document,
    sources: copies.map(({ source: { key, file, options }, sha256 }) => ({
      key,
      name: file.name,
      modified: file.modified,
      options,
      sha256,
    })),
  };
  const storable = (await import('../../storage/storable')).omitUnstorableParts(whole);
  return {
    stored: storable.stored,
    texts: new Map(copies.map(({ source, text }) => [source.key, text])),
    sources: copies.map(({ source }) => source),
    omissions: [...omissions, ...storable.omissions],
  };
}

export async function restoreSource(
  stored: StoredSource,
  blob: Blob,
  parsed: ParsedContent | undefined,
  checkpoint: Checkpoint,
): Promise<Source> {
  const { key, name, modified, options, sha256 } = stored;
  const file = { name, modified, blob };
  const content = parsed ? await addLayout(parsed, blob) : await rereadStoredSource(file, options, checkpoint);
  return { ...content, key, file, sha256: () => Promise.resolve(sha256) };
}

/** A layout holds functions, so it cannot be stored. Only a source with fields has one. */
async function addLayout(parsed: ParsedContent, blob: Blob): Promise<SourceContent> {
  if (!parsed.preview.fields.length) return parsed;
  const { detectLayout } = await import('../../import/layouts');
  return { ...parsed, layout: await detectLayout(blob) };
}

const UNREAD = 'unread';
const isUnread = ({ summary }: SourceContent): boolean => summary.format === UNREAD;

/**
 * Today's readers may doubt or refuse what an earlier version took. The case must open all the same, so a doubt about
 * columns takes the best guess, and a file that still cannot be read stays in the case without its records.
 */
async function rereadStoredSource(
  file: InputFile,
  options: SourceOptions,
  checkpoint: Checkpoint,
  mayGuess = true,
): Promise<SourceContent> {
  try {
    return await readSource(file, options, [], checkpoint);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const doubt = error instanceof AmbiguousInputError ? error : undefined;
    if (mayGuess && doubt?.doubt === 'columns' && doubt.preview) {
      const guess = { ...options, holds: doubt.holds, columns: doubt.preview.columns };
      const content = await rereadStoredSource(file, guess, checkpoint, false);
      if (!isUnread(content)) {
        content.summary.assumed.push('Its columns were guessed when the case was opened.');
        return content;
      }
    }
    const assumed = [`None of its records is shown, because ${error.message}.`];
    const empty = createRecordlessContent(file, options.holds ?? 'alerts', UNREAD, assumed);
    return { ...empty, options, preview: doubt?.preview ?? empty.preview };
  }
}

/** What the analyst must know of a case that has just been opened. */
export const listUnreadSourceWarnings = (sources: Source[]): string[] =>
  sources
    .filter(isUnread)
    .map(({ file }) => `${file.name} is still in the case, but this version cannot read it as it is. See Sources.`);

export const toCaseDocument = ({
  format: _format,
  version: _version,
  product: _product,
  sources: _sources,
  ...document
}: StoredCase): CaseDocument => document;
