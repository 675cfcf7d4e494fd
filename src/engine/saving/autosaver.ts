import { InputError } from '../../model/errors';
import type { BrowserStorage } from '../../storage/browser-storage';
import { isStorageFull } from '../../storage/case-store';
import { switchToSavedBlob } from '../sources/dropped-file';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';
import { toParsedSource, type ParsedSource } from './parsed-source';
import { buildCaseBundle, copySources, computeParseCacheKey } from './stored-case';
import { TypingPause } from './typing-pause';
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
  readonly typingPause = new TypingPause();
  private outcome: SaveState = { state: 'empty' };
  private pendingSnapshot?: CaseSnapshot;
  private running?: Promise<void>;
  private readonly cachedSummaries = new WeakSet<object>();
  /** Sources of the open case that the browser's storage does not have yet. */
  private unstoredFileNames: string[] = [];
  private storedKeys = new Set<string>();
  /** The `changed` of the stored case, as this tab last read or wrote it. */
  private storedChange?: number;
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

  /** Switches to another case. The last one must have finished saving. */
  switchCase({ document, sources }: CaseSnapshot, isStored: boolean): void {
    this.outcome = { state: isStored ? 'saved' : 'empty' };
    this.storedKeys = new Set(isStored ? sources.map(({ key }) => key) : []);
    this.storedChange = isStored ? document.changed : undefined;
    this.unstoredFileNames = [];
    this.hasUnsavedWork = false;
    this.caseName = document.name;
    this.publish();
  }

  /** Shows the case as unsaved while an edit waits in the queue. Files that are being read only set the marker. */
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

  scheduleSave(snapshot: CaseSnapshot, isEdit: boolean): void {
    this.pendingSnapshot = snapshot;
    this.hasUnsavedWork ||= isEdit;
    this.caseName = snapshot.document.name;
    this.unstoredFileNames = this.listUnstoredFileNames(snapshot);
    this.running ??= this.drain();
    this.publish();
  }

  /** Says that the case as it now is has been written to a file. */
  markSavedToFile(): void {
    this.hasUnsavedWork = false;
  }

  /** Says that the store already has this source's parsed form. */
  markParsedCached(source: Source): void {
    this.cachedSummaries.add(source.summary);
  }

  async waitUntilIdle(): Promise<void> {
    await this.running;
  }

  private publish(): void {
    void this.updateUnsavedMarker();
    const isEditWaiting = [...this.pendingChanges].some(({ files }) => !files.length);
    const isBusy = this.isSaving || (isEditWaiting && this.outcome.state === 'saved');
    const isAtRisk = this.hasUnsavedWork || isEditWaiting;
    if (!isBusy) this.report({ ...this.outcome, isAtRisk });
    else this.report({ state: this.storage.isWritable ? 'saving' : 'locked', isAtRisk });
  }

  private updateUnsavedMarker(): Promise<void> {
    if (!this.hasUnsavedWork && !this.pendingChanges.size) return this.unsavedMarker.set();
    const files = new Set([...this.unstoredFileNames, ...[...this.pendingChanges].flatMap(({ files }) => files)]);
    return this.unsavedMarker.set({ caseName: this.caseName, files: [...files] });
  }

  private async drain(): Promise<void> {
    while (this.pendingSnapshot) {
      await this.typingPause.wait();
      const snapshot = this.pendingSnapshot;
      this.pendingSnapshot = undefined;
      // Hashing and copying a new file would hold up the first look at it.
      if (snapshot.sources.some(({ key }) => !this.storedKeys.has(key)))
        await new Promise((resolve) => setTimeout(resolve, FIRST_RENDER_DELAY_MS));
      this.outcome = await this.save(snapshot).catch(toFailedState);
      if (!this.isLatest()) continue;
      if (this.outcome.state === 'saved') this.hasUnsavedWork = false;
      this.unstoredFileNames = this.listUnstoredFileNames(snapshot);
      await this.updateUnsavedMarker();
    }
    this.running = undefined;
    this.publish();
  }

  private listUnstoredFileNames({ sources }: CaseSnapshot): string[] {
    return sources
      .filter(({ key, options }) => !this.storedKeys.has(key) && options.feed === undefined)
      .map(({ file }) => file.name);
  }

  private isLatest(): boolean {
    return this.pendingSnapshot === undefined;
  }

  private async save(snapshot: CaseSnapshot): Promise<SaveState> {
    // A case that is only in the tab needs the copies too.
    if (!this.storage.isWritable) return toOutcome('locked', (await copySources(snapshot.sources)).omissions);
    const { stored, texts, sources, omissions } = await buildCaseBundle(snapshot);
    await this.storage.save(stored, texts, this.storedChange);
    this.storedChange = stored.changed;
    this.storedKeys = new Set(texts.keys());
    for (const source of sources) {
      if (this.cachedSummaries.has(source.summary)) continue;
      this.markParsedCached(source);
      await switchToSavedBlob(source.file.blob, () => this.storage.cases.loadText(stored.id, source.key));
      const stamp = computeParseCacheKey(source);
      await this.storage.cases
        .saveParsed(stored.id, source.key, stamp, () => toParsedSource(source))
        .catch(() => undefined);
    }
    return toOutcome('saved', omissions);
  }
}

const toOutcome = (state: 'saved' | 'locked', omissions: string[]): SaveState =>
  omissions.length ? { state: 'failed', cause: omissions[0] } : { state };

export function describeStorageFailure(error: unknown): string {
  if (isStorageFull(error)) return 'the browser’s storage is full';
  if (error instanceof InputError) return error.message;
  return `the browser’s storage failed (${error instanceof Error ? error.message : String(error)})`;
}

const toFailedState = (error: unknown): SaveState => ({ state: 'failed', cause: describeStorageFailure(error) });
