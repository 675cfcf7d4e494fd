// The live sources of one open case. Fronts load this on demand.
import { documentOf, indexesAt } from '../../connect/cluster';
import type { BurstRow } from '../../connect/cluster/fold';
import { PRESETS } from '../../connect/cluster/presets';
import type { Delivery, Link } from '../../connect/delivery';
import { checkedAddress } from '../../connect/http';
import { InDoubt } from '../../import/doubt';
import { InputError } from '../../model/errors';
import type { Access, Feed, FeedPlan, Health } from '../../model/feed';
import type { SavedAnswer, SourceOptions } from '../../model/source';
import { breather } from '../../model/task';
import { capitalised } from '../../model/words';
import type { Case } from '../case';
import { freeName, questionOf, type Question, type Source } from '../sources';
import { lastAlertIn, type JustIn } from './just-in';
import { partsOf, readerFor, withDeliveries, type Fed } from './parts';
import { retained } from './retention';
import { Runner } from './runner';

export { servedFiles } from '../../connect/files';

export interface FeedHealth extends Health {
  /** Its lines can be read once the analyst has answered. */
  question?: Question;
  /** The last alert that it sent, ahead of the analysis. */
  justIn?: JustIn;
}

const linkOf = (access: Access): Link => ({ ...access, signal: new AbortController().signal, tell: () => undefined });
export const indexesOf = (address: string, access: Access): Promise<string[]> => indexesAt(address, linkOf(access));

export class Live {
  /** The analyst's remembered answers for files with a known header. */
  answers: readonly SavedAnswer[] = [];
  private readonly runners = new Map<string, Runner>();
  /** Kept through a pause, and gone with the tab. A source with none has not been started here, and is never contacted. */
  private readonly accesses = new Map<string, Access>();
  private readonly latest = new Map<string, JustIn>();
  /** Why a source's waiting lines cannot be read, and how many were waiting then. */
  private readonly hitches = new Map<string, Pick<FeedHealth, 'detail' | 'question'> & { waiting: number }>();

  constructor(
    readonly open: Case,
    private readonly onChange: () => void,
  ) {}

  get health(): Record<string, FeedHealth> {
    return Object.fromEntries(
      [...this.runners].map(([name, { health, waiting }]) => {
        const { waiting: _, ...hitch } = this.hitches.get(name) ?? { waiting: 0 };
        const state = this.hitches.has(name)
          ? 'failed'
          : health.state === 'complete' && waiting.length
            ? 'connecting'
            : health.state;
        return [name, { ...health, state, justIn: this.justIn(name, waiting), ...hitch }];
      }),
    );
  }

  get hasNews(): boolean {
    return [...this.runners].some(([name, { waiting }]) => waiting.length > (this.hitches.get(name)?.waiting ?? 0));
  }

  async add(plan: FeedPlan, access: Access): Promise<string> {
    const { document, sources } = this.open.picture;
    if (['url', 'events', 'cluster'].includes(plan.kind)) checkedAddress(plan.address);
    const name = freeName(
      plan.name,
      new Set([...document.feeds.map((feed) => feed.name), ...sources.map(({ file }) => file.name)]),
    );
    const options = { severityScale: plan.query && PRESETS[plan.query.preset].scale, ...plan.options };
    const feed: Feed = { ...plan, name, options, parts: 0, gaps: [], expired: { count: 0, until: 0 } };
    await this.open.change({ name: document.name || name, feeds: [...document.feeds, feed] });
    this.resume(name, access);
    return name;
  }

  resume(name: string, access = this.accesses.get(name) ?? {}): void {
    const feed = this.feedCalled(name);
    this.pause(name);
    this.accesses.set(name, access);
    this.runners.set(name, new Runner(feed, access, this.onChange));
    this.onChange();
  }

  pause(name: string): void {
    this.runners.get(name)?.stop();
    this.runners.delete(name);
    this.hitches.delete(name);
    this.onChange();
  }

  close(): void {
    for (const name of this.runners.keys()) this.pause(name);
  }

  async remove(name: string): Promise<void> {
    this.pause(name);
    this.accesses.delete(name);
    const { document, sources } = this.open.picture;
    await this.open.change(
      { feeds: document.feeds.filter((feed) => feed.name !== name) },
      sources.filter(({ options }) => options.feed !== name),
    );
  }

  /** Reads all that a source has sent again, with other options. Throws if it cannot be read that way. */
  async configure(name: string, options: SourceOptions): Promise<void> {
    const feed = { ...this.feedCalled(name), options };
    const before = partsOf(this.open.picture.sources, name);
    const read = readerFor(feed, [], breather(), before);
    const parts: Source[] = [];
    for (const { file } of before) parts.push(await read(file.name, new Blob([await file.blob.arrayBuffer()])));
    const waiting = this.runners.get(name)?.waiting ?? [];
    const taken = [...waiting];
    await this.commit([await withDeliveries({ feed, parts }, taken, read)]);
    waiting.splice(0, taken.length);
    this.hitches.delete(name);
    this.onChange();
  }

  /** Brings the case up to date with all that has arrived. The cursors change with the alerts, or neither does. */
  async takeNews(): Promise<void> {
    const [news, taken]: [Fed[], [Runner, number][]] = [[], []];
    for (const [name, runner] of this.runners) {
      const [feed, deliveries] = [this.feedCalled(name), [...runner.waiting]];
      if (!deliveries.length) continue;
      try {
        const { picture } = this.open;
        const parts = partsOf(picture.sources, name);
        const read = readerFor(feed, this.answers, breather(), parts);
        news.push(await retained(picture, await withDeliveries({ feed, parts }, deliveries, read), read));
        taken.push([runner, deliveries.length]);
        this.hitches.delete(name);
      } catch (error) {
        this.noteHitch(feed, error, deliveries.length);
      }
    }
    try {
      if (news.length) await this.commit(news);
      for (const [runner, count] of taken) runner.waiting.splice(0, count);
    } catch (error) {
      news.forEach(({ feed }, i) => this.noteHitch(feed, error, taken[i][1]));
    }
    this.onChange();
  }

  /** One of the documents behind a line that a cluster folded. */
  async document(name: string, line: string, place: number): ReturnType<typeof documentOf> {
    const access = this.accesses.get(name);
    if (!access) throw new InputError(`resume ${name} under Sources to see its documents`);
    return documentOf(this.feedCalled(name), linkOf(access), JSON.parse(line) as BurstRow, place);
  }

  private justIn(name: string, waiting: Delivery[]): JustIn | undefined {
    const found = lastAlertIn(waiting, partsOf(this.open.picture.sources, name).at(-1));
    if (found) this.latest.set(name, found);
    return this.latest.get(name);
  }

  private noteHitch({ name, options }: Feed, error: unknown, waiting: number): void {
    const detail = `What it sends cannot be taken in. ${capitalised((error as Error).message)}.`;
    this.hitches.set(name, {
      waiting,
      detail,
      question: error instanceof InDoubt ? questionOf(name, options, error) : undefined,
    });
  }

  private async commit(news: Fed[]): Promise<void> {
    const { document, sources } = this.open.picture;
    const newsOf = (name?: string) => news.find(({ feed }) => feed.name === name);
    const feeds = document.feeds.map((feed) => newsOf(feed.name)?.feed ?? feed);
    const all = [...sources.filter(({ options }) => !newsOf(options.feed)), ...news.flatMap(({ parts }) => parts)];
    await this.open.change({ feeds, changed: Date.now() }, all, breather());
  }

  private feedCalled(name: string): Feed {
    const feed = this.open.picture.document.feeds.find((other) => other.name === name);
    if (!feed) throw new InputError(`${name} is no longer in the case`);
    return feed;
  }
}
