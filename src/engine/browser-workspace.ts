import { v4 as randomId } from 'uuid';
import type { CaseDocument } from '../model/case';
import { createCancelledError, type Checkpoint } from '../model/task';
import { BrowserStorage, type StorageProtection } from '../storage/browser-storage';
import { lockCase, type ReleaseLock } from '../storage/locks';
import { Autosaver, describeStorageFailure, type SaveState } from './saving/autosaver';
import { createCaseDocument, type Case } from './case';
import { SiteMemories } from './memory/site-memories';
import { areOfOneHistory, isCaseSpecificSource, type CaseCopy } from './merge/copy';
import { compareCopies } from './merge/offer';
import type { Source } from './sources';
import { toCaseDocument, restoreSource, computeParseCacheKey, listUnreadSourceWarnings } from './saving/stored-case';
import { fromParsedSource, type ParsedSource } from './saving/parsed-source';
import {
  Workspace,
  type WorkspaceHost,
  type MergeTarget,
  type CaseSwitchOptions,
  type WorkspaceStorage,
} from './workspace';

export type { StorageProtection };

/** How the storage reaches the analyst. */
export interface StoragePrompts {
  report: (state: SaveState) => void;
  confirm: (question: string) => Promise<boolean>;
}

const UNSAVED_CASE_PROMPT = 'This case is not saved. Leave it, and lose what has changed since it last was?';

/** Saves the open case in the browser, and keeps other tabs out of it. */
function createWorkspaceStorage(
  autosaver: Autosaver,
  memories: SiteMemories,
  prompts: StoragePrompts,
): WorkspaceStorage {
  let release: ReleaseLock | undefined;
  return {
    save({ snapshot, settled }, isEdit) {
      autosaver.scheduleSave(snapshot, isEdit);
      // Once the case is saved, the engine has nothing else to do.
      void autosaver.waitUntilIdle().then(async () => {
        memories.scheduleLearning(settled);
        // A failure is reported when the same work is asked for.
        await import('./queries/prepare').then(({ prepareQueries }) => prepareQueries(snapshot)).catch(() => undefined);
      });
    },
    markSavedToFile: () => autosaver.markSavedToFile(),
    async prepareToLeave({ checkpoint, discardsChanges }) {
      if (autosaver.isSaving) await checkpoint?.({ doing: 'Saving the open case' });
      await autosaver.waitUntilIdle();
      if (autosaver.isAtRisk && !discardsChanges && !(await prompts.confirm(UNSAVED_CASE_PROMPT)))
        throw createCancelledError();
    },
    async enter(snapshot, { releaseLock }) {
      await autosaver.waitUntilIdle();
      await memories.flushLearning();
      const next = releaseLock ?? (await lockCase(snapshot.document.id));
      release?.();
      release = next;
      autosaver.switchCase(snapshot, releaseLock !== undefined);
      // Its tab may have been closed before its last changes were learned.
      if (releaseLock) memories.scheduleLearning(snapshot);
    },
  };
}

/** The workspace of the page, which also has the other cases that this browser keeps. */
export class BrowserWorkspace extends Workspace {
  readonly storage: BrowserStorage<ParsedSource>;
  readonly autosaver: Autosaver;
  readonly memories: SiteMemories;

  constructor(host: Omit<WorkspaceHost, 'storage'>, isStorageShared: boolean, prompts: StoragePrompts) {
    const storage = new BrowserStorage<ParsedSource>(isStorageShared);
    const autosaver = new Autosaver(storage, prompts.report);
    const memories = new SiteMemories(() => storage.memories, host.warn);
    super({ ...host, storage: createWorkspaceStorage(autosaver, memories, prompts) });
    this.storage = storage;
    this.autosaver = autosaver;
    this.memories = memories;
  }

  override async startNewCase(carryOver = false, checkpoint?: Checkpoint): Promise<Case> {
    const from = carryOver ? (await this.getOpenCase()).snapshot : undefined;
    const open = await super.startNewCase(carryOver, checkpoint);
    if (from) {
      await this.memories.carryOver(from, open);
      await this.save();
    }
    return open;
  }

  override async switchTo(document: CaseDocument, sources: Source[], options: CaseSwitchOptions): Promise<Case> {
    const open = await super.switchTo(document, sources, options);
    open.completeInputs = (next, before) => this.memories.attachMemory(next, before);
    return open;
  }

  async open(id: string, asCopy: boolean, checkpoint: Checkpoint): Promise<void> {
    if (id === (await this.getOpenCaseId()) && !asCopy) return;
    const releaseLock = asCopy ? undefined : await lockCase(id);
    const { cases } = this.storage;
    try {
      const stored = await cases.load(id);
      const sources: Source[] = [];
      for (const entry of stored.sources) {
        await checkpoint({ doing: `Opening ${entry.name}`, done: sources.length / stored.sources.length });
        const [cached, text] = await Promise.all([
          cases.loadParsed(id, entry.key, computeParseCacheKey(entry)),
          cases.loadText(id, entry.key),
        ]);
        const parsed = cached && (await fromParsedSource(cached).catch(() => undefined));
        const source = await restoreSource(entry, text, parsed, checkpoint);
        if (parsed && !asCopy) this.autosaver.markParsedCached(source);
        sources.push(source);
      }
      const document = { ...toCaseDocument(stored), ...(asCopy && { id: randomId(), name: `${stored.name} (copy)` }) };
      await this.switchTo(document, sources, { checkpoint, releaseLock });
      for (const warning of listUnreadSourceWarnings(sources)) this.host.warn(warning);
    } catch (error) {
      releaseLock?.();
      throw error;
    }
    if (asCopy) await this.save();
    this.warnAboutUnsavedWork();
  }

  async delete(id: string): Promise<void> {
    if (id === (await this.getOpenCaseId())) await this.switchTo(createCaseDocument(), [], { discardsChanges: true });
    const release = await lockCase(id);
    await this.storage.cases.delete(id).finally(release);
  }

  /** Opens the vault of a passphrase, and moves into it the open case and those that an earlier version left readable. */
  async unlock(passphrase: string, mayCreate: boolean): Promise<void> {
    await this.autosaver.waitUntilIdle();
    await this.storage.unlock(passphrase, mayCreate);
    await this.encryptOldCases();
    await this.save(false);
    this.warnAboutUnsavedWork();
  }

  async encryptOldCases(): Promise<void> {
    await this.autosaver.waitUntilIdle();
    await this.storage
      .encryptOldCases(await this.getOpenCaseId())
      .catch((error: unknown) =>
        this.host.warn(`A case is not encrypted yet, because ${describeStorageFailure(error)}.`),
      );
  }

  /** Warns of work that a closed tab did not get to save. A storage that fails is reported by the first save. */
  warnAboutUnsavedWork(): void {
    this.autosaver.unsavedMarker.warnAboutClosedTabs(this.host.warn).catch(() => undefined);
  }

  /** Also among the saved cases, as when the night shift's file is dropped on the first screen. */
  protected override async findMergeTarget(copy: CaseCopy): Promise<MergeTarget | undefined> {
    // The file must open even if the storage fails.
    return (await super.findMergeTarget(copy)) ?? this.findSavedMergeTarget(copy).catch(() => undefined);
  }

  private async findSavedMergeTarget(copy: CaseCopy): Promise<MergeTarget | undefined> {
    const { cases } = this.storage;
    const keys = new Set(copy.sources.filter(isCaseSpecificSource).map(({ key }) => key));
    for (const { id } of await cases.list()) {
      // A case that is damaged must not end the search.
      const stored = await cases.load(id).catch(() => undefined);
      if (!stored || !(areOfOneHistory(stored, copy.document) || stored.sources.some(({ key }) => keys.has(key))))
        continue;
      const outline = { document: toCaseDocument(stored), sources: stored.sources };
      // With nothing to merge, the file simply opens.
      if (compareCopies(outline, copy).isAlike) return undefined;
      return { outline, open: (checkpoint) => this.open(id, false, checkpoint) };
    }
    return undefined;
  }

  private async getOpenCaseId(): Promise<string> {
    return (await this.getOpenCase()).snapshot.document.id;
  }
}
