import { TRANSPORTS } from '../../connect';
import { retry } from '../../connect/retry';
import {
  encodeLines,
  type FeedConnection,
  type FeedDelivery,
  type FeedTiming,
  type Transport,
} from '../../connect/transport';
import { sleep } from '../../connect/wait';
import type { FeedAccess, Feed, ConnectionHealth } from '../../model/feed';
import { SECOND } from '../../model/time';
import { capitalise } from '../../model/format';

/** With this much waiting to be read, the source is not asked for more. */
const MAX_WAITING_BYTES = 48 * 2 ** 20;
const REPLAY_STEP_MS = 700;
const LATE_ALERT_MS = 8000;

const replaySample: Transport = async function* ({ cursor }, { signal, report }) {
  const batches = (await import('../../sample/replay')).generateReplayBatches();
  for (let next = cursor?.offset ?? 0; next < batches.length; next++) {
    report('live');
    await sleep(next === batches.length - 1 ? LATE_ALERT_MS : REPLAY_STEP_MS, signal);
    yield { cursor: { offset: next + 1 }, lines: encodeLines([batches[next].trimEnd()]) };
  }
};

/** Keeps one source connected, and holds what it has sent until the case has taken it. */
export class FeedRunner {
  readonly waiting: FeedDelivery[] = [];
  health: ConnectionHealth = { state: 'connecting' };
  private readonly stopping = new AbortController();

  constructor(
    feed: Feed,
    access: FeedAccess,
    timing: FeedTiming,
    private readonly onChange: () => void,
  ) {
    const report: FeedConnection['report'] = (state, detail) => {
      // To the second, so that the page is not told of every answer.
      const lastResponseAt =
        state === 'retrying' ? this.health.lastResponseAt : SECOND * Math.floor(Date.now() / SECOND);
      this.setHealth({ state, detail, lastResponseAt });
    };
    this.run(feed, { ...access, timing, report, signal: this.stopping.signal }).then(
      () => this.setHealth({ ...this.health, state: 'complete' }),
      ({ message }: Error) => this.setHealth({ ...this.health, state: 'failed', detail: `${capitalise(message)}.` }),
    );
  }

  /** What is still waiting is forgotten. The case's cursor is from before it, so it will be sent again. */
  stop(): void {
    this.stopping.abort();
    this.waiting.length = 0;
    this.health = { state: 'paused', lastResponseAt: this.health.lastResponseAt };
  }

  private get waitingBytes(): number {
    return this.waiting.reduce((sum, { lines }) => sum + (lines?.length ?? 0), 0);
  }

  private setHealth(health: ConnectionHealth): void {
    const { state, detail, lastResponseAt } = this.health;
    const isSame = health.state === state && health.detail === detail && health.lastResponseAt === lastResponseAt;
    if (isSame || this.stopping.signal.aborted) return;
    this.health = health;
    this.onChange();
  }

  private run(feed: Feed, connection: FeedConnection): Promise<void> {
    const transport = feed.kind === 'sample' ? replaySample : TRANSPORTS[feed.kind];
    const { signal, timing } = connection;
    let { cursor } = feed;
    return retry(connection, async (noteProgress) => {
      for await (const delivery of transport({ ...feed, cursor }, connection)) {
        signal.throwIfAborted();
        const hasAlerts = Boolean(delivery.lines?.length || delivery.parts?.length);
        // A heartbeat is not worth a change to the case. The first cursor is, since it says where following began.
        const changesCase = hasAlerts || delivery.gap !== undefined || !cursor;
        cursor = delivery.cursor;
        if (hasAlerts) noteProgress();
        if (!changesCase) continue;
        this.waiting.push(delivery);
        this.onChange();
        while (this.waitingBytes > MAX_WAITING_BYTES) await sleep(timing.firstRetryMs, signal);
      }
    });
  }
}
