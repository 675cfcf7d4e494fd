// The live sources of one open case. It is loaded on demand.
import { parseSourceUrl } from '../../connect/source-url';
import { fetchDocument, listIndexes } from '../../connect/cluster';
import { createOneOffConnection, DEFAULT_FEED_TIMING, type FeedDelivery } from '../../connect/transport';
import { AmbiguousInputError } from '../../import/ambiguous-input-error';
import { InputError } from '../../model/errors';
import {
  isRemoteFeed,
  type FeedAccess,
  type ClusterDocument,
  type Feed,
  type FeedConfig,
  type ConnectionHealth,
} from '../../model/feed';
import type { SavedAnswer, SourceOptions } from '../../model/source';
import { createYielder, isCancelled, noCheckpoint, runImmediately } from '../../model/task';
import { capitalise } from '../../model/format';
import type { Case, CaseContents } from '../case';
import type { CaseSnapshot } from '../case-snapshot';
import { claimUniqueName, toImportQuestion, type ImportQuestion, type Source } from '../sources';
import { readLatestAlert, type LatestAlert } from './latest-alert';
import {
  addDeliveries,
  createPartReader,
  listFeedParts,
  replaceParts,
  type FeedWithParts,
  type PartReader,
} from './parts';
import { deriveProvisionally, fitsProvisionalUpdate, MIN_SETTLED_ALERTS } from './provisional';
import { applyRetention, needsExpiredAlerts, type RetainedFeed } from './retention';
import { FeedRunner } from './runner';

export { listServedFiles } from '../../connect/files';

export interface FeedHealth extends ConnectionHealth {
  /** Its lines can be read once the analyst has answered. */
  question?: ImportQuestion;
  /** The last alert that it sent, ahead of the analysis. */
  latestAlert?: LatestAlert;
}

/** Why a source's waiting deliveries cannot be read, and how many were waiting then. */
interface ReadFailure extends Pick<FeedHealth, 'detail' | 'question'> {
  deliveryCount: number;
}

export const listClusterIndexes = (address: string, access: FeedAccess): Promise<string[]> =>
  listIndexes(address, createOneOffConnection(access));

export class LiveSources {
  /** The analyst's remembered answers for files with a known header. */
  private answers: readonly SavedAnswer[] = [];
  private readonly runners = new Map<string, FeedRunner>();
  /** Kept during a pause, but never saved. A source without an entry was not started in this tab, and is not contacted. */
  private readonly accessByFeed = new Map<string, FeedAccess>();
  private readonly latestAlerts = new Map<string, LatestAlert>();
  private readonly failures = new Map<string, ReadFailure>();
  private ingesting?: Promise<void>;

  constructor(
    readonly open: Case,
    private readonly onChange: () => void,
    private readonly timing = DEFAULT_FEED_TIMING,
    private readonly minSettledAlerts = MIN_SETTLED_ALERTS,
  ) {}

  get health(): Record<string, FeedHealth> {
    return Object.fromEntries([...this.runners].map(([name, runner]) => [name, this.describeHealth(name, runner)]));
  }

  get hasPendingDeliveries(): boolean {
    return [...this.runners].some(
      ([name, { waiting }]) => waiting.length > (this.failures.get(name)?.deliveryCount ?? 0),
    );
  }

  async add(config: FeedConfig, access: FeedAccess, answers = this.answers): Promise<string> {
    this.answers = answers;
    const { document, sources } = this.open.snapshot;
    if (isRemoteFeed(config)) parseSourceUrl(config.address);
    const taken = new Set([...document.feeds.map((feed) => feed.name), ...sources.map(({ file }) => file.name)]);
    const name = claimUniqueName(config.name, taken);
    const feed: Feed = { ...config, name, parts: 0, kept: [], gaps: [], expired: { count: 0, until: 0 } };
    await this.open.change({ name: document.name || name, feeds: [...document.feeds, feed] });
    this.resume(name, access);
    return name;
  }

  resume(name: string, access = this.accessByFeed.get(name) ?? {}): void {
    const feed = this.findFeed(name);
    this.pause(name);
    this.accessByFeed.set(name, access);
    const runner = new FeedRunner(feed, access, this.timing, this.onChange);
    runner.health.lastResponseAt ??= this.runners.get(name)?.health.lastResponseAt;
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
    for (const byName of [this.runners, this.accessByFeed, this.latestAlerts]) byName.delete(name);
    const { document, sources } = this.open.snapshot;
    await this.open.change(
      { feeds: document.feeds.filter((feed) => feed.name !== name) },
      sources.filter(({ options }) => options.feed !== name),
    );
  }

  /** Reads all that a source has sent again, with other options. Throws if it cannot be read that way. */
  async configure(name: string, options: SourceOptions): Promise<void> {
    const feed = { ...this.findFeed(name), options };
    const before = listFeedParts(this.open.snapshot.sources, name);
    const read = createPartReader(feed, [], createYielder(), before);
    const parts: Source[] = [];
    for (const { file } of before) parts.push(await read(file.name, new Blob([await file.blob.arrayBuffer()])));
    const waiting = this.runners.get(name)?.waiting ?? [];
    const taken = [...waiting];
    await this.commit([await addDeliveries({ feed, parts }, taken, read)]);
    waiting.splice(0, taken.length);
    this.failures.delete(name);
    this.onChange();
  }

  /**
   * Brings the case up to date with all that has arrived. The cursors change with the alerts, or neither does.
   * In a large case the result is provisional, until `settle` has run.
   */
  ingestDeliveries(): Promise<void> {
    // A cancellation may have left an earlier call running, and two would both take the same deliveries.
    return (this.ingesting ??= this.ingestWaiting().finally(() => (this.ingesting = undefined)));
  }

  private async ingestWaiting(): Promise<void> {
    const updates: (FeedWithParts & { waiting: FeedDelivery[]; deliveryCount: number })[] = [];
    for (const [name, { waiting }] of this.runners) {
      const taken = [...waiting];
      if (!taken.length) continue;
      const before = this.findFeedWithParts(name);
      try {
        const grown = await addDeliveries(before, taken, this.createReader(before));
        updates.push({ ...grown, waiting, deliveryCount: taken.length });
        this.failures.delete(name);
      } catch (error) {
        this.noteFailure(before.feed, error, taken.length);
      }
    }
    try {
      const { snapshot, settled } = this.open;
      const canWait =
        settled.folded.burstByAlert.length >= this.minSettledAlerts &&
        fitsProvisionalUpdate(snapshot, replaceParts(snapshot, updates).sources);
      if (updates.length) await (canWait ? this.commit(updates, snapshot) : this.commit(await this.retain(updates)));
      for (const { waiting, deliveryCount } of updates) waiting.splice(0, deliveryCount);
    } catch (error) {
      // What was cancelled is still waiting, and is tried again.
      if (!isCancelled(error))
        for (const { feed, deliveryCount } of updates) this.noteFailure(feed, error, deliveryCount);
    }
    this.onChange();
  }

  /**
   * Replaces a provisional analysis by one of the whole case, and lets old alerts expire. The case may change meanwhile,
   * so it is only changed through `schedule`. What has come since is provisional again.
   */
  async settle(checkpoint = noCheckpoint, schedule = runImmediately): Promise<void> {
    const { open } = this;
    const { snapshot, settled } = open;
    if (!snapshot.isProvisional) return;
    const retained = await this.retain(snapshot.document.feeds.map(({ name }) => this.findFeedWithParts(name)));
    const whole = await open.analyseWhole(checkpoint, replaceParts(snapshot, retained).sources);
    await schedule(async () => {
      if (open.settled !== settled || retained.some((feed) => needsExpiredAlerts(open.snapshot, feed))) return;
      const staying = retained.filter(({ feed }) =>
        open.snapshot.document.feeds.some(({ name }) => name === feed.name),
      );
      const updates = staying.map(({ feed: { name, kept, expired }, parts, expiredParts }) => {
        const now = this.findFeedWithParts(name);
        const isRecent = (part: Source): boolean => !kept.includes(part.file.name) && !expiredParts.has(part);
        return {
          feed: { ...now.feed, kept, expired },
          parts: [...parts.filter((part) => !isRecent(part)), ...now.parts.filter(isRecent)],
        };
      });
      await this.commit(updates, whole);
      if (open.snapshot.isProvisional) open.settled = whole;
    });
  }

  /** One of the documents behind a line that a cluster folded. */
  async fetchDocument(name: string, line: string, alertIndex: number): Promise<ClusterDocument> {
    const access = this.accessByFeed.get(name);
    if (!access) throw new InputError(`resume ${name} under Sources to see its documents`);
    return fetchDocument(this.findFeed(name), createOneOffConnection(access, this.timing), line, alertIndex);
  }

  private describeHealth(name: string, { health, waiting }: FeedRunner): FeedHealth {
    const latest = readLatestAlert(waiting, listFeedParts(this.open.snapshot.sources, name).at(-1));
    if (latest) this.latestAlerts.set(name, latest);
    const described = { ...health, latestAlert: this.latestAlerts.get(name) };
    const failure = this.failures.get(name);
    if (failure) return { ...described, state: 'failed', detail: failure.detail, question: failure.question };
    return health.state === 'complete' && waiting.length ? { ...described, state: 'connecting' } : described;
  }

  private noteFailure({ name, options }: Feed, error: unknown, deliveryCount: number): void {
    this.failures.set(name, {
      deliveryCount,
      detail: `What it sends cannot be read. ${capitalise((error as Error).message)}.`,
      question: error instanceof AmbiguousInputError ? toImportQuestion(name, options, error) : undefined,
    });
  }

  private createReader({ feed, parts }: FeedWithParts): PartReader {
    return createPartReader(feed, this.answers, createYielder(), parts);
  }

  private retain(feeds: FeedWithParts[]): Promise<RetainedFeed[]> {
    return Promise.all(feeds.map((feed) => applyRetention(this.open, feed, this.createReader(feed))));
  }

  /** With a `basis`, the alerts that it lacks are added to its analysis, or else the case is analysed whole. */
  private async commit(updates: FeedWithParts[], basis?: CaseSnapshot): Promise<void> {
    const { open } = this;
    const { feeds, sources } = replaceParts(open.snapshot, updates);
    const deriveBasis =
      basis &&
      (async (contents: CaseContents) => (await deriveProvisionally(basis, contents, open.tools)) ?? basis.derived);
    await open.change({ feeds, changed: Date.now() }, sources, createYielder(), deriveBasis);
  }

  private findFeedWithParts(name: string): FeedWithParts {
    return { feed: this.findFeed(name), parts: listFeedParts(this.open.snapshot.sources, name) };
  }

  private findFeed(name: string): Feed {
    const feed = this.open.snapshot.document.feeds.find((other) => other.name === name);
    if (!feed) throw new InputError(`${name} is no longer in the case`);
    return feed;
  }
}
