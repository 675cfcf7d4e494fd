// Server-sent events. After a break, either the server shows that it went on where it left off, or there is a gap.
import type { FeedCursor, Feed } from '../../model/feed';
import { SECOND } from '../../model/time';
import type { FeedConnection, Transport } from '../transport';
import { settlesWithin } from '../wait';
import { EventHistory, isAlertEvent } from './history';
import { EventStream } from './stream';

export const followEvents: Transport = async function* (feed, connection) {
  const { address } = feed;
  const { silenceMs } = connection.timing;
  let { cursor } = feed;
  let stream = await EventStream.open(address, connection, cursor?.lastEvent);
  connection.report('live');
  try {
    for (;;) {
      const history = new EventHistory(cursor);
      const gap = cursor && !history.hasSequentialIds ? await findGap(stream, address, cursor, connection) : undefined;
      yield { gap, cursor: history.cursor };
      let replacement: EventStream | undefined;
      let waitMs = silenceMs;
      while (!replacement) {
        if (stream.events.length) yield* history.accept(stream.events.splice(0));
        if (await settlesWithin(stream.waitForData(), waitMs)) {
          stream.acknowledge();
          connection.report('live');
          waitMs = silenceMs;
        } else {
          replacement = await replaceIfDead(stream, { ...feed, cursor: history.cursor }, connection);
          // It is still in doubt, so another second connection follows at once.
          waitMs = 0;
        }
      }
      stream.close();
      stream = replacement;
      cursor = history.cursor;
    }
  } finally {
    stream.close();
  }
};

/** Waits for the stream's first alerts, which stay in it. If it does not start by repeating ours, a second stream is asked to. */
async function findGap(
  stream: EventStream,
  address: string,
  cursor: FeedCursor,
  connection: FeedConnection,
): Promise<string | undefined> {
  if (await startsWithLastAlert(stream, cursor, connection)) return undefined;
  if (!cursor.lastEvent) return 'the connection was broken, and its events have no ids to resume from';
  // Some servers send no headers until they have an event, and the alerts in the first stream must not wait for that.
  const shortTimeoutConnection = {
    ...connection,
    timing: { ...connection.timing, stallMs: connection.timing.greetingMs },
  };
  const probe = await EventStream.open(address, shortTimeoutConnection, cursor.eventBeforeLastAlert).catch(
    () => undefined,
  );
  const resumes = probe && (await startsWithLastAlert(probe, cursor, connection));
  probe?.close();
  return resumes
    ? undefined
    : 'the connection was broken, and the server did not show that it resumed after its last event';
}

async function startsWithLastAlert(
  stream: EventStream,
  cursor: FeedCursor,
  connection: FeedConnection,
): Promise<boolean> {
  const history = new EventHistory(cursor);
  let deadline = Date.now() + connection.timing.greetingMs;
  for (let checked = 0; ;) {
    const arrived = stream.events.slice(checked);
    checked = stream.events.length;
    const repeats = history.repeatsLastAlert(arrived);
    if (repeats !== undefined) return repeats;
    // A long backlog is waited for, but heartbeats are not.
    if (arrived.some(isAlertEvent)) deadline = Date.now() + connection.timing.greetingMs;
    // A stream that fails here fails again when it is next read, after its events have been taken.
    if (!(await settlesWithin(stream.waitForData(), deadline - Date.now()).catch(() => false))) return false;
    stream.acknowledge();
    connection.report('live');
  }
}

/**
 * A silent stream may be a quiet night or a half-open connection, so a second one is opened beside it. Returns the second if
 * only that one gets data. Dropping the first at once would make a gap of every quiet spell on a stream without ids.
 */
async function replaceIfDead(
  silent: EventStream,
  { address, cursor }: Feed,
  connection: FeedConnection,
): Promise<EventStream | undefined> {
  const { silenceMs, greetingMs, longestRetryMs } = connection.timing;
  connection.report(
    'retrying',
    `Nothing has come for ${silenceMs / SECOND} s, not even a heartbeat. It may be quiet or stuck, so a second connection is tried.`,
  );
  const history = new EventHistory(cursor);
  // A server may take only one client, so a refusal says nothing about the first stream.
  const opening = EventStream.open(address, connection, cursor?.lastEvent).catch(() => undefined);
  const second = await Promise.race([opening, silent.waitForData().catch(() => undefined)]);
  if (!second) {
    void opening.then((late) => late?.close());
    await settlesWithin(silent.waitForData(), longestRetryMs);
    return undefined;
  }
  const greetingEnd = Date.now() + greetingMs;
  let isReplacement = false;
  try {
    while (
      !isReplacement &&
      (await settlesWithin(Promise.race([silent.waitForData(), second.waitForData()]), silenceMs))
    ) {
      const isAlive = Date.now() > greetingEnd || second.events.some((event) => history.isNewAlert(event));
      if (await settlesWithin(silent.waitForData(), isAlive ? greetingMs : 0)) break;
      isReplacement = isAlive;
      // A replacement's data stays unacknowledged, so that the caller sees it.
      if (!isReplacement) second.acknowledge();
    }
  } finally {
    if (!isReplacement) second.close();
  }
  return isReplacement ? second : undefined;
}
