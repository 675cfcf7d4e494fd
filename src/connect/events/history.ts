// What an event stream has sent so far: which alerts are sent again, and which ids were skipped.
import { parseJson } from '../../import/fields';
import { parseNumericTime } from '../../import/time/parse';
import type { FeedCursor } from '../../model/feed';
import { createContentId } from '../../model/id';
import { SeenRecords } from '../seen-records';
import { encodeLines, REMEMBERED_RECORDS, type FeedDelivery } from '../transport';
import type { ServerEvent } from './parser';

const HEARTBEAT = /^(?:ping|pong|heartbeat|keep-?alive)$/i;
/** How many ids in a row it takes to change our mind about whether they count by one. */
const MAX_REGULARITY = 5;

export const isAlertEvent = ({ type, data }: ServerEvent): boolean =>
  !HEARTBEAT.test(type) && data.some((line) => line.trim() && !HEARTBEAT.test(line.trim()));

const hashEvent = ({ id = '', data }: ServerEvent): string => createContentId(id, data.join('\n'));

/** An event holds one JSON value, which may span lines or list several alerts, or else lines of a log. */
function splitRecords({ data }: ServerEvent): string[] {
  const isList = data[0].trimStart().startsWith('[');
  const value = data.length > 1 || isList ? parseJson(data.join('\n')) : undefined;
  if (value === undefined) return data;
  return Array.isArray(value) ? value.map((item) => JSON.stringify(item)) : [data.join(' ')];
}

/** The number of an id that may be a counter. An epoch is none, though a busy stream's can look like one. */
function parseCounter(id = ''): number | undefined {
  const isCounter = /^\d{1,15}$/.test(id) && !parseNumericTime(Number(id))?.zoned;
  return isCounter ? Number(id) : undefined;
}

/** Lasts for one connection, whose server may start with alerts that the cursor has seen. */
export class EventHistory {
  private readonly earlier: SeenRecords;
  private readonly lastEarlier?: string;
  private seen: string[];
  private lastId?: string;
  private idBeforeLastAlert?: string;
  private regularity: number;
  private counter?: number;
  private hasNewAlerts = false;

  constructor({ seen = [], lastEvent, eventBeforeLastAlert, idRegularity = 0 }: FeedCursor = {}) {
    this.earlier = new SeenRecords(seen);
    this.lastEarlier = seen.at(-1);
    this.seen = [...seen];
    this.lastId = lastEvent;
    this.idBeforeLastAlert = eventBeforeLastAlert;
    this.regularity = idRegularity;
    this.counter = parseCounter(lastEvent);
  }

  /** Its ids count by one, so they show any loss by themselves. */
  get hasSequentialIds(): boolean {
    return this.counter !== undefined && this.regularity >= 0;
  }

  get cursor(): FeedCursor {
    this.seen = this.seen.slice(-REMEMBERED_RECORDS);
    return {
      seen: [...this.seen],
      lastEvent: this.lastId,
      eventBeforeLastAlert: this.idBeforeLastAlert,
      idRegularity: this.regularity,
    };
  }

  isNewAlert(event: ServerEvent): boolean {
    return isAlertEvent(event) && !this.earlier.has(hashEvent(event));
  }

  /** True if the events repeat our last alert before any new one, since then nothing lies between. Nothing if it is open. */
  repeatsLastAlert(events: ServerEvent[]): boolean | undefined {
    const decisive = events.find((event) => this.isNewAlert(event) || hashEvent(event) === this.lastEarlier);
    return decisive && !this.isNewAlert(decisive);
  }

  /** The new alerts among the events, cut where ids were skipped. The last delivery may hold only a cursor. */
  accept(events: ServerEvent[]): FeedDelivery[] {
    const deliveries: FeedDelivery[] = [];
    let records: string[] = [];
    let gap: string | undefined;
    for (const event of events) {
      const hash = isAlertEvent(event) ? hashEvent(event) : undefined;
      const isRepeat = hash !== undefined && this.earlier.take(hash);
      const isNew = hash !== undefined && !isRepeat;
      const skip = isRepeat ? undefined : this.trackId(event, isNew);
      if (skip) {
        deliveries.push({ gap, lines: encodeLines(records), cursor: this.cursor });
        records = [];
        gap = skip;
      }
      if (isNew) {
        records.push(...splitRecords(event));
        this.seen.push(hash);
        this.idBeforeLastAlert = this.lastId;
        this.hasNewAlerts = true;
      }
      this.lastId = event.id ?? this.lastId;
    }
    return [...deliveries, { gap, lines: encodeLines(records), cursor: this.cursor }];
  }

  /** Follows the ids of alerts and heartbeats alike, and describes any that were skipped. */
  private trackId({ id }: ServerEvent, isNewAlert: boolean): string | undefined {
    if (id === undefined) return undefined;
    const last = this.counter;
    const next = parseCounter(id);
    // A heartbeat may repeat an id, and alerts that come together may share one.
    const isStale = last !== undefined && next !== undefined && next <= last;
    if (isStale && (!isNewAlert || (next === last && this.hasNewAlerts))) return undefined;
    if (next === undefined && !isNewAlert) return undefined;
    const wasSequential = this.hasSequentialIds;
    this.counter = next;
    if (last === undefined) return undefined;
    const isNext = next === last + 1;
    this.regularity = Math.max(-MAX_REGULARITY, Math.min(MAX_REGULARITY, this.regularity + (isNext ? 1 : -1)));
    return wasSequential && !isNext
      ? `event ${last} was followed by ${next ?? 'one with another kind of id'}`
      : undefined;
  }
}
