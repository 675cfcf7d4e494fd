import { createSHA256 } from 'hash-wasm';
import { v4 as randomId } from 'uuid';
import type { Detector } from '../detectors/detector';
import { InDoubt } from '../import/doubt';
import type { Imported } from '../import/read';
import { splitBlob } from '../import/split/chunks';
import { unpack, type Failure, type InputFile } from '../import/unpack/unpack';
import { isUnreadable } from '../model/blobs';
import { InputError } from '../model/errors';
import type { IndicatorList } from '../model/indicators';
import { summariseMemory, type Memory } from '../model/memory';
import type { Content, Doubt, Preview, SavedAnswer, SourceOptions } from '../model/source';
import { breather, type Checkpoint } from '../model/task';
import { quoted } from '../model/words';

/** What a file held. Only one whose records are shown again has a layout. */
export type Held = Omit<Imported, 'layout'> &
  Partial<Pick<Imported, 'layout'>> & { memory?: Memory; detector?: Detector; indicators?: IndicatorList };

/** A file of the case. `file` is its text, in UTF-8. */
export interface Source extends Held {
  key: string;
  file: InputFile;
  sha256: () => Promise<string>;
}

export interface Upload extends InputFile {
  options?: SourceOptions;
}

/** A file that can be read once the analyst has answered. */
export interface Question {
  name: string;
  holds?: Content;
  doubt: Doubt;
  message: string;
  preview: Preview;
  options: SourceOptions;
}

interface Loaded {
  sources: Source[];
  failures: Failure[];
  questions: (Question & { file: InputFile })[];
}

const digests = new WeakMap<Blob, Promise<string>>();

/** In pieces, since Web Crypto needs the whole file in memory. Each file is hashed once, when first asked for. */
export function sha256Of(blob: Blob): Promise<string> {
  const compute = async (): Promise<string> => {
    const hash = await createSHA256();
    const hasher = { line: 0, split: (bytes: Uint8Array): number => (hash.update(bytes), bytes.length) };
    // Pauses let the page's queries through.
    await splitBlob(blob, 0, hasher, breather());
    return hash.digest();
  };
  const digest = digests.get(blob) ?? compute();
  digests.set(blob, digest);
  return digest;
}

const NO_RECORDS = 'it seems to hold no alerts or devices';
const UNREADABLE = 'it changed or moved while it was being read; add a copy of it';

/** Reads every file that can be read. One that cannot does not stop the others. */
export async function loadSources(
  uploads: readonly Upload[],
  takenNames: Iterable<string>,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Loaded> {
  const all: Loaded[] = [];
  const taken = new Set(takenNames);
  for (const upload of uploads) all.push(await loadUpload(upload, taken, answers, checkpoint));
  return {
    sources: all.flatMap(({ sources }) => sources),
    failures: all.flatMap(({ failures }) => failures),
    questions: all.flatMap(({ questions }) => questions),
  };
}

async function loadUpload(
  { options = {}, ...upload }: Upload,
  taken: Set<string>,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Loaded> {
  const loaded: Loaded = { sources: [], failures: [], questions: [] };
  // Failures and questions about a workbook's cover count only if it has no other sheet to read.
  const aside: Loaded = { sources: loaded.sources, failures: [], questions: [] };
  try {
    for await (const member of unpack(upload, checkpoint)) {
      if ('message' in member) loaded.failures.push(member);
      else if (member.cover === 'certain') aside.failures.push({ name: member.name, message: NO_RECORDS });
      else {
        const file = { ...member, cover: undefined, name: freeName(member.name, taken) };
        await loadOne(file, options, answers, checkpoint, member.cover ? aside : loaded);
      }
    }
  } catch (error) {
    if (!isUnreadable(error)) throw error;
    loaded.failures.push({ name: upload.name, message: UNREADABLE });
  }
  if (!loaded.sources.length && !loaded.questions.length)
    return { ...aside, failures: [...loaded.failures, ...aside.failures] };
  for (const { name } of [...aside.failures, ...aside.questions])
    loaded.sources.at(0)?.summary.assumed.push(`The sheet ${quoted(name)} was passed over, since ${NO_RECORDS}.`);
  return loaded;
}

const listReaders = () => import('../import/indicators');

/** How the files that Greychain saves itself begin. */
const OWN_FORMAT = /^\s*\{\s*"format"\s*:\s*"greychain-(detector|memory)"/;
const findOwnFormat = async ({ blob }: InputFile) => OWN_FORMAT.exec(await blob.slice(0, 100).text())?.[1];

export async function readSource(
  file: InputFile,
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
): Promise<Held> {
  const own = await findOwnFormat(file);
  if (own === 'memory' || options.holds === 'memory') {
    const memory = await (await import('../memory/file')).readMemory(file.blob);
    return {
      memory,
      ...withoutRecords(file, 'memory', 'greychain', [`The site’s memory holds ${summariseMemory(memory)}.`]),
    };
  }
  if (options.holds === 'indicators') return (await listReaders()).readIndicators(file, checkpoint);
  if (!own) return (await import('../import/read')).readFile(file, options, answers, checkpoint);
  const detector = await (await import('../detectors/file')).readDetector(file.blob);
  return { detector, ...withoutRecords(file, 'detector', detector.learned.kind) };
}

function withoutRecords({ name }: InputFile, holds: Content, format: string, assumed: string[] = []): Held {
  return {
    options: {},
    summary: { name, holds, format, imported: 0, skipped: 0, rejectedCount: 0, rejected: [], assumed },
    preview: { header: '', fields: [], rows: [], columns: {} },
  };
}

export async function sourceOf(...[file, ...how]: Parameters<typeof readSource>): Promise<Source> {
  return {
    ...(await readSource(file, ...how)),
    key: randomId(),
    file,
    sha256: () => sha256Of(file.original ?? file.blob),
  };
}

/** Only for a file that is new to its case, so that what an earlier version read as an inventory stays one. */
async function recogniseList(file: InputFile, options: SourceOptions): Promise<SourceOptions> {
  if (options.holds ?? options.columns ?? (await findOwnFormat(file))) return options;
  return (await (await listReaders()).isIndicatorList(file.blob)) ? { ...options, holds: 'indicators' } : options;
}

async function loadOne(
  file: InputFile,
  options: SourceOptions,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
  into: Loaded,
): Promise<void> {
  try {
    into.sources.push(await sourceOf(file, await recogniseList(file, options), answers, checkpoint));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const question = error instanceof InDoubt && questionOf(file.name, options, error);
    if (question) into.questions.push({ ...question, file });
    else into.failures.push({ name: file.name, message: error.message });
  }
}

export const questionOf = (
  name: string,
  given: SourceOptions,
  { doubt, message, preview, holds, options = given }: InDoubt,
): Question | undefined => preview && { name, options, doubt, message, preview, holds };

export function freeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name} (${copy})`;
  taken.add(free);
  return free;
}
