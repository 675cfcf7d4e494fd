import { InputError } from '../model/errors';
import type { BrowserStorage } from '../storage/browser-storage';
import { isStorageFull } from '../storage/case-store';
import { preferSaved } from './dropped-file';
import type { Picture } from './picture';
import type { Source } from './sources';
import { bundleOf, parsedOf, stampOf, type ParsedSource } from './stored';
import { UnsavedMark } from './unsaved-mark';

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
const FIRST_LOOK = 800;

/** Saves a case as it changes, one write at a time. It reports `saved` only once the latest state is on disk. */
export class Autosaver {
  readonly mark: UnsavedMark;
  private outcome: SaveState = { state: 'empty' };
  private wanted?: Picture;
  private running?: Promise<void>;
  private readonly cached = new WeakSet<object>();
  /** Sources of the open case that the browser's storage does not have yet. */
  private unstored: string[] = [];
  private stored = new Set<string>();
  private hasUnsavedWork = false;
  private caseName = '';
  /** Changes that were asked for and are not made yet, each with the files that it adds. */
  private readonly expected = new Set<{ files: string[] }>();

  constructor(
    private readonly storage: BrowserStorage<ParsedSource>,
    private readonly report: (state: SaveState) => void,
  ) {
    this.mark = new UnsavedMark(storage);
  }

  get isAtRisk(): boolean {
    return this.hasUnsavedWork;
  }

  get isSaving(): boolean {
    return this.running !== undefined;
  }

  /** Turns to another case, once the last has settled. */
  begin({ document, sources }: Picture, isStored: boolean): void {
    this.outcome = { state: isStored ? 'saved' : 'empty' };
    this.stored = new Set(isStored ? sources.map(({ key }) => key) : []);
    this.unstored = [];
    this.hasUnsavedWork = false;
    this.caseName = document.name;
    this.publish();
  }

  /** A verdict that waits for its turn is not saved, though the case is. Files count only once they are in the case. */
  async expect<T>(change: Promise<T>, files: string[] = []): Promise<T> {
    const entry = { files };
    this.expected.add(entry);
    this.publish();
    try {
      return await change;
    } finally {
      this.expected.delete(entry);
      this.publish();
    }
  }

  keep(picture: Picture, isWork: boolean): void {
    this.wanted = picture;
    this.hasUnsavedWork ||= isWork;
    this.caseName = picture.document.name;
    this.unstored = picture.sources
      .filter(({ key, options }) => !this.stored.has(key) && options.feed === undefined)
      .map(({ file }) => file.name);
    this.running ??= this.drain();
    this.publish();
  }

  /** Says that the case as it now is has been written to a file. */
  noteFiled(): void {
    this.hasUnsavedWork = false;
  }

  /** Says that the store already has this source's parsed form. */
  knows(source: Source): void {
    this.cached.add(source.summary);
  }

  async settled(): Promise<void> {
    await this.running;
  }

  private publish(): void {
    void this.updateMark();
    const isEditWaiting = [...this.expected].some(({ files }) => !files.length);
    const isBusy = this.isSaving || (isEditWaiting && this.outcome.state === 'saved');
    const isAtRisk = this.hasUnsavedWork || isEditWaiting;
    if (!isBusy) this.report({ ...this.outcome, isAtRisk });
    else this.report({ state: this.storage.isWritable ? 'saving' : 'locked', isAtRisk });
  }

  private updateMark(): Promise<void> {
    if (!this.hasUnsavedWork && !this.expected.size) return this.mark.set();
    const files = new Set([...this.unstored, ...[...this.expected].flatMap(({ files }) => files)]);
    return this.mark.set({ caseName: this.caseName, files: [...files] });
  }

  private async drain(): Promise<void> {
    for (let picture; (picture = this.wanted);) {
      this.wanted = undefined;
      // Hashing and copying a new file would hold up the first look at it.
      if (picture.sources.some(({ key }) => !this.stored.has(key)))
        await new Promise((resolve) => setTimeout(resolve, FIRST_LOOK));
      this.outcome = await this.save(picture).catch(failureOf);
      if (this.outcome.state !== 'saved' || !this.isLatest()) continue;
      this.hasUnsavedWork = false;
      this.unstored = [];
      await this.updateMark();
    }
    this.running = undefined;
    this.publish();
  }

  private isLatest(): boolean {
    return this.wanted === undefined;
  }

  private async save(picture: Picture): Promise<SaveState> {
    // This also copies the dropped files, which a case that lives in the tab alone needs just as much.
    const { stored, texts } = await bundleOf(picture);
    if (!this.storage.isWritable) return { state: 'locked' };
    await this.storage.save(stored, texts);
    this.stored = new Set(texts.keys());
    for (const source of picture.sources.filter(({ summary }) => !this.cached.has(summary))) {
      this.knows(source);
      await preferSaved(source.file.blob, () => this.storage.cases.textOf(stored.id, source.key));
      await this.storage.cases
        .keepParsed(stored.id, source.key, { stamp: stampOf(source), value: parsedOf(source) })
        .catch(() => undefined);
    }
    return { state: 'saved' };
  }
}

export function describeFailure(error: unknown): string {
  if (isStorageFull(error)) return 'the browser’s storage is full';
  if (error instanceof InputError) return error.message;
  return `the browser’s storage failed (${error instanceof Error ? error.message : String(error)})`;
}

const failureOf = (error: unknown): SaveState => ({ state: 'failed', cause: describeFailure(error) });
