import { v4 as randomId } from 'uuid';
import type { AnalysisTools } from '../analysis/input';
import type { InputFile } from '../import/unpack/input-file';
import type { FileFailure } from '../import/unpack/unpack';
import type { CaseDocument } from '../model/case';
import { withDraft } from '../model/drafts';
import { InputError } from '../model/errors';
import { DEFAULT_MATRIX_SETTINGS } from '../model/matrix';
import type { SavedAnswer, SourceOptions } from '../model/source';
import { createCancelledError, runImmediately, noCheckpoint, type Checkpoint } from '../model/task';
import { distinct } from '../table/sets';
import { createEntryContent, type Command } from './commands';
import { deriveCaseState, type DerivedState } from './derive';
import { carryOverJournal } from './judgements/carry-over';
import { migrateJournal } from './judgements/migrate-version-1';
import { CaseSnapshot } from './case-snapshot';
import { claimUniqueName, loadSources, type ImportQuestion, type Source, type Upload } from './sources';

export interface AddFilesResult {
  failures: FileFailure[];
  questions: ImportQuestion[];
}

export type CaseContents = Pick<CaseSnapshot, 'document' | 'sources'>;

interface Authorship {
  by: string;
  note: string;
  at: number;
}

export const createCaseDocument = (): CaseDocument => ({
  id: randomId(),
  name: '',
  changed: 0,
  settings: DEFAULT_MATRIX_SETTINGS,
  journal: [],
  feeds: [],
  seen: [],
  drafts: {},
});

/** A question's file stays in the engine. */
const toAddFilesResult = ({ failures, questions }: Awaited<ReturnType<typeof loadSources>>): AddFilesResult => ({
  failures,
  questions: questions.map(({ file: _, ...question }) => question),
});

async function buildCaseSnapshot(
  document: CaseDocument,
  sources: readonly Source[],
  previous: DerivedState | undefined,
  tools: AnalysisTools,
  checkpoint: Checkpoint,
): Promise<CaseSnapshot> {
  const snapshot = new CaseSnapshot(
    document,
    sources,
    await deriveCaseState(sources, document, previous, tools, checkpoint),
  );
  if (snapshot.derived.folded === previous?.folded) return snapshot;
  const journal = await migrateJournal(snapshot, checkpoint);
  return journal === document.journal
    ? snapshot
    : buildCaseSnapshot({ ...document, journal }, sources, snapshot.derived, tools, checkpoint);
}

/** One open case. A change takes effect whole or, if it fails or is cancelled, not at all. */
export class Case {
  private readonly filesAwaitingAnswer = new Map<string, InputFile>();

  /** May add to a change of the case's files, as the browser does with the site's memory. */
  completeInputs?: (next: CaseContents, before: CaseContents) => Promise<CaseContents>;

  /** The latest snapshot that is not provisional. */
  settled: CaseSnapshot;

  private constructor(
    public snapshot: CaseSnapshot,
    readonly tools: AnalysisTools,
  ) {
    this.settled = snapshot;
  }

  static async open(
    tools: AnalysisTools,
    document = createCaseDocument(),
    sources: Source[] = [],
    checkpoint = noCheckpoint,
  ): Promise<Case> {
    return new Case(await buildCaseSnapshot(document, sources, undefined, tools, checkpoint), tools);
  }

  /** The case may change while the files are read. They join it through `schedule`. */
  async add(
    uploads: readonly Upload[],
    answers: readonly SavedAnswer[] = [],
    checkpoint = noCheckpoint,
    schedule = runImmediately,
  ): Promise<AddFilesResult> {
    const taken = [...this.snapshot.sources.map(({ file }) => file.name), ...this.filesAwaitingAnswer.keys()];
    const loaded = await loadSources(uploads, taken, answers, checkpoint);
    const name = loaded.sources.find(({ alerts, telemetry }) => alerts ?? telemetry)?.file.name ?? '';
    if (loaded.sources.length) await schedule(() => this.append(loaded.sources, name, checkpoint));
    for (const { file } of loaded.questions) this.filesAwaitingAnswer.set(file.name, file);
    return toAddFilesResult(loaded);
  }

  /** Reads a file again with other options, or for the first time with the answer that it waited for. */
  async configure(
    name: string,
    options: SourceOptions,
    checkpoint = noCheckpoint,
    schedule = runImmediately,
  ): Promise<AddFilesResult> {
    const missingFileError = new InputError(`${name} is no longer in the case.`);
    const old = this.snapshot.sources.find(({ file }) => file.name === name);
    const file = old?.file ?? this.filesAwaitingAnswer.get(name);
    if (!file) throw missingFileError;
    const loaded = await loadSources([{ ...file, options }], [], [], checkpoint);
    if (!loaded.failures.length && !loaded.questions.length) {
      const [read] = loaded.sources;
      await schedule(async () => {
        if (!old) return this.append([read], name, checkpoint);
        const { sources } = this.snapshot;
        if (!sources.includes(old)) throw missingFileError;
        await this.change(
          {},
          sources.with(sources.indexOf(old), { ...read, key: old.key, sha256: old.sha256 }),
          checkpoint,
        );
      });
      this.filesAwaitingAnswer.delete(name);
    }
    return toAddFilesResult(loaded);
  }

  /** Adds a file that we made ourselves, in place of any earlier one of its name. */
  async putGeneratedFile(upload: Upload, checkpoint = noCheckpoint): Promise<void> {
    const { sources, failures } = await loadSources([upload], [], [], checkpoint);
    if (!sources.length) throw new InputError(failures.at(0)?.message ?? `${upload.name} cannot be read`);
    const all = this.snapshot.sources;
    const at = all.findIndex(({ file }) => file.name === upload.name);
    await this.change({}, at < 0 ? [...all, ...sources] : all.toSpliced(at, 1, ...sources), checkpoint);
  }

  /** Whether a dropped file, or anything unpacked from it, is in the case or waits for an answer. */
  usesDroppedFile(dropped: Blob): boolean {
    const files = [...this.snapshot.sources.map(({ file }) => file), ...this.filesAwaitingAnswer.values()];
    return files.some(({ original }) => original === dropped);
  }

  dismissQuestion(name: string): void {
    this.filesAwaitingAnswer.delete(name);
  }

  async remove(name: string, checkpoint = noCheckpoint): Promise<void> {
    await this.change(
      {},
      this.snapshot.sources.filter(({ file }) => file.name !== name),
      checkpoint,
    );
  }

  /** `shown` is the case as the analyst saw it. Alerts may have come since, and those are no part of the command. */
  async recordCommand(
    command: Command,
    authorship: Authorship,
    checkpoint = noCheckpoint,
    shown = this.snapshot,
  ): Promise<void> {
    this.checkIsCase(shown.document.id);
    const basis = 'subjects' in command && shown.folded !== this.snapshot.folded ? shown : this.snapshot;
    const entry = {
      id: randomId(),
      ...authorship,
      ...(await createEntryContent(basis, command, authorship.note, checkpoint)),
    };
    // A verdict holds nothing that was typed but its note, and may be large.
    if (command.type !== 'verdict') (await import('../storage/storable')).checkStorableEntry(entry);
    await this.change({ journal: [...this.snapshot.document.journal, entry] }, undefined, checkpoint);
  }

  /** Keeps what is typed into a field of the case with that id. Without a text, the draft is removed. */
  async setDraft(caseId: string, key: string, text?: string): Promise<void> {
    this.checkIsCase(caseId);
    await this.change({ drafts: withDraft(this.snapshot.document.drafts, key, text) });
  }

  /** Notes that an analyst has looked at a chain or a lone alert as it now is. */
  async markSeen(itemId: string, by: string): Promise<void> {
    const { snapshot } = this;
    const { seen } = snapshot.document;
    const ids = snapshot.findItemById(itemId)?.steps.map((step) => snapshot.getStepId(step)) ?? [];
    const nodes = distinct([...(seen.find((reader) => reader.by === by)?.nodes ?? []), ...ids]);
    await this.change({ seen: [...seen.filter((reader) => reader.by !== by), { by, nodes }] });
  }

  /** `deriveBasis` gives the state that the new one is derived from, if that is not to be the present one. */
  async change(
    changes: Partial<CaseDocument>,
    files = this.snapshot.sources,
    checkpoint: Checkpoint = noCheckpoint,
    deriveBasis?: (contents: CaseContents) => Promise<DerivedState>,
  ): Promise<void> {
    const before = this.snapshot;
    const next = { document: { ...before.document, ...changes }, sources: files };
    const { document, sources } =
      this.completeInputs && files !== before.sources ? await this.completeInputs(next, before) : next;
    const journal = await carryOverJournal(document.journal, before, sources, checkpoint);
    const contents = { document: { ...document, journal }, sources };
    const derived = (await deriveBasis?.(contents)) ?? before.derived;
    this.commitSnapshot(before, await buildCaseSnapshot(contents.document, sources, derived, this.tools, checkpoint));
  }

  /** The case as its files give it, also while its snapshot is provisional. Nothing changes. */
  async analyseWhole(checkpoint = noCheckpoint, sources = this.snapshot.sources): Promise<CaseSnapshot> {
    const { document, isProvisional } = this.snapshot;
    return isProvisional ? buildCaseSnapshot(document, sources, undefined, this.tools, checkpoint) : this.snapshot;
  }

  /** The whole analysis, unless it no longer draws one of these provisional items. Those are exported as they were shown. */
  async analyseForExport(itemIds: readonly string[], checkpoint = noCheckpoint): Promise<CaseSnapshot> {
    const shown = this.snapshot;
    const whole = await this.analyseWhole(checkpoint);
    return whole === shown || itemIds.every((id) => whole.keepsItemOf(shown, id)) ? whole : shown;
  }

  /** Takes the document and the files that a merge has made of this case's and another's. */
  async replace(document: CaseDocument, sources: readonly Source[], checkpoint = noCheckpoint): Promise<void> {
    const before = this.snapshot;
    // Everything is derived anew: the other case's entries may be of version 1, and only a new fold migrates those.
    this.commitSnapshot(before, await buildCaseSnapshot(document, sources, undefined, this.tools, checkpoint));
  }

  /** A change may have waited in the queue behind the opening of another case. */
  private checkIsCase(id: string): void {
    if (id !== this.snapshot.document.id) throw new InputError('Another case has been opened since.');
  }

  /** A cancelled change that finishes late must not overwrite the changes made since. */
  private commitSnapshot(before: CaseSnapshot, after: CaseSnapshot): void {
    if (this.snapshot !== before) throw createCancelledError();
    this.snapshot = after;
    if (!after.isProvisional) this.settled = after;
  }

  /** Names the case, if it has no name yet. */
  private append(added: Source[], caseName: string, checkpoint: Checkpoint): Promise<void> {
    const { document, sources } = this.snapshot;
    const taken = new Set(sources.map(({ file }) => file.name));
    const named = added.map((source) => {
      const name = claimUniqueName(source.file.name, taken);
      return { ...source, file: { ...source.file, name }, summary: { ...source.summary, name } };
    });
    return this.change({ name: document.name || caseName }, [...sources, ...named], checkpoint);
  }
}
