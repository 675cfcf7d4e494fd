import { TRANSPORTS } from '../../connect';
import { linesOf, pause, type Delivery, type Link, type Transport } from '../../connect/delivery';
import { Setback } from '../../connect/http';
import { InputError } from '../../model/errors';
import type { Access, Feed, Health } from '../../model/feed';
import { capitalised } from '../../model/words';

/** With this much waiting to be read, the source is not asked for more. */
const MOST_WAITING = 48 * 2 ** 20;
const [FIRST_WAIT, LONGEST_WAIT] = [250, 10_000];
const [REPLAY_EVERY, BEFORE_THE_LATE_ALERT] = [700, 8000];

const replay: Transport = async function* ({ cursor }, { signal, tell }) {
  const batches = (await import('../../sample/replay')).replayBatches();
  for (let next = cursor?.offset ?? 0; next < batches.length; next++) {
    tell();
    await pause(next === batches.length - 1 ? BEFORE_THE_LATE_ALERT : REPLAY_EVERY, signal);
    yield { cursor: { offset: next + 1 }, lines: linesOf([batches[next].trimEnd()]) };
  }
};

/** Keeps one source connected, and holds what it has sent until the case has taken it. */
export class Runner {
  readonly waiting: Delivery[] = [];
  health: Health = { state: 'connecting' };
  private readonly stopping = new AbortController();

  constructor(
    feed: Feed,
    access: Access,
    private readonly onChange: () => void,
  ) {
    void this.run(feed, {
      ...access,
      signal: this.stopping.signal,
      tell: (detail) => this.set({ state: detail ? 'connecting' : 'live', detail }),
    });
  }

  /** What is still waiting is forgotten. The case's cursor is from before it, so it will be sent again. */
  stop(): void {
    this.stopping.abort();
  }

  private set({ state, detail, heard = this.health.heard }: Health): void {
    const isNews = state !== this.health.state || detail !== this.health.detail || heard !== this.health.heard;
    this.health = { state, detail, heard };
    if (isNews && !this.stopping.signal.aborted) this.onChange();
  }

  private async run(feed: Feed, link: Link): Promise<void> {
    const transport = feed.kind === 'sample' ? replay : TRANSPORTS[feed.kind];
    for (
      let [cursor, wait] = [feed.cursor, FIRST_WAIT];
      !link.signal.aborted;
      wait = Math.min(LONGEST_WAIT, 2 * wait)
    ) {
      try {
        for await (const delivery of transport({ ...feed, cursor }, link)) {
          [cursor, wait] = [delivery.cursor, FIRST_WAIT];
          this.waiting.push(delivery);
          this.set({ state: 'live', heard: Date.now() });
          this.onChange();
          while (this.waiting.reduce((sum, { lines }) => sum + (lines?.length ?? 0), 0) > MOST_WAITING)
            await pause(FIRST_WAIT, link.signal);
        }
        return this.set({ state: 'complete', detail: this.health.detail });
      } catch (error) {
        if (error instanceof InputError) return this.set({ state: 'failed', detail: `${capitalised(error.message)}.` });
        // A body that breaks off is a TypeError with no more to say.
        this.set({
          state: 'retrying',
          detail: error instanceof Setback ? error.message : `The connection was lost (${String(error)}).`,
        });
        await pause(Math.max(wait, error instanceof Setback ? error.patience : 0), link.signal).catch(() => undefined);
      }
    }
  }
}
