// Server-sent events, an alert each: https://html.spec.whatwg.org/multipage/server-sent-events.html
// EventSource itself cannot sign in, nor resume from a saved case.
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { InputError } from '../model/errors';
import { contentId } from '../model/id';
import { LIMITS } from '../model/limits';
import { byteSize } from '../model/words';
import { linesOf, type Transport } from './delivery';
import { request, Setback } from './http';

const REMEMBERED = 20_000;
const NO_ALERT = /^(?:ping|heartbeat|keep-?alive)$/i;

/** JSON may be spread over several lines of one event. */
const onOneLine = (data: string): string => (/^\s*\{\s*\n/.test(data) ? data.replaceAll('\n', ' ') : data);

export const fromEvents: Transport = async function* ({ address, cursor }, link) {
  const headers = { Accept: 'text/event-stream', ...(cursor?.lastEvent && { 'Last-Event-ID': cursor.lastEvent }) };
  const { body, headers: answered } = await request(address, link, { headers });
  if (!body || !answered.get('Content-Type')?.includes('text/event-stream'))
    throw new InputError('it does not send server-sent events; add it as a polled URL');
  link.tell();

  let { lastEvent, seen = [] } = cursor ?? {};
  // A server that starts again from the top sends what we already have.
  const known = new Set(seen);
  let [isResuming, unfinished] = [cursor !== undefined, 0];
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    parser.feed(text);
    unfinished = events.length || /\n\r?\n/.test(text) ? 0 : unfinished + text.length;
    if (unfinished > LIMITS.recordBytes)
      throw new InputError(`an event is over the limit of ${byteSize(LIMITS.recordBytes)}`);
    const alerts = events
      .splice(0)
      .filter(({ event = '', data }) => data && !NO_ALERT.test(event))
      .map((event) => ({ ...event, hash: event.id ? contentId(event.id, event.data) : '' }));
    const fresh = alerts.filter(({ hash }) => !known.has(hash));
    const gap =
      isResuming && alerts.length && !known.has(alerts[0].hash) ? gapBetween(lastEvent, alerts[0].id) : undefined;
    isResuming &&= !alerts.length;
    if (!fresh.length) continue;
    lastEvent = fresh.findLast(({ id }) => id)?.id ?? lastEvent;
    seen = seen.concat(fresh.flatMap(({ hash }) => hash || [])).slice(-REMEMBERED);
    yield { gap, cursor: { lastEvent, seen }, lines: linesOf(fresh.map(({ data }) => onOneLine(data))) };
  }
  throw new Setback('The connection was closed.');
};

/** A server with ids is trusted to resume, unless they count up and show that it did not. */
function gapBetween(last?: string, next?: string): string | undefined {
  if (!last || !next) return 'the connection was broken, and its events have no ids to resume from';
  const counts = /^\d{1,9}$/.test(last) && /^\d{1,9}$/.test(next);
  return counts && Number(next) !== Number(last) + 1
    ? `the connection was broken, and event ${last} was followed by ${next}`
    : undefined;
}
