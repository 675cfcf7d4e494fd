import { DAY, HOUR, MINUTE, SECOND } from './time';

const numbers = new Intl.NumberFormat('en');
const lists = new Intl.ListFormat('en-GB');

// Most numbers are small counts, for which Intl is slow and changes nothing.
export const numeral = (value: number): string =>
  Number.isInteger(value) && Math.abs(value) < 1000 ? String(value) : numbers.format(value);

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${numeral(count)} ${count === 1 ? noun : plural}`;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A signature or a name, short enough to stand in a sentence. */
export const clippedName = (text: string): string => clipped(text, 80);

export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Someone else's text inside one of our sentences: quoted, on one line, short, and safe to print on a terminal. */
export const quoted = (text: string): string => `“${clippedName(text).replace(/\p{Cc}+/gu, ' ')}”`;

/** `a, b and c`, or `a, b and 7 more`. */
export function listed(items: readonly string[], most = 3): string {
  return lists.format(items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items);
}

export function duration(ms: number): string {
  if (ms >= 2 * DAY) return counted(Math.round(ms / DAY), 'day');
  if (ms >= 2 * HOUR) return counted(Math.round(ms / HOUR), 'hour');
  if (ms >= 2 * MINUTE) return counted(Math.round(ms / MINUTE), 'minute');
  return counted(Math.round(ms / SECOND), 'second');
}

export function byteSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${numeral(Math.round((10 * bytes) / 1024 ** power) / 10)} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

/** Lower-case words with single spaces, so that `Sadmind_Ping`, `sadmindPing` and `SADMIND-PING` read alike. */
export function plainWords(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/(\p{Ll})(\p{Lu}\p{L})/gu, '$1 $2')
    .replace(/(\p{Lu}{2})(\p{Lu}\p{Ll}{2})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** How many items a list in an explanation names. */
export const MOST_NAMED = 5;
