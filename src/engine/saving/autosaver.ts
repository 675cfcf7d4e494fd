import { InputError } from '../../model/errors';
import type { BrowserStorage } from '../../storage/browser-storage';
import { isStorageFull } from '../../storage/case-store';
import { switchToSavedBlob } from '../sources/dropped-file';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';
import { buildCaseBundle, toParsedSource, computeParseCacheKey, type ParsedSource } from './stored-case';
import { UnsavedMarker } from './unsaved-marker';

export type SaveState = (
  | { state: 'empty' | 'saving' | 'saved' }
  /** Nothing is stored here without a passphrase. */
  | { state: 'locked' }
  | { state: 'failed'; cause: string }
) & {
  /** The case holds work that is neither in the browser's storage nor in a file. */
  isAtRisk?: boolean;
};

/** Long enough for the page to draw its first chain, also on two slow cores. */
const FIRST_RENDER_DELAY_MS = 800;

/** Saves a case as it changes, one write at a time. It reports `saved` only once the latest state is on disk. */
export class Autosaver {
  readonly unsavedMarker: UnsavedMarker;
  private outcome: SaveState = { state: 'empty' };
  private pendingSnapshot?: CaseSnapshot;
  private running?: Promise<void>;
  private readonly cached = new WeakSet<object>();
  /** Sources of the open case that the browser's storage does not have yet. */
  private unstored: string[] = [];
  private stored = new Set<string>();
  private hasUnsavedWork = false;
  private caseName = '';
  /** Changes that were asked for and are not made yet, each with the files that it adds. */
  private readonly pendingChanges = new Set<{ files: string[] }>();

  constructor(
    private readonly storage: BrowserStorage<ParsedSource>,
    private readonly report: (state: SaveState) => void,
  ) {
    this.unsavedMarker = new UnsavedMarker(storage);
  }

  get isAtRisk(): boolean {
    return this.hasUnsavedWork;
  }

  get isSaving(): boolean {
    return this.running !== undefined;
  }

  /** Turns to another case, once the last has settled. */
  switchCase({ document, sources }: CaseSnapshot, isStored: boolean): void {
    this.outcome = { state: isStored ? 'saved' : 'empty' };
    this.stored = new Set(isStored ? sources.map(({ key }) => key) : []);
    this.unstored = [];
    this.hasUnsavedWork = false;
    this.caseName = document.name;
    this.publish();
  }

  /** A verdict that waits for its turn is not saved, though the case is. Files count only once they are in the case. */
  async trackPendingChange<T>(change: Promise<T>, files: string[] = []): Promise<T> {
    const entry = { files };
    this.pendingChanges.add(entry);
    this.publish();
    try {
      return await change;
    } finally {
      this.pendingChanges.delete(entry);
      this.publish();
    }
  }

  scheduleSave(snapshot: CaseSnapshot, isWork: boolean): void {
    this.pendingSnapshot = snapshot;
    this.hasUnsavedWork ||= isWork;
    this.caseName = snapshot.document.name;
    this.unstored = snapshot.sources
      .filter(({ key, options }) => !this.stored.has(key) && options.feed === undefined)
      .map(({ file }) => file.name);
    this.running ??= this.drain();
    this.publish();
  }

  /** Says that the case as it now is has been written to a file. */
  markSavedToFile(): void {
    this.hasUnsavedWork = false;
  }

  /** Says that the store already has this source's parsed form. */
  markParsedCached(source: Source): void {
    this.cached.add(source.summary);
  }

  async waitUntilIdle(): Promise<void> {
    await this.running;
  }

  private publish(): void {
    void this.updateMark();
    const isEditWaiting = [...this.pendingChanges].some(({ files }) => !files.length);
    const isBusy = this.isSaving || (isEditWaiting && this.outcome.state === 'saved');
    const isAtRisk = this.hasUnsavedWork || isEditWaiting;
    if (!isBusy) this.report({ ...this.outcome, isAtRisk });
    else this.report({ state: this.storage.isWritable ? 'saving' : 'locked', isAtRisk });
  }

  private updateMark(): Promise<void> {
    if (!this.hasUnsavedWork && !this.pendingChanges.size) return this.unsavedMarker.set();
    const files = new Set([...this.unstored, ...[...this.pendingChanges].flatMap(({ files }) => files)]);
    return this.unsavedMarker.set({ caseName: this.caseName, files: [...files] });
  }

  private async drain(): Promise<void> {
    for (let snapshot; (snapshot = this.pendingSnapshot);) {
      this.pendingSnapshot = undefined;
      // Hashing and copying a new file would hold up the first look at it.
      if (snapshot.sources.some(({ key }) => !this.stored.has(key)))
        await new Promise((resolve) => setTimeout(resolve, FIRST_RENDER_DELAY_MS));
      this.outcome = await this.save(snapshot).catch(toFailedState);
      if (this.outcome.state !== 'saved' || !this.isLatest()) continue;
      this.hasUnsavedWork = false;
      this.unstored = [];
      await this.updateMark();
    }
    this.running = undefined;
    this.publish();
  }

  private isLatest(): boolean {
    return this.pendingSnapshot === undefined;
  }

  private async save(snapshot: CaseSnapshot): Promise<SaveState> {
    // This also copies the dropped files, which a case that lives in the tab alone needs just as much.
    const { stored, texts } = await buildCaseBundle(snapshot);
    if (!this.storage.isWritable) return { state: 'locked' };
    await this.storage.save(stored, texts);
    this.stored = new Set(texts.keys());
    for (const source of snapshot.sources.filter(({ summary }) => !this.cached.has(summary))) {
      this.markParsedCached(source);
      await switchToSavedBlob(source.file.blob, () => this.storage.cases.loadText(stored.id, source.key));
      await this.storage.cases
        .saveParsed(stored.id, source.key, { stamp: computeParseCacheKey(source), value: toParsedSource(source) })
        .catch(() => undefined);
    }
    return { state: 'saved' };
  }
}

export function describeStorageFailure(error: unknown): string {
  if (isStorageFull(error)) return 'the browser’s storage is full';
  if (error instanceof InputError) return error.message;
  return `the browser’s storage failed (${error instanceof Error ? error.message : String(error)})`;
}

const toFailedState = (error: unknown): SaveState => ({ state: 'failed', cause: describeStorageFailure(error) });
