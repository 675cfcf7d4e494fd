import { v4 as randomId } from 'uuid';
import type { CaseDocument } from '../model/case';
import { cancelled, type Checkpoint } from '../model/task';
import { BrowserStorage, type Protection } from '../storage/browser-storage';
import { lockCase, type Release } from '../storage/locks';
import { Autosaver, describeFailure, type SaveState } from './autosaver';
import { newDocument, type Case } from './case';
import { SiteMemories } from './memory/site-memories';
import { isOfOneCase, type Copy } from './merge/copy';
import { compareCopies } from './merge/offer';
import type { Source } from './sources';
import { documentOf, restoreSource, stampOf, warningsAbout, type ParsedSource } from './stored';
import { Workspace, type Host, type Original, type Switch, type WorkspaceStorage } from './workspace';

export type { Protection };

/** How the storage reaches the analyst. */
export interface Analyst {
  report: (state: SaveState) => void;
  confirm: (question: string) => Promise<boolean>;
}

const LEAVING = 'This case is not saved. Leave it, and lose what has changed since it last was?';

/** Saves the open case in the browser, and keeps other tabs out of it. */
function createStorage(autosaver: Autosaver, memories: SiteMemories, analyst: Analyst): WorkspaceStorage {
  let release: Release | undefined;
  return {
    save(picture, isEdit) {
      autosaver.keep(picture, isEdit);
      // Once the case is saved, the engine has nothing else to do.
      void autosaver.settled().then(() => {
        memories.learnSoon(picture);
        return picture.prepareForTriage();
      });
    },
    noteFiled: () => autosaver.noteFiled(),
    async prepareToLeave({ checkpoint, discards }) {
      if (autosaver.isSaving) await checkpoint?.({ doing: 'Saving the open case' });
      await autosaver.settled();
      if (autosaver.isAtRisk && !discards && !(await analyst.confirm(LEAVING))) throw cancelled();
    },
    async enter(picture, { held }) {
      await autosaver.settled();
      await memories.settle();
      const next = held ?? (await lockCase(picture.document.id));
      release?.();
      release = next;
      autosaver.begin(picture, held !== undefined);
      // Its tab may have been closed before its last changes were learned.
      if (held) memories.learnSoon(picture);
    },
  };
}

/** The workspace of the page, which also has the other cases that this browser keeps. */
export class BrowserWorkspace extends Workspace {
  readonly storage: BrowserStorage<ParsedSource>;
  readonly autosaver: Autosaver;
  readonly memories: SiteMemories;

  constructor(host: Omit<Host, 'storage'>, isStorageShared: boolean, analyst: Analyst) {
    const storage = new BrowserStorage<ParsedSource>(isStorageShared);
    const autosaver = new Autosaver(storage, analyst.report);
    const memories = new SiteMemories(() => storage.memories, host.warn);
    super({ ...host, storage: createStorage(autosaver, memories, analyst) });
    this.storage = storage;
    this.autosaver = autosaver;
    this.memories = memories;
  }

  override async start(carryOver = false, checkpoint?: Checkpoint): Promise<Case> {
    const from = carryOver ? (await this.current()).picture : undefined;
    const open = await super.start(carryOver, checkpoint);
    if (from) {
      await this.memories.carryOver(from, open);
      await this.keep();
    }
    return open;
  }

  override async switchTo(document: CaseDocument, sources: Source[], how: Switch): Promise<Case> {
    const open = await super.switchTo(document, sources, how);
    open.complete = (next, before) => this.memories.complete(next, before);
    return open;
  }

  async open(id: string, asCopy: boolean, checkpoint: Checkpoint): Promise<void> {
    if (id === (await this.openId()) && !asCopy) return;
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
      for (const warning of warningsAbout(sources)) this.host.warn(warning);
    } catch (error) {
      held?.();
      throw error;
    }
    if (asCopy) await this.keep();
    this.tellOfUnsaved();
  }

  async delete(id: string): Promise<void> {
    if (id === (await this.openId())) await this.switchTo(newDocument(), [], { discards: true });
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
      .encryptOldCases(await this.openId())
      .catch((error: unknown) => this.host.warn(`A case is not encrypted yet, because ${describeFailure(error)}.`));
  }

  /** Tells of what pages that have gone did not get to save. A storage that fails is reported by the first save. */
  tellOfUnsaved(): void {
    this.autosaver.mark.tellOfOthers(this.host.warn).catch(() => undefined);
  }

  /** Also among the saved cases, as when the night shift's file is dropped on the first screen. */
  protected override async findOriginal(copy: Copy): Promise<Original | undefined> {
    // A storage that fails must not keep a file shut.
    return (await super.findOriginal(copy)) ?? this.findSavedOriginal(copy).catch(() => undefined);
  }

  private async findSavedOriginal(copy: Copy): Promise<Original | undefined> {
    const { cases } = this.storage;
    const keys = new Set(copy.sources.filter(isOfOneCase).map(({ key }) => key));
    for (const { id } of await cases.list()) {
      if (id !== copy.document.id && !(await cases.keysOf(id)).some((key) => keys.has(key))) continue;
      const stored = await cases.load(id);
      const outline = { document: documentOf(stored), sources: stored.sources };
      // With nothing to merge, the file simply opens.
      if (compareCopies(outline, copy).isAlike) return undefined;
      return { outline, open: (checkpoint) => this.open(id, false, checkpoint) };
    }
    return undefined;
  }

  private async openId(): Promise<string> {
    return (await this.current()).picture.document.id;
  }
}
