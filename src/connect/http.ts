// The only code that uses the network. It asks nothing but the address of a source that the analyst added.
import { InputError } from '../model/errors';
import { MINUTE, SECOND } from '../model/time';
import { formatBytes, quoteText } from '../model/format';
import { parseSourceUrl } from './source-url';
import { RetryableError } from './retry';
import type { FeedConnection } from './transport';
import { settlesWithin } from './wait';

export const MAX_RESPONSE_BYTES = 64 * 2 ** 20;
/** A server may ask for a wait, up to this long. */
export const MAX_RETRY_AFTER_MS = MINUTE;

export interface RequestOptions extends Pick<RequestInit, 'method' | 'body'> {
  headers?: Record<string, string>;
  /** Failures that the caller wants to look at. */
  allowedStatuses?: number[];
  /** How long the answer may take to begin. */
  timeoutMs?: number;
}

/** Browsers do not say whether a request failed for the network, a certificate or CORS. */
function describeUnreachable({ origin, protocol }: URL): string {
  const page = globalThis.location?.origin ?? 'this page';
  const certificate = protocol === 'https:' ? ', that this browser trusts its certificate' : '';
  const mixed = page.startsWith('https:') && protocol === 'http:' ? ' A page on https cannot call http.' : '';
  return `${origin} does not answer this page. Check that it is running${certificate}, and that its CORS settings allow the origin ${page} and the headers Authorization, Content-Type, Range and Last-Event-ID.${mixed}`;
}

export async function request(
  address: string,
  { signal, authorization, timing }: FeedConnection,
  { allowedStatuses = [], timeoutMs = timing.stallMs, ...init }: RequestOptions = {},
): Promise<Response> {
  const url = parseSourceUrl(address);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), timeoutMs);
  // No cookies, and no redirect to a host that the analyst did not name.
  const response = await fetch(url, {
    ...init,
    headers: { ...init.headers, ...(authorization && { Authorization: authorization }) },
    signal: AbortSignal.any([signal, timeout.signal]),
    credentials: 'omit',
    redirect: 'manual',
    referrerPolicy: 'no-referrer',
    cache: 'no-store',
  })
    .catch(() => {
      signal.throwIfAborted();
      if (timeout.signal.aborted) throw new RetryableError(`${url.origin} gave no answer in ${timeoutMs / SECOND} s.`);
      throw new RetryableError(describeUnreachable(url));
    })
    .finally(() => clearTimeout(timer));
  if (response.ok || allowedStatuses.includes(response.status)) return response;
  await response.body?.cancel();
  throw createStatusError(response, url, authorization !== undefined);
}

export function createStatusError(
  { status, headers }: Response,
  { origin }: URL,
  isSignedIn: boolean,
  reason = '',
): Error {
  const detail = reason && `: ${quoteText(reason)}`;
  if (status < 400) return new InputError(`${origin} redirects elsewhere; give the address that it leads to`);
  if (status === 401)
    return new InputError(
      isSignedIn
        ? `${origin} refused the sign-in; check the user and password, or the token`
        : `${origin} asks for a sign-in; give a user and password, or a token`,
    );
  if (status === 403)
    return new InputError(
      `${origin} forbids it${detail}; the account needs the right to read, and the server must allow this page’s origin`,
    );
  const retryAfterMs = Math.min(MAX_RETRY_AFTER_MS, SECOND * Number(headers.get('Retry-After')) || 0);
  if (status === 429) return new RetryableError(`${origin} is too busy, and asks to wait.`, retryAfterMs);
  if (status >= 500 || status === 404 || status === 408)
    return new RetryableError(`${origin} answered with status ${status}${detail}.`, retryAfterMs);
  return new InputError(`${origin} refused the request with status ${status}${detail}`);
}

/** The next bytes of a body, or nothing at its end. */
export const readChunk = (reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>>) =>
  reader.read().then(
    ({ value }) => value,
    () => {
      throw new RetryableError('The connection was lost.');
    },
  );

/** Gives up on a body that stalls, and refuses one past the limit before it has all arrived. */
export async function readBody(
  { body }: Response,
  { timing }: FeedConnection,
  limit = MAX_RESPONSE_BYTES,
): Promise<Uint8Array<ArrayBuffer>> {
  const reader = body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  try {
    while (reader) {
      const pendingChunk = readChunk(reader);
      if (!(await settlesWithin(pendingChunk, timing.stallMs)))
        throw new RetryableError(`Its answer began, and then stalled for ${timing.stallMs / SECOND} s.`);
      const chunk = await pendingChunk;
      if (!chunk) break;
      size += chunk.length;
      if (size > limit) throw new InputError(`its answer is over the limit of ${formatBytes(limit)}`);
      chunks.push(chunk);
    }
  } finally {
    reader?.cancel().catch(() => undefined);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

export const readResponseText = async (
  response: Response,
  connection: FeedConnection,
  limit?: number,
): Promise<string> => new TextDecoder().decode(await readBody(response, connection, limit));
