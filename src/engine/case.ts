import { v4 as randomId } from 'uuid';
import type { Tools } from '../analysis/input';
import type { Failure, InputFile } from '../import/unpack/unpack';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import { DEFAULT_MATRIX_SETTINGS } from '../model/matrix';
import type { SavedAnswer, SourceOptions } from '../model/source';
import { cancelled, immediately, unwatched, type Checkpoint } from '../model/task';
import { distinct } from '../table/sets';
import { entryFor, type Command } from './commands';
import { derive, type Derived } from './derive';
import { carryOver } from './judgements/carry-over';
import { migrateJournal } from './judgements/version-1';
import { Picture } from './picture';
import { freeName, loadSources, type Question, type Source, type Upload } from './sources';

export interface Added {
  failures: Failure[];
  questions: Question[];
}

export type CaseInputs = Pick<Picture, 'document' | 'sources'>;

interface Authorship {
  by: string;
  note: string;
  at: number;
}

export const newDocument = (): CaseDocument => ({
  id: randomId(),
  name: '',
  changed: 0,
  settings: DEFAULT_MATRIX_SETTINGS,
  journal: [],
  feeds: [],
  seen: [],
});

async function draw(
  document: CaseDocument,
  sources: readonly Source[],
  previous: Derived | undefined,
  tools: Tools,
  checkpoint: Checkpoint,
): Promise<Picture> {
  const picture = new Picture(document, sources, await derive(sources, document, previous, tools, checkpoint));
  if (picture.derived.folded === previous?.folded) return picture;
  const journal = await migrateJournal(picture, checkpoint);
  return journal === document.journal
    ? picture
    : draw({ ...document, journal }, sources, picture.derived, tools, checkpoint);
}

/** One open case. A change takes effect whole or, if it fails or is cancelled, not at all. */
export class Case {
  /** Files that wait for an answer. */
  private readonly waiting = new Map<string, InputFile>();

  /** May add to a change of the case's files, as the browser does with the site's memory. */
  complete?: (next: CaseInputs, before: CaseInputs) => Promise<CaseInputs>;

  private constructor(
    public picture: Picture,
    private readonly tools: Tools,
  ) {}

  static async open(
    tools: Tools,
    document = newDocument(),
    sources: Source[] = [],
    checkpoint = unwatched,
  ): Promise<Case> {
    return new Case(await draw(document, sources, undefined, tools, checkpoint), tools);
  }

  /** The case may change while the files are read. They join it through `inTurn`. */
  async add(
    uploads: readonly Upload[],
    answers: readonly SavedAnswer[] = [],
    checkpoint = unwatched,
    inTurn = immediately,
  ): Promise<Added> {
    const taken = [...this.picture.sources.map(({ file }) => file.name), ...this.waiting.keys()];
    const loaded = await loadSources(uploads, taken, answers, checkpoint);
    const name = loaded.sources.find(({ alerts, telemetry }) => alerts ?? telemetry)?.file.name ?? '';
    if (loaded.sources.length) await inTurn(() => this.append(loaded.sources, name, checkpoint));
    const questions = loaded.questions.map(({ file, ...question }) => (this.waiting.set(file.name, file), question));
    return { failures: loaded.failures, questions };
  }

  /** Reads a file again with other options, or for the first time with the answer that it waited for. */
  async configure(name: string, options: SourceOptions, checkpoint = unwatched, inTurn = immediately): Promise<Added> {
    const gone = new InputError(`${name} is no longer in the case.`);
    const old = this.picture.sources.find(({ file }) => file.name === name);
    const file = old?.file ?? this.waiting.get(name);
    if (!file) throw gone;
    const { sources: [read] = [], failures, questions } = await loadSources([{ ...file, options }], [], [], checkpoint);
    if (!failures.length && !questions.length) {
      await inTurn(async () => {
        if (!old) return this.append([read], name, checkpoint);
        const { sources } = this.picture;
        if (!sources.includes(old)) throw gone;
        await this.change(
          {},
          sources.with(sources.indexOf(old), { ...read, key: old.key, sha256: old.sha256 }),
          checkpoint,
        );
      });
      this.waiting.delete(name);
    }
    return { failures, questions: questions.map(({ file: _, ...question }) => question) };
  }

  /** Adds a file that we made ourselves, in place of any earlier one of its name. */
  async put(upload: Upload, checkpoint = unwatched): Promise<void> {
    const { sources, failures } = await loadSources([upload], [], [], checkpoint);
    if (!sources.length) throw new InputError(failures.at(0)?.message ?? `${upload.name} cannot be read`);
    const all = this.picture.sources;
    const at = all.findIndex(({ file }) => file.name === upload.name);
    await this.change({}, at < 0 ? [...all, ...sources] : all.toSpliced(at, 1, ...sources), checkpoint);
  }

  /** Whether a dropped file, or anything unpacked from it, is in the case or waits for an answer. */
  uses(dropped: Blob): boolean {
    const files = [...this.picture.sources.map(({ file }) => file), ...this.waiting.values()];
    return files.some(({ original }) => original === dropped);
  }

  withdraw(name: string): void {
    this.waiting.delete(name);
  }

  async remove(name: string, checkpoint = unwatched): Promise<void> {
    await this.change(
      {},
      this.picture.sources.filter(({ file }) => file.name !== name),
      checkpoint,
    );
  }

  /** `shown` is the case as the analyst saw it. Alerts may have come since, and those are no part of the command. */
  async record(command: Command, authorship: Authorship, checkpoint = unwatched, shown = this.picture): Promise<void> {
    if (shown.document.id !== this.picture.document.id) throw new InputError('Another case has been opened since.');
    const basis = 'subjects' in command && shown.sources !== this.picture.sources ? shown : this.picture;
    const entry = { id: randomId(), ...authorship, ...(await entryFor(basis, command, authorship.note, checkpoint)) };
    await this.change({ journal: [...this.picture.document.journal, entry] }, undefined, checkpoint);
  }

  /** Notes that an analyst has looked at a chain or a lone alert as it now is. */
  async markSeen(story: string, by: string): Promise<void> {
    const { picture } = this;
    const { seen } = picture.document;
    const ids = picture.storyCalled(story)?.steps.map((step) => picture.idOf(step)) ?? [];
    const nodes = distinct([...(seen.find((reader) => reader.by === by)?.nodes ?? []), ...ids]);
    await this.change({ seen: [...seen.filter((reader) => reader.by !== by), { by, nodes }] });
  }

  async change(
    changes: Partial<CaseDocument>,
    files = this.picture.sources,
    checkpoint: Checkpoint = unwatched,
  ): Promise<void> {
    const before = this.picture;
    const next = { document: { ...before.document, ...changes }, sources: files };
    const { document, sources } = this.complete && files !== before.sources ? await this.complete(next, before) : next;
    const journal = await carryOver(document.journal, before, sources, checkpoint);
    this.advance(before, await draw({ ...document, journal }, sources, before.derived, this.tools, checkpoint));
  }

  /** Takes the document and the files that a merge has made of this case's and another's. */
  async replace(document: CaseDocument, sources: readonly Source[], checkpoint = unwatched): Promise<void> {
    const before = this.picture;
    // From nothing, since the other's entries may be of version 1, which only a new fold completes.
    this.advance(before, await draw(document, sources, undefined, this.tools, checkpoint));
  }

  /** Work that was stuck and left behind must not undo what has been done since. */
  private advance(before: Picture, after: Picture): void {
    if (this.picture !== before) throw cancelled();
    this.picture = after;
  }

  /** Names the case, if it has no name yet. */
  private append(added: Source[], caseName: string, checkpoint: Checkpoint): Promise<void> {
    const { document, sources } = this.picture;
    const taken = new Set(sources.map(({ file }) => file.name));
    const named = added.map((source) => {
      const name = freeName(source.file.name, taken);
      return { ...source, file: { ...source.file, name }, summary: { ...source.summary, name } };
    });
    return this.change({ name: document.name || caseName }, [...sources, ...named], checkpoint);
  }
}
