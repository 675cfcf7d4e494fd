import { createSHA256 } from 'hash-wasm';
import { v4 as randomId } from 'uuid';
import type { Detector } from '../../detectors/detector';
import { AmbiguousInputError } from '../../import/ambiguous-input-error';
import type { ImportedFile } from '../../import/read';
import { splitBlob } from '../../import/split/chunks';
import type { InputFile } from '../../import/unpack/input-file';
import { unpack, type FileFailure } from '../../import/unpack/unpack';
import { isUnreadable, readText } from '../../model/blobs';
import { InputError } from '../../model/errors';
import type { IndicatorList } from '../../model/indicators';
import { summariseMemory, type SiteMemory } from '../../model/memory';
import type { SourceKind, ImportAmbiguity, SourcePreview, SavedAnswer, SourceOptions } from '../../model/source';
import { createYielder, type Checkpoint } from '../../model/task';
import { quoteText } from '../../model/format';
import { DroppedFile } from './dropped-file';

/** What a file held. Only one whose records are shown again has a layout. */
export type SourceContent = Omit<ImportedFile, 'layout'> &
  Partial<Pick<ImportedFile, 'layout'>> & { memory?: SiteMemory; detector?: Detector; indicators?: IndicatorList };

/** A file of the case. `file` is its text, in UTF-8. */
export interface Source extends SourceContent {
  key: string;
  file: InputFile;
  sha256: () => Promise<string>;
}

export interface Upload extends InputFile {
  options?: SourceOptions;
}

/** A file that can be read once the analyst has answered. */
export interface ImportQuestion {
  name: string;
  holds?: SourceKind;
  doubt: ImportAmbiguity;
  message: string;
  preview: SourcePreview;
  options: SourceOptions;
}

interface LoadResult {
  sources: Source[];
  failures: FileFailure[];
  questions: (ImportQuestion & { file: InputFile })[];
}

const digests = new WeakMap<Blob, Promise<string>>();

/** In pieces, since Web Crypto needs the whole file in memory. Each file is hashed once, when first asked for. */
export function computeBlobSha256(blob: Blob): Promise<string> {
  const compute = async (): Promise<string> => {
    const hash = await createSHA256();
    function split(bytes: Uint8Array): number {
      hash.update(bytes);
      return bytes.length;
    }
    // Pauses let the page's queries through.
    await splitBlob(blob, 0, { line: 0, split }, createYielder());
    return hash.digest();
  };
  const digest = digests.get(blob) ?? compute();
  digests.set(blob, digest);
  return digest;
}

/** For a front that has a quicker way. A failure is reported when the digest is asked for. */
export function supplyBlobSha256(blob: Blob, digest: Promise<string>): void {
  digest.catch(() => undefined);
  digests.set(blob, digest);
}

const NO_RECORDS = 'it seems to hold no alerts or devices';
const UNREADABLE = 'it changed or moved while it was being read; add a copy of it';

/** Reads every file that can be read. One that cannot does not stop the others. */
export async function loadSources(
  uploads: readonly Upload[],
  takenNames: Iterable<string>,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<LoadResult> {
  const results: LoadResult[] = [];
  const taken = new Set(takenNames);
  for (const upload of uploads) results.push(await loadUpload(upload, taken, answers, checkpoint));
  const sources = results.flatMap((result) => result.sources);
  const questions = results.flatMap((result) => result.questions);
  // Not sooner, since reading takes every core. The analysis leaves one free.
  for (const { file } of [...sources, ...questions])
    if (file.original instanceof DroppedFile) void file.original.backing.secure();
  return { sources, questions, failures: results.flatMap(({ failures }) => failures) };
}

async function loadUpload(
  { options = {}, ...upload }: Upload,
  taken: Set<string>,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<LoadResult> {
  const loaded: LoadResult = { sources: [], failures: [], questions: [] };
  // Failures and questions about a workbook's cover count only if it has no other sheet to read.
  const coverSheets: LoadResult = { sources: loaded.sources, failures: [], questions: [] };
  try {
    for await (const member of unpack(upload, checkpoint)) {
      if ('message' in member) loaded.failures.push(member);
      else if (member.cover === 'certain') coverSheets.failures.push({ name: member.name, message: NO_RECORDS });
      else {
        const file = { ...member, cover: undefined, name: claimUniqueName(member.name, taken) };
        await loadUnpackedFile(file, options, answers, checkpoint, member.cover ? coverSheets : loaded);
      }
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    loaded.failures.push({ name: upload.name, message: UNREADABLE });
  }
  if (!loaded.sources.length && !loaded.questions.length)
    return { ...coverSheets, failures: [...loaded.failures, ...coverSheets.failures] };
  for (const { name } of [...coverSheets.failures, ...coverSheets.questions])
    loaded.sources.at(0)?.summary.assumed.push(`The sheet ${quoteText(name)} was passed over, since ${NO_RECORDS}.`);
  return loaded;
}

const loadIndicatorReaders = () => import('../../import/indicators');

/** How the files that Greychain saves itself begin. */
const OWN_FORMAT = /^\s*\{\s*"format"\s*:\s*"greychain-(detector|memory)"/;
export const findOwnFormat = async ({ blob }: InputFile) => OWN_FORMAT.exec(await readText(blob, 0, 100))?.[1];

export async function readSource(
  file: InputFile,
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<SourceContent> {
  // Whatever a live source sends is alerts.
  const ownFormat = options.feed ? undefined : await findOwnFormat(file);
  if (ownFormat && options.holds && options.holds !== ownFormat)
    throw new InputError(`it is a ${ownFormat} file, so it cannot be read as ${options.holds}`);
  if (ownFormat === 'memory' || options.holds === 'memory') {
    const memory = await (await import('../../memory/file')).readMemory(file.blob);
    return {
      memory,
      ...createRecordlessContent(file, 'memory', 'greychain', [`The site’s memory holds ${summariseMemory(memory)}.`]),
    };
  }
  if (options.holds === 'indicators') return (await loadIndicatorReaders()).readIndicators(file, checkpoint);
  if (!ownFormat) return (await import('../../import/read')).importFile(file, options, answers, checkpoint);
  const detector = await (await import('../../detectors/file')).readDetector(file.blob);
  return { detector, ...createRecordlessContent(file, 'detector', detector.learned.kind) };
}

export function createRecordlessContent(
  { name }: InputFile,
  holds: SourceKind,
  format: string,
  assumed: string[] = [],
): SourceContent {
  return {
    options: {},
    summary: { name, holds, format, imported: 0, skipped: 0, rejectedCount: 0, rejected: [], assumed },
    preview: { header: '', fields: [], rows: [], columns: {} },
  };
}

export async function createSourceFromFile(
  file: InputFile,
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Source> {
  return {
    ...(await readSource(file, options, answers, checkpoint)),
    key: randomId(),
    file,
    sha256: () => computeBlobSha256(file.original ?? file.blob),
  };
}

/** Only for a file that is new to its case, so that what an earlier version read as an inventory stays one. */
async function detectIndicatorList(file: InputFile, options: SourceOptions): Promise<SourceOptions> {
  if (options.holds ?? options.columns ?? (await findOwnFormat(file))) return options;
  const { isIndicatorList } = await loadIndicatorReaders();
  return (await isIndicatorList(file.blob)) ? { ...options, holds: 'indicators' } : options;
}

async function loadUnpackedFile(
  file: InputFile,
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
  into: LoadResult,
): Promise<void> {
  try {
    into.sources.push(await createSourceFromFile(file, await detectIndicatorList(file, options), answers, checkpoint));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const question = error instanceof AmbiguousInputError && toImportQuestion(file.name, options, error);
    if (question) into.questions.push({ ...question, file });
    else into.failures.push({ name: file.name, message: error.message });
  }
}

export const toImportQuestion = (
  name: string,
  given: SourceOptions,
  { doubt, message, preview, holds, options = given }: AmbiguousInputError,
): ImportQuestion | undefined => preview && { name, options, doubt, message, preview, holds };

export function claimUniqueName(name: string, taken: Set<string>): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name} (${copy})`;
  taken.add(free);
  return free;
}
