import { v4 as randomId } from 'uuid';
import type { CaseDocument } from '../model/case';
import { InputError } from '../model/errors';
import type { SavedAnswer } from '../model/source';
import type { Checkpoint } from '../model/task';
import { entriesOf } from '../model/triage';
import { isCaseFile } from '../storage/case-marker';
import { Shelf } from '../storage/shelf';
import { Case, newDocument, type Added } from './case';
import { Keeper, type SaveState } from './keeper';
import type { Source, Upload } from './sources';
import { bundleOf, documentOf, restoreCaseFile, restoreSource, stampOf, type ParsedSource } from './stored';
import type { Tools } from './tools';

/** After a reload, the page that went away may hold its case for a moment longer. */
const LOCK_PATIENCE = 1500;

class OpenElsewhere extends InputError {
  override name = 'OpenElsewhere';
}

/** The analyst's desk in a browser: one open case, saved as it changes, and the shelf with the others. */
export class Desk {
  readonly shelf = new Shelf<ParsedSource>();
  private readonly keeper: Keeper;
  private release = (): void => undefined;
  private opened?: Case;
  /** Runs before another case takes the open one's place. */
  beforeLeaving = (): Promise<void> => Promise.resolve();

  constructor(
    private readonly tools: Tools,
    private readonly report: (state: SaveState) => void,
  ) {
    this.keeper = new Keeper(this.shelf, report);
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
    this.keeper.keep(open.picture);
    // Once the case is saved, the engine has nothing else to do.
    void this.keeper.settled().then(() => open.picture.prepareForTriage());
  }

  /** Opens a case file if there is one among the files, and adds the others to the open case. */
  async add(uploads: readonly Upload[], answers: readonly SavedAnswer[], checkpoint: Checkpoint): Promise<Added> {
    const failures: Added['failures'] = [];
    const others: Upload[] = [];
    for (const upload of uploads) {
      if (!(await isCaseFile(upload.blob).catch(() => false))) others.push(upload);
      else {
        await this.openFile(upload.blob, checkpoint).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          failures.push({ name: upload.name, message: error.message });
        });
      }
    }
    const open = await this.current();
    const before = open.picture;
    const added = await open.add(others, answers, checkpoint);
    if (open.picture !== before) await this.keep();
    return { ...added, failures: [...failures, ...added.failures] };
  }

  /** A new case, empty or with the open one's inventories, matrices, detectors, rules and corrections. */
  async start(carryOver = false): Promise<Case> {
    const from = carryOver ? this.opened?.picture : undefined;
    const journal = entriesOf(from?.entries ?? [], 'rule', 'cell', 'correct', 'device');
    // Copied, so that deleting the old case cannot take them along.
    const sources = await Promise.all(
      (from?.sources ?? []).filter(({ alerts, telemetry }) => !alerts && !telemetry).map(copyOf),
    );
    const open = await this.switchTo(
      { ...newDocument(), ...(from && { settings: from.document.settings, journal }) },
      sources,
    );
    if (from) await this.keep();
    return open;
  }

  async open(id: string, asCopy: boolean, checkpoint: Checkpoint): Promise<void> {
    if (id === this.opened?.picture.document.id && !asCopy) return;
    const release = asCopy ? undefined : await lock(id);
    try {
      const stored = await this.shelf.load(id);
      const sources: Source[] = [];
      for (const entry of stored.sources) {
        await checkpoint({ doing: `Opening ${entry.name}` });
        const parsed = await this.shelf.parsedOf(id, entry.key, stampOf(entry));
        const source = await restoreSource(entry, await this.shelf.textOf(id, entry.key), parsed, checkpoint);
        if (parsed && !asCopy) this.keeper.knows(source);
        sources.push(source);
      }
      const document = { ...documentOf(stored), ...(asCopy && { id: randomId(), name: `${stored.name} (copy)` }) };
      await this.switchTo(document, sources, checkpoint, release);
    } catch (error) {
      release?.();
      throw error;
    }
    if (asCopy) await this.keep();
    else this.report({ state: 'saved' });
  }

  /** Always as a case of its own: an older file must never overwrite newer work. */
  private async openFile(file: Blob, checkpoint: Checkpoint): Promise<void> {
    const { document, sources } = await restoreCaseFile(file, checkpoint);
    await this.switchTo({ ...document, id: randomId() }, sources, checkpoint);
    await this.keep(false);
  }

  async writeFile(checkpoint: Checkpoint): Promise<Blob> {
    const open = await this.current();
    const filed = Date.now();
    const { stored, texts } = await bundleOf(open.picture);
    const file = await (
      await import('../storage/case-file')
    ).writeCaseFile({ stored: { ...stored, filed }, texts }, checkpoint);
    await open.change({ filed });
    await this.keep(false);
    return file;
  }

  async delete(id: string): Promise<void> {
    if (id === this.opened?.picture.document.id) await this.start();
    const release = await lock(id);
    await this.shelf.delete(id).finally(release);
  }

  private async switchTo(
    document: CaseDocument,
    sources: Source[],
    checkpoint?: Checkpoint,
    held?: () => void,
  ): Promise<Case> {
    const open = await Case.open(this.tools, document, sources, checkpoint);
    await this.beforeLeaving();
    await this.keeper.settled();
    this.release();
    this.release = held ?? (await lock(document.id));
    this.report({ state: 'empty' });
    return (this.opened = open);
  }
}

async function copyOf(source: Source): Promise<Source> {
  const blob = new Blob([await source.file.blob.arrayBuffer()]);
  return { ...source, summary: { ...source.summary }, file: { ...source.file, blob } };
}

/** Takes a case for this tab alone, since two that saved over each other would lose work. */
function lock(id: string): Promise<() => void> {
  // Locks exist only on HTTPS and on this machine.
  if (!('locks' in navigator)) return Promise.resolve(() => undefined);
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(`greychain case ${id}`, { signal: AbortSignal.timeout(LOCK_PATIENCE) }, () => new Promise<void>(resolve))
      .catch(() => reject(new OpenElsewhere('it is open in another tab')));
  });
}
