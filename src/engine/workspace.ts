import { v4 as randomId } from 'uuid';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import type { SavedAnswer } from '../model/source';
import { immediately, unwatched, type Checkpoint, type Scheduler } from '../model/task';
import { entriesOf } from '../model/triage';
import { Case, newDocument, type Added } from './case';
import { findCaseFiles, restoreCaseFile, writeCaseFile } from './case-files';
import type { Pool } from './detection/threads';
import { areCopies, type Copy } from './merge/copy';
import { compareCopies, type CaseOutline, type MergeChoice, type MergeOffer } from './merge/offer';
import type { Picture } from './picture';
import type { Source, Upload } from './sources';
import type { Tools } from './tools';

/** How one case takes another's place. */
export interface Switch {
  checkpoint?: Checkpoint;
  /** Releases the lock on a case that comes from the storage. */
  held?: () => void;
  /** The analyst has already agreed to lose the open case. */
  discards?: boolean;
}

/** Where the open case is saved as it changes. */
export interface WorkspaceStorage {
  save(picture: Picture, isEdit: boolean): void;
  /** Says that the case as it now is has been written to a file. */
  noteFiled(): void;
  /** Throws if the open case has unsaved work that the analyst will not give up. */
  prepareToLeave(how: Switch): Promise<void>;
  /** From here on, this is the open case. */
  enter(picture: Picture, how: Switch): Promise<void>;
}

/** For a case that lives only as long as the process. */
export const NO_STORAGE: WorkspaceStorage = {
  save: () => undefined,
  noteFiled: () => undefined,
  prepareToLeave: () => Promise.resolve(),
  enter: () => Promise.resolve(),
};

/** Lends a pool of threads for as long as the work takes. Aborting the signal stops them. */
export type OnThreads = <T>(work: (pool: Pool) => Promise<T>, signal?: AbortSignal) => Promise<T>;

/** All that differs between the page and the command line. */
export interface Host {
  tools: Tools;
  storage: WorkspaceStorage;
  onThreads: OnThreads;
  warn: (text: string) => void;
  offerMerge: (offer: MergeOffer) => Promise<MergeChoice>;
}

/** A case that a file can be merged into. */
export interface Original {
  outline: CaseOutline;
  /** Unless it is open already. */
  open?: (checkpoint: Checkpoint) => Promise<void>;
}

/** One open case, and all that brings files into it or puts another in its place. */
export class Workspace {
  private opened?: Case;
  /** Runs before another case takes the open one's place. */
  beforeLeaving = (): Promise<void> => Promise.resolve();

  constructor(readonly host: Host) {}

  async current(): Promise<Case> {
    return this.opened ?? this.start();
  }

  /** Saves the open case. `isEdit` is false for changes that an analyst would not call work, such as having looked. */
  async keep(isEdit = true): Promise<void> {
    const open = await this.current();
    const { sources, document } = open.picture;
    if (!sources.length && !document.feeds.length && !document.changed) return;
    if (isEdit) await open.change({ changed: Date.now() });
    this.host.storage.save(open.picture, isEdit);
  }

  /** Opens any case file among the files, and adds the others to the open case. Only `inTurn` changes the case. */
  async add(
    uploads: readonly Upload[],
    answers: readonly SavedAnswer[] = [],
    checkpoint = unwatched,
    inTurn = immediately,
  ): Promise<Added> {
    await checkpoint({ doing: 'Opening' });
    const { cases, others, failures } = await findCaseFiles(uploads);
    for (const file of cases) {
      await this.openFile(file, checkpoint, inTurn).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        failures.push({ name: file.name, message: error.message });
      });
    }
    const added = await (await this.current()).add(others, answers, checkpoint, this.keeping(inTurn));
    return { ...added, failures: [...failures, ...added.failures] };
  }

  /** Saves after each change that goes through it. */
  keeping(inTurn: Scheduler): Scheduler {
    return (change) =>
      inTurn(async () => {
        await change();
        await this.keep();
      });
  }

  /** A new case, empty or with the open one's inventories, matrices, detectors, indicators, rules and corrections. */
  async start(carryOver = false, checkpoint = unwatched): Promise<Case> {
    const from = carryOver ? this.opened?.picture : undefined;
    const journal = entriesOf(from?.entries ?? [], 'rule', 'cell', 'correct', 'device', 'twin').map(
      ({ after: _, ...entry }) => entry,
    );
    // Copied, so that deleting the old case cannot take them along.
    const sources = await Promise.all(
      (from?.sources ?? []).filter(({ alerts, telemetry }) => !alerts && !telemetry).map(copySource),
    );
    const document = { ...newDocument(), ...(from && { settings: from.document.settings, journal }) };
    const open = await this.switchTo(document, sources, { checkpoint });
    if (from) await this.keep();
    return open;
  }

  async writeFile(checkpoint = unwatched): Promise<Blob> {
    const open = await this.current();
    const filed = Date.now();
    const file = await writeCaseFile(open.picture, filed, checkpoint);
    await checkpoint({ doing: 'Writing the case file' });
    await open.change({ filed });
    this.host.storage.noteFiled();
    await this.keep(false);
    return file;
  }

  async switchTo(document: CaseDocument, sources: Source[], how: Switch): Promise<Case> {
    const { checkpoint = unwatched } = how;
    const { tools, storage } = this.host;
    const open = await Case.open(tools, document, sources, checkpoint);
    await storage.prepareToLeave(how);
    if (this.opened) await checkpoint({ doing: 'Opening' });
    await this.beforeLeaving();
    await storage.enter(open.picture, how);
    this.opened = open;
    return open;
  }

  /** Unites a case file with the open case. */
  async mergeFile(file: Blob): Promise<void> {
    const { warnings, ...copy } = await restoreCaseFile(file, unwatched);
    await this.merge(copy, unwatched);
    for (const warning of warnings) this.host.warn(warning);
  }

  /** The case of which this is another copy, if there is one. */
  protected async findOriginal(copy: Copy): Promise<Original | undefined> {
    const { picture } = await this.current();
    return (await areCopies(picture, copy)) ? { outline: picture } : undefined;
  }

  /** Merged if the analyst says so, and otherwise as a case of its own: a file must never overwrite newer work. */
  private async openFile({ name, blob }: Upload, checkpoint: Checkpoint, inTurn: Scheduler): Promise<void> {
    const { document, sources, warnings } = await restoreCaseFile(blob, checkpoint);
    const copy = { document, sources };
    const original = await this.findOriginal(copy);
    const offer = original && { file: name, isOpen: !original.open, ...compareCopies(original.outline, copy) };
    if (offer) await checkpoint({ doing: 'Waiting for your answer' });
    const choice = offer ? await this.host.offerMerge(offer) : 'separate';
    if (choice === 'cancel') return;
    await inTurn(async () => {
      if (choice === 'merge') {
        await original?.open?.(checkpoint);
        await this.merge(copy, checkpoint);
      } else {
        await this.switchTo({ ...document, id: randomId() }, sources, { checkpoint });
        await this.keep(false);
      }
    });
    for (const warning of warnings) this.host.warn(warning);
  }

  private async merge(copy: Copy, checkpoint: Checkpoint): Promise<void> {
    const open = await this.current();
    // A live source that is running would go on from a place that the merge may have moved.
    if (copy.document.feeds.length) await this.beforeLeaving();
    const { mergeCopies } = await import('./merge');
    const { document, sources, warnings } = await mergeCopies(open.picture, copy, checkpoint);
    await open.replace(document, sources, checkpoint);
    await this.keep();
    for (const warning of warnings) this.host.warn(warning);
  }
}

async function copySource(source: Source): Promise<Source> {
  const blob = new Blob([await source.file.blob.arrayBuffer()]);
  return { ...source, summary: { ...source.summary }, file: { ...source.file, blob } };
}
