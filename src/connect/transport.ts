// What every kind of live source has in common.
import type { FeedAccess, FeedCursor, Feed } from '../model/feed';
import { SECOND } from '../model/time';

/** What a source has sent since the cursor before this one. */
export interface FeedDelivery {
  cursor: FeedCursor;
  /** Whole lines, which follow the earlier ones. */
  lines?: Uint8Array<ArrayBuffer>;
  /** The lines start another file, which may have another header. */
  isNewFile?: boolean;
  /** Why something may be missing before these lines. */
  gap?: string;
  /** Whole parts, each in place of any earlier one with its label. */
  parts?: { label: string; text: Blob }[];
}

/** Every wait of a live source. docs/live.md states them, and tests shorten them. */
export const DEFAULT_FEED_TIMING = {
  filePollMs: 200,
  urlPollMs: SECOND,
  clusterPollMs: 3 * SECOND,
  /** How long an answer may take to begin, or to go on. */
  stallMs: 30 * SECOND,
  /** How long a cluster may work before its answer begins. */
  searchMs: 90 * SECOND,
  /** How long an event stream may be silent. Heartbeats usually come every 15 or 30 seconds. */
  silenceMs: 45 * SECOND,
  /** How long an event stream may take to send its greeting or its backlog. */
  greetingMs: 3 * SECOND,
  firstRetryMs: 250,
  longestRetryMs: 10 * SECOND,
};
export type FeedTiming = typeof DEFAULT_FEED_TIMING;

/** How a transport reaches its source, and says how that goes. */
export interface FeedConnection extends FeedAccess {
  signal: AbortSignal;
  timing: FeedTiming;
  /** Any state but `retrying` means that the source has just answered. */
  report: (state: 'connecting' | 'live' | 'retrying', detail?: string) => void;
}

/** For a single request, which nobody watches or cancels. */
export const createOneOffConnection = (access: FeedAccess, timing = DEFAULT_FEED_TIMING): FeedConnection => ({
  ...access,
  timing,
  signal: new AbortController().signal,
  report: () => undefined,
});

/** Goes on from the feed's cursor until the source ends or fails. After a failure it is started again. */
export type Transport = (feed: Feed, connection: FeedConnection) => AsyncIterable<FeedDelivery>;

/** How many records a cursor remembers, to tell which are sent again. */
export const REMEMBERED_RECORDS = 20_000;

export const encodeLines = (records: string[]): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(records.map((line) => `${line}\n`).join(''));
