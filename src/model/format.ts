import { DAY, HOUR, MINUTE, SECOND } from './time';

const numberFormat = new Intl.NumberFormat('en');
const listFormat = new Intl.ListFormat('en-GB');

// Most numbers are small counts, for which Intl is slow and changes nothing.
export const formatNumber = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : numberFormat.format(value);

export const formatCount = (count: number, noun: string, plural = `${noun}s`): string =>
  `${formatNumber(count)} ${count === 1 ? noun : plural}`;

export const formatPercent = (share: number): string => `${Math.round(100 * share)}%`;

export const capitalise = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A signature or a name, short enough to stand in a sentence. */
export const truncateName = (text: string): string => truncate(text, 80);

export const truncate = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Someone else's text inside one of our sentences: quoted, on one line, short, and safe to print on a terminal. */
export const quoteText = (text: string): string => `“${truncateName(text).replace(/\p{Cc}+/gu, ' ')}”`;

/** `a, b and c`, or `a, b and 7 more`. */
export function formatList(items: readonly string[], limit = 3, rest = 'more'): string {
  return listFormat.format(
    items.length > limit ? [...items.slice(0, limit - 1), `${items.length - limit + 1} ${rest}`] : items,
  );
}

export function formatDuration(ms: number): string {
  if (ms >= 2 * DAY) return formatCount(Math.round(ms / DAY), 'day');
  if (ms >= 2 * HOUR) return formatCount(Math.round(ms / HOUR), 'hour');
  if (ms >= 2 * MINUTE) return formatCount(Math.round(ms / MINUTE), 'minute');
  return formatCount(Math.round(ms / SECOND), 'second');
}

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${formatNumber(Math.round((10 * bytes) / 1024 ** power) / 10)} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

/** Lower-case words with single spaces, so that `Sadmind_Ping`, `sadmindPing` and `SADMIND-PING` read alike. */
export function normaliseWords(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu}\p{L})/gu, '$1 $2')
    .replace(/(\p{Lu}{2})(\p{Lu}\p{Ll}{2})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** How many items a list in an explanation names. */
export const MAX_NAMED_ITEMS = 5;
