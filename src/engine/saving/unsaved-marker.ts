// A page that is killed cannot say so. It keeps a mark on disk while it has unsaved work, for the next page to find.
import { v4 as randomId } from 'uuid';
import { formatList, quoteText } from '../../model/format';
import type { BrowserStorage } from '../../storage/browser-storage';
import { acquireLock } from '../../storage/locks';

export interface UnsavedWork {
  caseName: string;
  /** Those that were being added. */
  files: string[];
}

export class UnsavedMarker {
  private readonly tabId = randomId();
  /** The lock is held while the tab lives, which tells its mark from that of a closed tab. */
  private writing: Promise<unknown> = acquireLock(`tab ${this.tabId}`).catch(() => undefined);
  private written?: string;

  constructor(private readonly storage: Pick<BrowserStorage<unknown>, 'openRecords'>) {}

  /** Removes the mark if nothing is unsaved. A storage that fails here fails the save too, and that is reported. */
  async set(unsaved?: UnsavedWork): Promise<void> {
    const marks = this.storage.openRecords<UnsavedWork>('unsaved');
    const wanted = unsaved && JSON.stringify(unsaved);
    if (marks && wanted !== this.written) {
      this.written = wanted;
      const write = () => (unsaved ? marks.put(this.tabId, unsaved) : marks.delete(this.tabId));
      this.writing = this.writing.then(write).catch(() => undefined);
    }
    await this.writing;
  }

  /** Warns once of what each closed tab left unsaved. */
  async warnAboutClosedTabs(warn: (text: string) => void): Promise<void> {
    const marks = this.storage.openRecords<UnsavedWork>('unsaved');
    if (!marks) return;
    const others = (await marks.listNames()).filter((tab) => tab !== this.tabId);
    await Promise.allSettled(
      others.map(async (tab) => {
        const release = await acquireLock(`tab ${tab}`);
        const unsaved = await marks.get(tab);
        if (unsaved) warn(describeUnsavedWork(unsaved));
        await marks.delete(tab).finally(release);
      }),
    );
  }
}

function describeUnsavedWork({ caseName, files }: UnsavedWork): string {
  const subject = caseName ? `its last change to ${quoteText(caseName)}` : 'its new case';
  const advice = files.length ? ` Add ${formatList(files.map(quoteText))} again.` : '';
  return `The page was closed before ${subject} was saved. What was last shown as saved is intact.${advice}`;
}
