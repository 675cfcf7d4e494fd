// The only code that uses the network. It asks nothing but the address of a source that the analyst added.
import { InputError } from '../model/errors';
import { byteSize, clipped, quoted } from '../model/words';
import type { Link } from './delivery';

/** A failure that may pass, so that it is worth trying again. An `InputError` is one that will not. */
export class Setback extends Error {
  constructor(
    message: string,
    readonly patience = 0,
  ) {
    super(message);
  }
}

const ANSWER_WITHIN = 90_000;
const SECRET = /token|key|secret|passw|pwd|auth|sig|credential|session/i;

export function checkedAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError('the address must start with http:// or https://');
  if (
    url.username ||
    url.password ||
    [...url.searchParams.keys()].some((name) => SECRET.test(name) && !/^signature(?:_id)?$/.test(name))
  )
    throw new InputError(
      'the address holds a credential, and addresses are saved with the case; use the sign-in fields',
    );
  return url;
}

/** Browsers do not say whether a request failed for the network, a certificate or CORS. */
function unreachable({ origin, protocol }: URL): Setback {
  const page = globalThis.location?.origin ?? 'this page';
  const certificate = protocol === 'https:' ? ', that this browser trusts its certificate' : '';
  const mixed = page.startsWith('https:') && protocol === 'http:' ? ' A page on https cannot call http.' : '';
  return new Setback(
    `${origin} does not answer this page. Check that it is running${certificate}, and that its CORS settings allow the origin ${page} and the headers Authorization, Content-Type, Range and Last-Event-ID.${mixed}`,
  );
}

/** Gives the answer if its status is a success or one of `also`. */
export async function request(
  address: string,
  { signal, authorization }: Link,
  init: RequestInit = {},
  also: number[] = [],
): Promise<Response> {
  const url = checkedAddress(address);
  const headers = { ...init.headers, ...(authorization && { Authorization: authorization }) };
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), ANSWER_WITHIN);
  // No cookies, and no redirect to a host that the analyst did not name.
  const response = await fetch(url, {
    ...init,
    headers,
    signal: AbortSignal.any([signal, late.signal]),
    credentials: 'omit',
    redirect: 'manual',
    referrerPolicy: 'no-referrer',
    cache: 'no-store',
  })
    .catch(() => {
      signal.throwIfAborted();
      throw late.signal.aborted
        ? new Setback(`${url.origin} gave no answer in ${ANSWER_WITHIN / 1000} s.`)
        : unreachable(url);
    })
    .finally(() => clearTimeout(timer));
  const { status } = response;
  if (response.ok || also.includes(status)) return response;
  await response.body?.cancel();
  throw failureOf(response, url, authorization !== undefined);
}

export function failureOf({ status, headers }: Response, { origin }: URL, isSignedIn: boolean, reason = ''): Error {
  const said = reason && `: ${quoted(clipped(reason, 80))}`;
  if (status < 400) return new InputError(`${origin} redirects elsewhere; give the address that it leads to`);
  if (status === 401)
    return new InputError(
      isSignedIn
        ? `${origin} refused the sign-in; check the user and password, or the token`
        : `${origin} asks for a sign-in; give a user and password, or a token`,
    );
  if (status === 403)
    return new InputError(
      `${origin} forbids it${said}; the account needs the right to read, and the server must allow this page’s origin`,
    );
  if (status === 429)
    return new Setback(
      `${origin} is too busy, and asks to wait.`,
      Math.min(60_000, 1000 * Number(headers.get('Retry-After')) || 0),
    );
  return status >= 500 || status === 404 || status === 408
    ? new Setback(`${origin} answered with status ${status}${said}.`)
    : new InputError(`${origin} refused the request with status ${status}${said}`);
}

/** Refuses a body past the limit before it has all arrived. */
export async function bodyOf(response: Response, limit: number): Promise<Uint8Array<ArrayBuffer>> {
  let size = 0;
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > limit)
        controller.error(new InputError(`its answer is over the limit of ${byteSize(limit)}`));
      else controller.enqueue(chunk);
    },
  });
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const collect = new WritableStream<Uint8Array>({
    write: (chunk) => void chunks.push(chunk as Uint8Array<ArrayBuffer>),
  });
  await response.body?.pipeThrough(meter).pipeTo(collect);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
