// Gives the open case its site's memory from the browser's storage, and counts the case into it after each save.
import { InputError } from '../../model/errors';
import { describeStorageFailure } from '../saving/autosaver';
import type { Case, CaseContents } from '../case';
import type { CaseSnapshot } from '../case-snapshot';
import type { Source } from '../sources';
import { findMemoryId, findMemorySource, listNamedSites } from './memory-source';
import type { MemoryLibrary, MemoryStorage } from './library';

/** A stored memory by its id, a new one, or none. */
export type MemoryChoice = { id: string } | 'new' | 'none';

/** Learning waits this long after a save, or ten times as long as the case has ever taken, so that verdicts do not wait for it. */
const MIN_LEARNING_DELAY = 500;
const DELAY_PER_LEARNING_TIME = 10;

const countAlerts = (sources: readonly Source[]): number =>
  sources.reduce((sum, { alerts }) => sum + (alerts?.count ?? 0), 0);

/** A live source changes the case every second, so its site is looked up again only when its alerts have doubled. */
function hasSignificantNewAlerts(sources: readonly Source[], before: readonly Source[]): boolean {
  const hasNewFile = sources.some((source) => source.options.feed === undefined && !before.includes(source));
  return hasNewFile || Math.clz32(countAlerts(sources)) !== Math.clz32(countAlerts(before));
}

const replaceMemorySource = (sources: readonly Source[], source?: Source): Source[] => [
  ...sources.filter(({ memory }) => !memory),
  ...(source ? [source] : []),
];

export class SiteMemories {
  private pendingSnapshot?: CaseSnapshot;
  private timer?: ReturnType<typeof setTimeout>;
  private learning = Promise.resolve();
  private slowest = { caseId: '', ms: 0 };
  private lastFailure?: string;

  /** `storage` gives nothing while nothing may be stored. */
  constructor(
    private readonly storage: () => MemoryStorage | undefined,
    private readonly warn: (text: string) => void,
  ) {}

  scheduleLearning(snapshot: CaseSnapshot): void {
    this.pendingSnapshot = snapshot;
    // A run of verdicts is learned once, when it pauses. A live source never pauses.
    if (this.timer && snapshot.document.feeds.length) return;
    clearTimeout(this.timer);
    const delay = this.computeDelay(snapshot);
    this.timer = setTimeout(() => void this.learning.then(() => this.flushIfDue(delay)), delay);
  }

  /** Learns what is waiting at once. */
  flushLearning(): Promise<void> {
    const snapshot = this.pendingSnapshot;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.pendingSnapshot = undefined;
    if (snapshot) this.learning = this.learning.then(() => this.learn(snapshot));
    return this.learning;
  }

  /** Completes a change of the case's files with their site's memory. If that fails, the case goes on without one. */
  async attachMemory(next: CaseContents, before: CaseContents): Promise<CaseContents> {
    const { document, sources } = next;
    const used = findMemorySource(sources);
    if (used?.key !== findMemorySource(before.sources)?.key)
      return {
        document: { ...document, memoryChoice: used ? 'chosen' : 'none' },
        sources: replaceMemorySource(sources, used),
      };
    if (!countAlerts(sources) || document.memoryChoice === 'none') return next;
    try {
      return { document, sources: await this.chooseSources(next, before, used) };
    } catch (error) {
      this.warn(`The case goes without the site’s memory, because ${describeStorageFailure(error)}.`);
      return next;
    }
  }

  async choose(open: Case, choice: MemoryChoice): Promise<void> {
    const { document, sources } = open.snapshot;
    if (choice === 'none') return open.change({ memoryChoice: 'none' }, replaceMemorySource(sources));
    const library = await this.flushAndOpenLibrary();
    const source = choice === 'new' ? await library?.createEmpty() : await library?.toSource(choice.id, document.id);
    if (!source) throw new InputError('That memory is not in this browser.');
    await open.change({}, replaceMemorySource(sources, source));
  }

  /** For a case that the analyst has said is the same site's next. */
  async carryOver(from: CaseSnapshot, open: Case): Promise<void> {
    if (from.document.memoryChoice === 'none') return this.choose(open, 'none');
    const library = await this.flushAndOpenLibrary();
    const id = await library?.findTargetMemoryId(from);
    const source = id === undefined ? undefined : await library?.toSource(id, open.snapshot.document.id);
    if (source) await open.change({}, replaceMemorySource(open.snapshot.sources, source));
  }

  /** Memories may be stored, and none is yet. */
  async isEmpty(): Promise<boolean> {
    await this.flushLearning();
    return (await this.storage()?.list())?.length === 0;
  }

  /** With everything that has been saved counted in. Nothing while nothing may be stored. */
  async flushAndOpenLibrary(): Promise<MemoryLibrary | undefined> {
    await this.flushLearning();
    return this.openLibrary();
  }

  private async chooseSources(
    { document, sources }: CaseContents,
    before: CaseContents,
    used?: Source,
  ): Promise<readonly Source[]> {
    const isChosen = document.memoryChoice === 'chosen';
    const isFirstAlerts = !countAlerts(before.sources);
    const isSameSite = listNamedSites(sources).join() === listNamedSites(before.sources).join();
    if (used && !isFirstAlerts && (isChosen || isSameSite)) return sources;
    if (isSameSite && !hasSignificantNewAlerts(sources, before.sources)) return sources;
    // Most of the library's code is not fetched for a browser that has no memory yet.
    const library = (await this.storage()?.list())?.length ? await this.openLibrary() : undefined;
    // A chosen memory may have learned more while the case waited for its first alerts.
    const id =
      used && isChosen ? findMemoryId(used) : await library?.findSiteMemoryId(document.id, sources, document.journal);
    const source = id === undefined ? undefined : await library?.toSource(id, document.id);
    return source || (used && !isChosen) ? replaceMemorySource(sources, source) : sources;
  }

  private async openLibrary(): Promise<MemoryLibrary | undefined> {
    const storage = this.storage();
    return storage && new (await import('./library')).MemoryLibrary(storage);
  }

  private async learn(snapshot: CaseSnapshot): Promise<void> {
    const start = performance.now();
    try {
      await (await this.openLibrary())?.learn(snapshot);
      this.lastFailure = undefined;
    } catch (error) {
      const cause = describeStorageFailure(error);
      if (cause !== this.lastFailure) this.warn(`The site’s memory has not learned this case, because ${cause}.`);
      this.lastFailure = cause;
    }
    const ms = Math.max(this.getSlowestLearning(snapshot), performance.now() - start);
    this.slowest = { caseId: snapshot.document.id, ms };
  }

  /** A delay that was set while the case was still being learned for the first time may have been too short. */
  private flushIfDue(waited: number): void {
    const snapshot = this.pendingSnapshot;
    if (!snapshot || this.computeDelay(snapshot) <= waited) return void this.flushLearning();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.scheduleLearning(snapshot);
  }

  private computeDelay(snapshot: CaseSnapshot): number {
    return Math.max(MIN_LEARNING_DELAY, DELAY_PER_LEARNING_TIME * this.getSlowestLearning(snapshot));
  }

  /** Not the latest time, since learning a case that has not changed takes none. */
  private getSlowestLearning({ document }: CaseSnapshot): number {
    return this.slowest.caseId === document.id ? this.slowest.ms : 0;
  }
}
