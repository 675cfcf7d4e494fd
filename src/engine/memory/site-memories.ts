// The open case's side of the browser's memories: it starts with its site's, and is counted into it once it is saved.
import { InputError } from '../../model/errors';
import { describeFailure } from '../autosaver';
import type { Case, CaseInputs } from '../case';
import type { Picture } from '../picture';
import type { Source } from '../sources';
import { findMemoryId, findMemorySource, listNamedSites } from './identity';
import type { MemoryLibrary, MemoryStorage } from './library';

/** A stored memory by its id, a new one, or none. */
export type MemoryChoice = { id: string } | 'new' | 'none';

/** Learning waits this long after a save, or ten times as long as it last took, so that verdicts do not wait for it. */
const LEAST_DELAY = 500;
const IDLE_RATIO = 10;

const countAlerts = (sources: readonly Source[]): number =>
  sources.reduce((sum, { alerts }) => sum + (alerts?.count ?? 0), 0);

/** A live source changes the case every second, and is looked at anew only each time that its alerts have doubled. */
function tellsMore(sources: readonly Source[], before: readonly Source[]): boolean {
  const hasNewFile = sources.some((source) => source.options.feed === undefined && !before.includes(source));
  return hasNewFile || Math.clz32(countAlerts(sources)) !== Math.clz32(countAlerts(before));
}

const withMemory = (sources: readonly Source[], source?: Source): Source[] => [
  ...sources.filter(({ memory }) => !memory),
  ...(source ? [source] : []),
];

export class SiteMemories {
  private waiting?: Picture;
  private timer?: ReturnType<typeof setTimeout>;
  private running = Promise.resolve();
  private delay = LEAST_DELAY;
  private lastFailure?: string;

  /** `storage` gives nothing while nothing may be stored. */
  constructor(
    private readonly storage: () => MemoryStorage | undefined,
    private readonly warn: (text: string) => void,
  ) {}

  learnSoon(picture: Picture): void {
    this.waiting = picture;
    // A run of verdicts is learned once, when it pauses. A live source never pauses.
    if (this.timer && picture.document.feeds.length) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.settle(), this.delay);
  }

  /** Learns what is waiting at once. */
  settle(): Promise<void> {
    const picture = this.waiting;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.waiting = undefined;
    if (picture) this.running = this.running.then(() => this.learn(picture));
    return this.running;
  }

  /** Gives a case whose files change the memory that they call for. It never fails: the case can do without. */
  async complete(next: CaseInputs, before: CaseInputs): Promise<CaseInputs> {
    const { document, sources } = next;
    const used = findMemorySource(sources);
    if (used?.key !== findMemorySource(before.sources)?.key)
      return { document: { ...document, memoryChoice: used ? 'chosen' : 'none' }, sources: withMemory(sources, used) };
    if (!countAlerts(sources) || document.memoryChoice === 'none') return next;
    try {
      return { document, sources: await this.findSources(next, before, used) };
    } catch (error) {
      this.warn(`The case goes without the site’s memory, because ${describeFailure(error)}.`);
      return next;
    }
  }

  async choose(open: Case, choice: MemoryChoice): Promise<void> {
    const { document, sources } = open.picture;
    if (choice === 'none') return open.change({ memoryChoice: 'none' }, withMemory(sources));
    const library = await this.openSettled();
    const source = choice === 'new' ? await library?.createEmpty() : await library?.toSource(choice.id, document.id);
    if (!source) throw new InputError('That memory is not in this browser.');
    await open.change({}, withMemory(sources, source));
  }

  /** For a case that the analyst has said is the same site's next. */
  async carryOver(from: Picture, open: Case): Promise<void> {
    if (from.document.memoryChoice === 'none') return this.choose(open, 'none');
    const library = await this.openSettled();
    const id = await library?.findTarget(from);
    const source = id === undefined ? undefined : await library?.toSource(id, open.picture.document.id);
    if (source) await open.change({}, withMemory(open.picture.sources, source));
  }

  /** Memories may be stored, and none is yet. */
  async isEmpty(): Promise<boolean> {
    await this.settle();
    return (await this.storage()?.list())?.length === 0;
  }

  /** With everything that has been saved counted in. Nothing while nothing may be stored. */
  async openSettled(): Promise<MemoryLibrary | undefined> {
    await this.settle();
    return this.open();
  }

  private async findSources(
    { document, sources }: CaseInputs,
    before: CaseInputs,
    used?: Source,
  ): Promise<readonly Source[]> {
    const isChosen = document.memoryChoice === 'chosen';
    const isFirst = !countAlerts(before.sources);
    const isSameSite = listNamedSites(sources).join() === listNamedSites(before.sources).join();
    if (used && !isFirst && (isChosen || isSameSite)) return sources;
    if (isSameSite && !tellsMore(sources, before.sources)) return sources;
    // Most of the library's code is not fetched for a browser that has no memory yet.
    const library = (await this.storage()?.list())?.length ? await this.open() : undefined;
    // A chosen memory may have learned more while the case waited for its first alerts.
    const id = used && isChosen ? findMemoryId(used) : await library?.recognise(document.id, sources, document.journal);
    const source = id === undefined ? undefined : await library?.toSource(id, document.id);
    return source || (used && !isChosen) ? withMemory(sources, source) : sources;
  }

  private async open(): Promise<MemoryLibrary | undefined> {
    const storage = this.storage();
    return storage && new (await import('./library')).MemoryLibrary(storage);
  }

  private async learn(picture: Picture): Promise<void> {
    const start = performance.now();
    try {
      await (await this.open())?.learn(picture);
      this.lastFailure = undefined;
    } catch (error) {
      const cause = describeFailure(error);
      if (cause !== this.lastFailure) this.warn(`The site’s memory has not learned this case, because ${cause}.`);
      this.lastFailure = cause;
    }
    this.delay = Math.max(LEAST_DELAY, IDLE_RATIO * (performance.now() - start));
  }
}
