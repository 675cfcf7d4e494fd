// The live sources of one open case. Fronts load this on demand.
import { parseAddress } from '../../connect/address';
import { fetchDocument, listIndexes } from '../../connect/cluster';
import { connectOnce, DEFAULT_TIMING, type Delivery } from '../../connect/transport';
import { InDoubt } from '../../import/doubt';
import { InputError } from '../../model/errors';
import { isRemote, type Access, type ClusterDocument, type Feed, type FeedPlan, type Health } from '../../model/feed';
import type { SavedAnswer, SourceOptions } from '../../model/source';
import { breather } from '../../model/task';
import { capitalised } from '../../model/words';
import type { Case } from '../case';
import { freeName, questionOf, type Question, type Source } from '../sources';
import { readLastAlert, type JustIn } from './just-in';
import { addDeliveries, createPartReader, listParts, type FeedWithParts } from './parts';
import { applyRetention } from './retention';
import { FeedRunner } from './runner';

export { listServedFiles } from '../../connect/files';

export interface FeedHealth extends Health {
  /** Its lines can be read once the analyst has answered. */
  question?: Question;
  /** The last alert that it sent, ahead of the analysis. */
  justIn?: JustIn;
}

/** Why a source's waiting deliveries cannot be read, and how many were waiting then. */
interface ReadFailure extends Pick<FeedHealth, 'detail' | 'question'> {
  deliveries: number;
}

export const listClusterIndexes = (address: string, access: Access): Promise<string[]> =>
  listIndexes(address, connectOnce(access));

export class LiveSources {
  /** The analyst's remembered answers for files with a known header. */
  answers: readonly SavedAnswer[] = [];
  private readonly runners = new Map<string, FeedRunner>();
  /** Kept through a pause, and gone with the tab. A source with none has not been started here, and is never contacted. */
  private readonly accesses = new Map<string, Access>();
  private readonly latestAlerts = new Map<string, JustIn>();
  private readonly failures = new Map<string, ReadFailure>();

  constructor(
    readonly open: Case,
    private readonly onChange: () => void,
    private readonly timing = DEFAULT_TIMING,
  ) {}

  get health(): Record<string, FeedHealth> {
    return Object.fromEntries([...this.runners].map(([name, runner]) => [name, this.describe(name, runner)]));
  }

  get hasNews(): boolean {
    return [...this.runners].some(([name, { waiting }]) => waiting.length > (this.failures.get(name)?.deliveries ?? 0));
  }

  async add(plan: FeedPlan, access: Access): Promise<string> {
    const { document, sources } = this.open.picture;
    if (isRemote(plan)) parseAddress(plan.address);
    const taken = new Set([...document.feeds.map((feed) => feed.name), ...sources.map(({ file }) => file.name)]);
    const name = freeName(plan.name, taken);
    const feed: Feed = { ...plan, name, parts: 0, kept: [], gaps: [], expired: { count: 0, until: 0 } };
    await this.open.change({ name: document.name || name, feeds: [...document.feeds, feed] });
    this.resume(name, access);
    return name;
  }

  resume(name: string, access = this.accesses.get(name) ?? {}): void {
    const feed = this.findFeed(name);
    this.pause(name);
    this.accesses.set(name, access);
    const runner = new FeedRunner(feed, access, this.timing, this.onChange);
    runner.health.heardAt ??= this.runners.get(name)?.health.heardAt;
    this.runners.set(name, runner);
  }

  pause(name: string): void {
    this.runners.get(name)?.stop();
    this.failures.delete(name);
    this.onChange();
  }

  close(): void {
    for (const name of this.runners.keys()) this.pause(name);
  }

  async remove(name: string): Promise<void> {
    this.pause(name);
    for (const byName of [this.runners, this.accesses, this.latestAlerts]) byName.delete(name);
    const { document, sources } = this.open.picture;
    await this.open.change(
      { feeds: document.feeds.filter((feed) => feed.name !== name) },
      sources.filter(({ options }) => options.feed !== name),
    );
  }

  /** Reads all that a source has sent again, with other options. Throws if it cannot be read that way. */
  async configure(name: string, options: SourceOptions): Promise<void> {
    const feed = { ...this.findFeed(name), options };
    const before = listParts(this.open.picture.sources, name);
    const read = createPartReader(feed, [], breather(), before);
    const parts: Source[] = [];
    for (const { file } of before) parts.push(await read(file.name, new Blob([await file.blob.arrayBuffer()])));
    const waiting = this.runners.get(name)?.waiting ?? [];
    const taken = [...waiting];
    await this.commit([await addDeliveries({ feed, parts }, taken, read)]);
    waiting.splice(0, taken.length);
    this.failures.delete(name);
    this.onChange();
  }

  /** Brings the case up to date with all that has arrived. The cursors change with the alerts, or neither does. */
  async takeNews(): Promise<void> {
    const news: (FeedWithParts & { waiting: Delivery[]; deliveries: number })[] = [];
    for (const [name, { waiting }] of this.runners) {
      const feed = this.findFeed(name);
      const taken = [...waiting];
      if (!taken.length) continue;
      try {
        const { picture } = this.open;
        const parts = listParts(picture.sources, name);
        const read = createPartReader(feed, this.answers, breather(), parts);
        const grown = await addDeliveries({ feed, parts }, taken, read);
        news.push({ ...(await applyRetention(picture, grown, read)), waiting, deliveries: taken.length });
        this.failures.delete(name);
      } catch (error) {
        this.noteFailure(feed, error, taken.length);
      }
    }
    try {
      if (news.length) await this.commit(news);
      for (const { waiting, deliveries } of news) waiting.splice(0, deliveries);
    } catch (error) {
      for (const { feed, deliveries } of news) this.noteFailure(feed, error, deliveries);
    }
    this.onChange();
  }

  /** One of the documents behind a line that a cluster folded. */
  async fetchDocument(name: string, line: string, place: number): Promise<ClusterDocument> {
    const access = this.accesses.get(name);
    if (!access) throw new InputError(`resume ${name} under Sources to see its documents`);
    return fetchDocument(this.findFeed(name), connectOnce(access, this.timing), line, place);
  }

  private describe(name: string, { health, waiting }: FeedRunner): FeedHealth {
    const found = readLastAlert(waiting, listParts(this.open.picture.sources, name).at(-1));
    if (found) this.latestAlerts.set(name, found);
    const own = { ...health, justIn: this.latestAlerts.get(name) };
    const failure = this.failures.get(name);
    if (failure) return { ...own, state: 'failed', detail: failure.detail, question: failure.question };
    return health.state === 'complete' && waiting.length ? { ...own, state: 'connecting' } : own;
  }

  private noteFailure({ name, options }: Feed, error: unknown, deliveries: number): void {
    this.failures.set(name, {
      deliveries,
      detail: `What it sends cannot be taken in. ${capitalised((error as Error).message)}.`,
      question: error instanceof InDoubt ? questionOf(name, options, error) : undefined,
    });
  }

  private async commit(news: FeedWithParts[]): Promise<void> {
    const { document, sources } = this.open.picture;
    const changed = new Map<string | undefined, Feed>(news.map(({ feed }) => [feed.name, feed]));
    const feeds = document.feeds.map((feed) => changed.get(feed.name) ?? feed);
    const all = [...sources.filter(({ options }) => !changed.has(options.feed)), ...news.flatMap(({ parts }) => parts)];
    await this.open.change({ feeds, changed: Date.now() }, all, breather());
  }

  private findFeed(name: string): Feed {
    const feed = this.open.picture.document.feeds.find((other) => other.name === name);
    if (!feed) throw new InputError(`${name} is no longer in the case`);
    return feed;
  }
}
