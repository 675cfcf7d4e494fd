import { v4 as randomId } from 'uuid';
import { copyBlob } from '../model/blobs';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import type { SavedAnswer } from '../model/source';
import { runImmediately, noCheckpoint, type Checkpoint, type Scheduler } from '../model/task';
import { Case, createCaseDocument, type AddFilesResult } from './case';
import { findCaseFiles, restoreCaseFile, writeCaseFile } from './saving/case-files';
import { withStoredMatrix } from './saving/stored-matrix';
import type { ThreadPool } from './detection/threads';
import { areCopiesOfSameCase, type CaseCopy } from './merge/copy';
import { compareCopies, type CaseOutline, type MergeChoice, type MergeOffer } from './merge/offer';
import { listEntriesForNextCase } from './next-case';
import type { CaseSnapshot } from './case-snapshot';
import type { Source, Upload } from './sources';
import type { AnalysisTools } from './runtime/analysis-tools';

/** How one case takes another's place. */
export interface CaseSwitchOptions {
  checkpoint?: Checkpoint;
  /** Releases the lock on a case that comes from the storage. */
  releaseLock?: () => void;
  /** The analyst has already agreed to lose the open case. */
  discardsChanges?: boolean;
  /** The matrix that its case file was saved with. */
  matrix?: Blob;
}

/** Where the open case is saved as it changes. */
export interface WorkspaceStorage {
  save(open: Pick<Case, 'snapshot' | 'settled'>, isEdit: boolean): void;
  /** Says that the case as it now is has been written to a file. */
  markSavedToFile(): void;
  /** Throws if the open case has unsaved work that the analyst will not give up. */
  prepareToLeave(options: CaseSwitchOptions): Promise<void>;
  /** From here on, this is the open case. */
  enter(snapshot: CaseSnapshot, options: CaseSwitchOptions): Promise<void>;
}

/** For a case that lives only as long as the process. */
export const NO_STORAGE: WorkspaceStorage = {
  save: () => undefined,
  markSavedToFile: () => undefined,
  prepareToLeave: () => Promise.resolve(),
  enter: () => Promise.resolve(),
};

/** Lends a pool of threads for as long as the work takes. Aborting the signal stops them. */
export type RunOnThreads = <T>(work: (pool: ThreadPool) => Promise<T>, signal?: AbortSignal) => Promise<T>;

/** All that differs between the page and the command line. */
export interface WorkspaceHost {
  tools: AnalysisTools;
  storage: WorkspaceStorage;
  runOnThreads: RunOnThreads;
  warn: (text: string) => void;
  offerMerge: (offer: MergeOffer) => Promise<MergeChoice>;
}

/** A case that a file can be merged into. */
export interface MergeTarget {
  outline: CaseOutline;
  /** Opens it. Missing if it is the open case. */
  open?: (checkpoint: Checkpoint) => Promise<void>;
}

/** One open case, and all that brings files into it or puts another in its place. */
export class Workspace {
  private opened?: Case;
  /** Runs before another case takes the open one's place. */
  beforeLeaving: (checkpoint: Checkpoint) => Promise<void> = () => Promise.resolve();

  constructor(readonly host: WorkspaceHost) {}

  async getOpenCase(): Promise<Case> {
    return this.opened ?? this.startNewCase();
  }

  /** Saves the open case. `isEdit` is false for changes that an analyst would not call work, such as having looked. */
  async save(isEdit = true): Promise<void> {
    const open = await this.getOpenCase();
    const { sources, document } = open.snapshot;
    if (!sources.length && !document.feeds.length && !document.changed) return;
    if (isEdit) await open.change({ changed: Date.now() });
    this.host.storage.save(open, isEdit);
  }

  /** Opens any case file among the files, and adds the others to the open case. Each change goes through `schedule`. */
  async add(
    uploads: readonly Upload[],
    answers: readonly SavedAnswer[] = [],
    checkpoint = noCheckpoint,
    schedule = runImmediately,
  ): Promise<AddFilesResult> {
    await checkpoint({ doing: 'Opening' });
    const { cases, others, failures } = await findCaseFiles(uploads);
    for (const file of cases) {
      await this.openFile(file, checkpoint, schedule).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        failures.push({ name: file.name, message: error.message });
      });
    }
    const added = await (await this.getOpenCase()).add(others, answers, checkpoint, this.withSaving(schedule));
    return { ...added, failures: [...failures, ...added.failures] };
  }

  /** Saves after each change that goes through it. */
  withSaving(schedule: Scheduler): Scheduler {
    return (change) =>
      schedule(async () => {
        await change();
        await this.save();
      });
  }

  /** A new case, empty or with the open one's inventories, matrices, detectors, indicators and lasting entries. */
  async startNewCase(carryOver = false, checkpoint = noCheckpoint): Promise<Case> {
    const previous = carryOver ? this.opened?.snapshot : undefined;
    const journal = previous ? listEntriesForNextCase(previous) : [];
    // Copied, so that deleting the old case cannot take them along.
    const sources = await Promise.all((previous?.sources ?? []).filter(describesSite).map(copySource));
    const document = { ...createCaseDocument(), ...(previous && { settings: previous.document.settings, journal }) };
    const open = await this.switchTo(document, sources, { checkpoint });
    if (previous) await this.save();
    return open;
  }

  /** A part that cannot be saved is left out with a warning, or with `mustBeWhole` is an error. */
  async writeFile(checkpoint = noCheckpoint, { mustBeWhole = false } = {}): Promise<Blob> {
    const open = await this.getOpenCase();
    const filed = Date.now();
    // The file is the way out when all else fails, and needs the analysis only for the last decimal of its matrix.
    const snapshot = await open.analyseWhole(checkpoint).catch(() => open.snapshot);
    const warnings: string[] = [];
    const file = await writeCaseFile(snapshot, filed, checkpoint, (cause) => {
      if (mustBeWhole) throw new InputError(`the case was not saved, since ${cause}`);
      warnings.push(`The case file lacks one part, since ${cause}.`);
    });
    await checkpoint({ doing: 'Writing the case file' });
    await open.change({ filed });
    for (const warning of warnings) this.host.warn(warning);
    if (!warnings.length) this.host.storage.markSavedToFile();
    await this.save(false);
    return file;
  }

  async switchTo(document: CaseDocument, sources: Source[], options: CaseSwitchOptions): Promise<Case> {
    const { checkpoint = noCheckpoint } = options;
    const { tools, storage } = this.host;
    const open = await Case.open(withStoredMatrix(tools, options.matrix), document, sources, checkpoint);
    await storage.prepareToLeave(options);
    if (this.opened) await checkpoint({ doing: 'Opening' });
    await this.beforeLeaving(checkpoint);
    await storage.enter(open.snapshot, options);
    this.opened = open;
    return open;
  }

  /** Merges a case file into the open case. */
  async mergeFile(file: Blob): Promise<void> {
    const { warnings, ...copy } = await restoreCaseFile(file, noCheckpoint);
    await this.merge(copy, noCheckpoint);
    for (const warning of warnings) this.host.warn(warning);
  }

  /** The case of which this is another copy, if there is one. */
  protected async findMergeTarget(copy: CaseCopy): Promise<MergeTarget | undefined> {
    const { snapshot } = await this.getOpenCase();
    return (await areCopiesOfSameCase(snapshot, copy)) ? { outline: snapshot } : undefined;
  }

  /** Merged if the analyst says so, and otherwise as a case of its own: a file must never overwrite newer work. */
  private async openFile({ name, blob }: Upload, checkpoint: Checkpoint, schedule: Scheduler): Promise<void> {
    const { document, sources, matrix, warnings } = await restoreCaseFile(blob, checkpoint);
    const copy = { document, sources };
    const mergeTarget = await this.findMergeTarget(copy);
    const offer = mergeTarget && { file: name, isOpen: !mergeTarget.open, ...compareCopies(mergeTarget.outline, copy) };
    if (offer) await checkpoint({ doing: 'Waiting for your answer' });
    const choice = offer ? await this.host.offerMerge(offer) : 'separate';
    if (choice === 'cancel') return;
    await schedule(async () => {
      if (choice === 'merge') {
        await mergeTarget?.open?.(checkpoint);
        await this.merge(copy, checkpoint);
      } else {
        await this.switchTo({ ...document, id: randomId() }, sources, { checkpoint, matrix });
        await this.save(false);
      }
    });
    for (const warning of warnings) this.host.warn(warning);
  }

  private async merge(copy: CaseCopy, checkpoint: Checkpoint): Promise<void> {
    const open = await this.getOpenCase();
    // A live source that is running would go on from a position that the merge may have moved.
    if (copy.document.feeds.length) await this.beforeLeaving(checkpoint);
    const { mergeCopies } = await import('./merge');
    const { document, sources, warnings } = await mergeCopies(open.snapshot, copy, checkpoint);
    await open.replace(document, sources, checkpoint);
    await this.save();
    for (const warning of warnings) this.host.warn(warning);
  }
}

/** By what it holds, since a file that cannot be read has no records to tell by. */
const describesSite = ({ summary: { holds } }: Source): boolean => holds !== 'alerts' && holds !== 'telemetry';

async function copySource(source: Source): Promise<Source> {
  const blob = await copyBlob(source.file.blob);
  return { ...source, summary: { ...source.summary }, file: { ...source.file, blob } };
}
