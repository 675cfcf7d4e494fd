import { isUnreadable } from '../model/blobs';
import type { Shelf } from '../storage/shelf';
import type { Picture } from './picture';
import type { Source } from './sources';
import { bundleOf, parsedOf, stampOf, type ParsedSource } from './stored';

export type SaveState =
  { state: 'empty' | 'saved' } | { state: 'saving'; id: string } | { state: 'failed'; cause: string };

/** Long enough for the page to draw its first chain, also on two slow cores. */
const FIRST_LOOK = 800;

/** Saves a case as it changes, one write at a time. It reports `saved` only once the latest state is on disk. */
export class Keeper {
  private wanted?: Picture;
  private running?: Promise<void>;
  private readonly cached = new WeakSet<object>();

  constructor(
    private readonly shelf: Shelf<ParsedSource>,
    private readonly report: (state: SaveState) => void,
  ) {}

  keep(picture: Picture): void {
    this.wanted = picture;
    this.report({ state: 'saving', id: picture.document.id });
    this.running ??= this.drain().finally(() => (this.running = undefined));
  }

  /** Says that the shelf already has this source's parsed form. */
  knows(source: Source): void {
    this.cached.add(source.summary);
  }

  async settled(): Promise<void> {
    await this.running;
  }

  private async drain(): Promise<void> {
    for (let picture; (picture = this.wanted);) {
      this.wanted = undefined;
      // Hashing and copying a new file would hold up the first look at it.
      if (picture.sources.some(({ summary }) => !this.cached.has(summary)))
        await new Promise((resolve) => setTimeout(resolve, FIRST_LOOK));
      const outcome = await this.save(picture).then((): SaveState => ({ state: 'saved' }), failureOf);
      if (this.isLatest()) this.report(outcome);
    }
  }

  private isLatest(): boolean {
    return this.wanted === undefined;
  }

  private async save(picture: Picture): Promise<void> {
    const { stored, texts } = await bundleOf(picture);
    await this.shelf.save(stored, texts);
    for (const source of picture.sources.filter(({ summary }) => !this.cached.has(summary))) {
      this.knows(source);
      // From here on its rows come from our own copy, so the dropped file may be moved or overwritten.
      source.file.blob = await this.shelf.textOf(stored.id, source.key);
      await this.shelf
        .keepParsed(stored.id, source.key, { stamp: stampOf(source), value: parsedOf(source) })
        .catch(() => undefined);
    }
  }
}

function failureOf(error: unknown): SaveState {
  if (error instanceof DOMException && error.name === 'QuotaExceededError')
    return { state: 'failed', cause: 'the browser’s storage is full' };
  if (isUnreadable(error)) return { state: 'failed', cause: 'a file changed or moved before it could be copied' };
  return {
    state: 'failed',
    cause: `the browser’s storage failed (${error instanceof Error ? error.message : String(error)})`,
  };
}
