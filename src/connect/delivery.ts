import type { Access, Cursor, Feed } from '../model/feed';

/** What a source has sent since the cursor before this one. */
export interface Delivery {
  cursor: Cursor;
  /** Whole lines, which follow the earlier ones. */
  lines?: Uint8Array<ArrayBuffer>;
  /** The lines start another file, which may have another header. */
  isNewFile?: boolean;
  /** Why something may be missing before these lines. */
  gap?: string;
  /** Whole parts, each in place of any earlier one with its label. */
  parts?: { label: string; text: Blob }[];
}

export interface Link extends Access {
  signal: AbortSignal;
  /** Says that the source answers, or what it is busy with. */
  tell: (doing?: string) => void;
}

/** Goes on from the feed's cursor until the source ends or fails. After a failure it is started again. */
export type Transport = (feed: Feed, link: Link) => AsyncIterable<Delivery>;

export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stop = (): void => (clearTimeout(timer), reject(signal.reason as Error));
    const timer = setTimeout(() => (signal.removeEventListener('abort', stop), resolve()), ms);
    signal.addEventListener('abort', stop, { once: true });
  });
}

export const linesOf = (records: string[]): Uint8Array<ArrayBuffer> =>
  new TextEncoder().encode(records.map((line) => `${line}\n`).join(''));
