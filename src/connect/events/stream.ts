// One connection to a source of server-sent events. EventSource itself cannot sign in, nor resume from a saved case.
import { InputError } from '../../model/errors';
import { MAX_RETRY_AFTER_MS, readChunk, request } from '../http';
import { RetryableError } from '../retry';
import type { FeedConnection } from '../transport';
import { EventParser, type ServerEvent } from './parser';

const NO_CONTENT = 204;

/** A header holds bytes, and the standard wants an id's in UTF-8. */
const encodeHeader = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join('');

export class EventStream {
  /** What has arrived and has not been taken. */
  readonly events: ServerEvent[] = [];
  private readonly parser = new EventParser();
  private readonly decoder = new TextDecoder();
  private pendingRead?: Promise<void>;

  private constructor(private readonly reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>) {}

  static async open(address: string, connection: FeedConnection, lastId?: string): Promise<EventStream> {
    const headers = { Accept: 'text/event-stream', ...(lastId && { 'Last-Event-ID': encodeHeader(lastId) }) };
    const response = await request(address, connection, { headers });
    if (response.status === NO_CONTENT)
      throw new InputError('it has ended its stream, and asks not to be called again');
    if (response.body && /^text\/event-stream/i.test(response.headers.get('Content-Type') ?? ''))
      return new EventStream(response.body.getReader());
    await response.body?.cancel();
    throw new RetryableError(
      'Its answer is no event stream, and may be a maintenance page. If it never sends events, add it as a polled URL.',
    );
  }

  /** Resolves when more bytes have arrived, even just a heartbeat, and stays resolved until `acknowledge`. */
  waitForData(): Promise<void> {
    return (this.pendingRead ??= this.read());
  }

  acknowledge(): void {
    this.pendingRead = undefined;
  }

  close(): void {
    this.reader.cancel().catch(() => undefined);
  }

  private async read(): Promise<void> {
    const chunk = await readChunk(this.reader);
    if (!chunk)
      throw new RetryableError('The connection was closed.', Math.min(MAX_RETRY_AFTER_MS, this.parser.retryAfterMs));
    for (const event of this.parser.feed(this.decoder.decode(chunk, { stream: true }))) this.events.push(event);
  }
}
