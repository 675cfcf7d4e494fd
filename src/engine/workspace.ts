import { v4 as randomId } from 'uuid';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import type { SavedAnswer } from '../model/source';
import { cancelled, immediately, unwatched, type Checkpoint, type Scheduler } from '../model/task';
import { entriesOf } from '../model/triage';
import { BrowserStorage, type Protection } from '../storage/browser-storage';
import { lockCase, type Release } from '../storage/locks';
import { Case, newDocument, type Added } from './case';
import { findCaseFiles, restoreCaseFile, writeCaseFile } from './case-files';
import { describeFailure, Autosaver, type SaveState } from './autosaver';
import type { Source, Upload } from './sources';
import { documentOf, restoreSource, stampOf, warningsAbout, type ParsedSource } from './stored';
import type { Tools } from './tools';

export type { Protection };

/** How the workspace reaches the analyst. */
export interface Analyst {
  report: (state: SaveState) => void;
  warn: (text: string) => void;
  confirm: (question: string) => Promise<boolean>;
}

interface Switch {
  checkpoint?: Checkpoint;
  /** The lock on a case that comes from the browser's storage. */
  held?: Release;
  /** The analyst has already agreed to lose the open case. */
  discards?: boolean;
}

const LEAVING = 'This case is not saved. Leave it, and lose what has changed since it last was?';

/** The analyst's workspace in a browser: one open case, saved as it changes, and the storage with the others. */
export class Workspace {
  readonly storage: BrowserStorage<ParsedSource>;
  readonly autosaver: Autosaver;
  private release: Release = () => undefined;
  private opened?: Case;
  /** Runs before another case takes the open one's place. */
  beforeLeaving = (): Promise<void> => Promise.resolve();

  constructor(
    private readonly tools: Tools,
    isStorageShared: boolean,
    private readonly analyst: Analyst,
  ) {
    this.storage = new BrowserStorage(isStorageShared);
    this.autosaver = new Autosaver(this.storage, analyst.report);
  }

  async current(): Promise<Case> {
    return this.opened ?? this.start();
  }

  /** Saves the open case. `isEdit` is false for changes that an analyst would not call work, such as having looked. */
  async keep(isEdit = true): Promise<void> {
    const open = await this.current();
    const { sources, document } = open.picture;
    if (!sources.length && !document.feeds.length && !document.changed) return;
    if (isEdit) await open.change({ changed: Date.now() });
    this.autosaver.keep(open.picture, isEdit);
    // Once the case is saved, the engine has nothing else to do.
    void this.autosaver.settled().then(() => open.picture.prepareForTriage());
  }

  /** Opens any case file among the files, and adds the others to the open case. Only `inTurn` changes the case. */
  async add(
    uploads: readonly Upload[],
    answers: readonly SavedAnswer[],
    checkpoint: Checkpoint,
    inTurn: Scheduler = immediately,
  ): Promise<Added> {
    await checkpoint({ doing: 'Opening' });
    const { cases, others, failures } = await findCaseFiles(uploads);
    for (const { name, blob } of cases) {
      await this.openFile(blob, checkpoint, inTurn).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
        failures.push({ name, message: error.message });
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

  /** A new case, empty or with the open one's inventories, matrices, detectors, rules and corrections. */
  async start(carryOver = false, checkpoint = unwatched): Promise<Case> {
    const from = carryOver ? this.opened?.picture : undefined;
    const journal = entriesOf(from?.entries ?? [], 'rule', 'cell', 'correct', 'device');
    // Copied, so that deleting the old case cannot take them along.
    const sources = await Promise.all(
      (from?.sources ?? []).filter(({ alerts, telemetry }) => !alerts && !telemetry).map(copyOf),
    );
    const document = { ...newDocument(), ...(from && { settings: from.document.settings, journal }) };
    const open = await this.switchTo(document, sources, { checkpoint });
    if (from) await this.keep();
    return open;
  }

  async open(id: string, asCopy: boolean, checkpoint: Checkpoint): Promise<void> {
    if (id === this.opened?.picture.document.id && !asCopy) return;
    const held = asCopy ? undefined : await lockCase(id);
    const { cases } = this.storage;
    try {
      const stored = await cases.load(id);
      const sources: Source[] = [];
      for (const entry of stored.sources) {
        await checkpoint({ doing: `Opening ${entry.name}` });
        const parsed = await cases.parsedOf(id, entry.key, stampOf(entry));
        const source = await restoreSource(entry, await cases.textOf(id, entry.key), parsed, checkpoint);
        if (parsed && !asCopy) this.autosaver.knows(source);
        sources.push(source);
      }
      const document = { ...documentOf(stored), ...(asCopy && { id: randomId(), name: `${stored.name} (copy)` }) };
      await this.switchTo(document, sources, { checkpoint, held });
      warningsAbout(sources).forEach(this.analyst.warn);
    } catch (error) {
      held?.();
      throw error;
    }
    if (asCopy) await this.keep();
    this.tellOfUnsaved();
  }

  async writeFile(checkpoint: Checkpoint): Promise<Blob> {
    const open = await this.current();
    const filed = Date.now();
    const file = await writeCaseFile(open.picture, filed, checkpoint);
    await checkpoint({ doing: 'Writing the case file' });
    await open.change({ filed });
    this.autosaver.noteFiled();
    await this.keep(false);
    return file;
  }

  async delete(id: string): Promise<void> {
    if (id === this.opened?.picture.document.id) await this.switchTo(newDocument(), [], { discards: true });
    const release = await lockCase(id);
    await this.storage.cases.delete(id).finally(release);
  }

  /** Opens the vault of a passphrase, and moves into it the open case and those that an earlier version left readable. */
  async unlock(passphrase: string, mayCreate: boolean): Promise<void> {
    await this.autosaver.settled();
    await this.storage.unlock(passphrase, mayCreate);
    await this.encryptOldCases();
    await this.keep(false);
    this.tellOfUnsaved();
  }

  async encryptOldCases(): Promise<void> {
    await this.autosaver.settled();
    await this.storage
      .encryptOldCases((await this.current()).picture.document.id)
      .catch((error: unknown) => this.analyst.warn(`A case is not encrypted yet, because ${describeFailure(error)}.`));
  }

  /** Tells of what pages that have gone did not get to save. A storage that fails is reported by the first save. */
  tellOfUnsaved(): void {
    this.autosaver.mark.tellOfOthers(this.analyst.warn).catch(() => undefined);
  }

  /** Always as a case of its own: an older file must never overwrite newer work. */
  private async openFile(file: Blob, checkpoint: Checkpoint, inTurn: Scheduler): Promise<void> {
    const { document, sources, warnings } = await restoreCaseFile(file, checkpoint);
    await inTurn(async () => {
      await this.switchTo({ ...document, id: randomId() }, sources, { checkpoint });
      await this.keep(false);
    });
    warnings.forEach(this.analyst.warn);
  }

  private async switchTo(document: CaseDocument, sources: Source[], how: Switch): Promise<Case> {
    const { checkpoint = unwatched, held, discards } = how;
    const open = await Case.open(this.tools, document, sources, checkpoint);
    if (this.autosaver.isSaving) await checkpoint({ doing: 'Saving the open case' });
    await this.autosaver.settled();
    if (this.autosaver.isAtRisk && !discards && !(await this.analyst.confirm(LEAVING))) throw cancelled();
    if (this.opened) await checkpoint({ doing: 'Opening' });
    await this.beforeLeaving();
    await this.autosaver.settled();
    const release = held ?? (await lockCase(document.id));
    this.release();
    this.release = release;
    this.autosaver.begin(open.picture, held !== undefined);
    return (this.opened = open);
  }
}

async function copyOf(source: Source): Promise<Source> {
  const blob = new Blob([await source.file.blob.arrayBuffer()]);
  return { ...source, summary: { ...source.summary }, file: { ...source.file, blob } };
}
