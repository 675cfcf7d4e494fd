// https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
// eventsource-parser, in the versions that run on Node 20, drops the id of an event that has no data.
import { InputError } from '../../model/errors';
import { LIMITS } from '../../model/limits';
import { formatBytes } from '../../model/format';

export interface ServerEvent {
  /** Only if the event states one itself. An empty id resets the stream's. */
  id?: string;
  type: string;
  /** Its lines. */
  data: string[];
}

export class EventParser {
  /** How long the server wants a client to wait before it connects again. */
  retryAfterMs = 0;
  private event: ServerEvent = { type: '', data: [] };
  private eventLength = 0;
  private unfinishedLine = '';
  private endedWithReturn = false;

  /** The events that this text completes. */
  feed(text: string): ServerEvent[] {
    if (!text) return [];
    const lines = (this.endedWithReturn ? text.replace(/^\n/, '') : text).split(/\r\n?|\n/);
    this.endedWithReturn = text.endsWith('\r');
    lines[0] = this.unfinishedLine + lines[0];
    this.unfinishedLine = lines.pop() ?? '';
    const events: ServerEvent[] = [];
    for (const line of lines) {
      if (line) {
        this.readField(line);
        continue;
      }
      if (this.event.data.length || this.event.id !== undefined) events.push(this.event);
      this.event = { type: '', data: [] };
      this.eventLength = 0;
    }
    if (this.eventLength + this.unfinishedLine.length > LIMITS.recordBytes)
      throw new InputError(`an event is over the limit of ${formatBytes(LIMITS.recordBytes)}`);
    return events;
  }

  private readField(line: string): void {
    const [field] = line.split(':', 1);
    const value = line.slice(field.length + 1).replace(/^ /, '');
    if (field === 'data') {
      this.event.data.push(value);
      this.eventLength += line.length;
    } else if (field === 'event') this.event.type = value;
    else if (field === 'id' && !value.includes('\0')) this.event.id = value;
    else if (field === 'retry' && /^\d+$/.test(value)) this.retryAfterMs = Number(value);
  }
}
