import type { DateOrder } from '../../model/source';
import { DAY, HOUR, MINUTE, SECOND } from '../../model/time';
import { parseFixedOffset, ZONE_HOURS } from './zones';

/** A time as a cell gives it, before the file as a whole settles what the cell leaves open. */
export interface ParsedTime {
  /** The instant if the zone is known, else the wall-clock time as though it were UTC. */
  time: number;
  zoned: boolean;
  /** The offset that the cell named, which has already been taken off `time`. */
  offset?: number;
  /** Which order of day and month the cell allows. Where it allows either, `time` has the day first. */
  order?: DateOrder | 'either';
  /** `time` is in the placeholder year. */
  yearless?: boolean;
  /** It says AM or PM. */
  hasAmPm?: boolean;
}

/** A leap year, so that 29 February can be held until the real year is known. */
const PLACEHOLDER_YEAR = 2000;
const EARLIEST = Date.UTC(1980, 0);
const LATEST = Date.UTC(2100, 0);
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

const pattern = String.raw;
const WEEKDAY = pattern`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?`;
const NAME = pattern`(?<name>(?:${MONTHS.join('|')})[a-z]{0,6})\.?`;
const DAY_OF_MONTH = pattern`(?<day>\d\d?)(?:st|nd|rd|th|\.)?`;
const CLOCK = pattern`(?<hour>\d\d?)(?<mark>[:.-])(?<minute>\d\d)(?:\k<mark>(?<second>\d\d)(?:[.,:](?<fraction>\d+))?)?(?: ?(?<half>[ap])\.?m\.?)?`;
const ZONE = pattern`(?: ?(?<abbreviation>[a-z]{1,4})? ?(?:(?<sign>[+-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?)?(?: [a-z]{3,4}| \((?<remark>.*)\)|\[.*\])?)`;
const THEN_CLOCK = pattern`(?:(?:t|,? (?:@ |at |- )?|[_:-])${CLOCK}${ZONE})?`;

const TIME_PATTERNS = [
  pattern`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${THEN_CLOCK}`,
  // Snort and Suricata join date and time with a dash, and put the month first. Snort 3 starts with the year.
  pattern`(?<year>1[3-9]|[2-9]\d)/(?<month>\d\d)/(?<day>\d\d)-${CLOCK}`,
  pattern`(?<month>\d\d)/(?<day>\d\d)(?:/(?<year>\d{4}|\d\d))?-${CLOCK}${ZONE}`,
  // Without a year. These come first, since the hour could pass for one.
  pattern`${DAY_OF_MONTH} ${NAME},? ${CLOCK}${ZONE}`,
  pattern`(?<day>\d\d?)\. ?(?<month>\d\d?)\. ${CLOCK}${ZONE}`,
  // No country writes dotted dates with the month first.
  pattern`(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4}|\d\d)${THEN_CLOCK}`,
  pattern`(?<first>\d\d?)[/-](?<other>\d\d?)[/-](?<year>\d{4}|\d\d)${THEN_CLOCK}`,
  // An hourly historian may give no minutes.
  pattern`(?<first>\d\d?)[/-](?<other>\d\d?)[/-](?<year>\d{4}|\d\d) (?<hour>\d\d)`,
  pattern`(?<first>\d\d?)/(?<other>\d\d?) ${CLOCK}${ZONE}`,
  pattern`${NAME}[ /-]${DAY_OF_MONTH},?[ /-](?<year>\d{4})${THEN_CLOCK}`,
  pattern`${DAY_OF_MONTH}[ /-]?${NAME},?[ /-]?(?<year>\d{4}|\d\d)${THEN_CLOCK}`,
  pattern`(?<year>\d{4})[ /-]${NAME}[ /-]${DAY_OF_MONTH}${THEN_CLOCK}`,
  pattern`${NAME} ${DAY_OF_MONTH},? ${CLOCK}${ZONE}(?: (?<year>\d{4}))?`,
  pattern`(?<year>(?:19|20)\d\d)(?<month>\d\d)(?<day>\d\d)(?:[t _-]?(?<hour>\d\d):?(?<minute>\d\d):?(?<second>\d\d)(?:\.(?<fraction>\d+))?${ZONE})?`,
].map((timePattern) => new RegExp(`^${WEEKDAY}${timePattern}$`));

/** Milliseconds for a calendar date, or NaN if there is no such date. */
export function toUtcMidnight(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month - 1, day);
  // `Date.UTC` takes a year below 100 for one of the 1900s.
  const exists = year >= 100 && month >= 1 && month <= 12 && day >= 1 && (day <= 28 || time < Date.UTC(year, month, 1));
  return exists && time >= EARLIEST && time < LATEST ? time : NaN;
}

/** An epoch in seconds, milliseconds, microseconds or nanoseconds, or an Excel serial date. The ranges do not meet. */
export function parseNumericTime(value: number): ParsedTime | undefined {
  for (let unit = SECOND; unit > 1e-7; unit /= 1000) {
    const time = value * unit;
    if (time >= EARLIEST && time < LATEST) return { time: Math.round(time * 1000) / 1000, zoned: true };
  }
  const time = Math.round(EXCEL_EPOCH + value * DAY);
  return time >= EARLIEST && time < LATEST ? { time, zoned: false } : undefined;
}

/** Reads any spelling that we know. `zoneGiven` lets an abbreviation that we don't know stand for the source's zone. */
export function parseTimeText(cell: string, zoneGiven = false, stated?: RegExp): ParsedTime | undefined {
  if (cell.length > 80 || !/\d/.test(cell)) return undefined;
  const text = cell
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^(?:\[(.*)\]$|\/date\((.*)\)\/$|['[])/, '$1$2');
  for (const timePattern of stated ? [stated, ...TIME_PATTERNS] : TIME_PATTERNS) {
    const parts = timePattern.exec(text)?.groups;
    const parsed = parts && assemble(parts, zoneGiven);
    if (parsed) return parsed;
  }
  // A spreadsheet's 1.64221E+12 has lost the time of day, so an exponent needs ten digits before it.
  return /^\d+(?:[.,]\d+)?$|^\d[.,]\d{9,}e\+?\d+$/.test(text)
    ? parseNumericTime(Number(text.replace(',', '.')))
    : undefined;
}

/** The letters of a Java date pattern, as parts of a spelling. */
const PATTERN_LETTERS: Record<string, string> = {
  y: pattern`(?<year>\d{4}|\d\d)`,
  yy: pattern`(?<year>\d\d)`,
  M: pattern`(?<month>\d\d?)`,
  MMM: NAME,
  MMMM: NAME,
  d: pattern`(?<day>\d\d?)`,
  H: pattern`(?<hour>\d\d?)`,
  h: pattern`(?<hour>\d\d?)`,
  m: pattern`(?<minute>\d\d)`,
  s: pattern`(?<second>\d\d)`,
  S: pattern`(?<fraction>\d+)`,
  a: '(?<half>[ap])m',
  E: '[a-z]+',
  z: ZONE,
  Z: ZONE,
  X: ZONE,
};

/** The spelling that a record states for its own time, such as LEEF's `yy/MM/dd HH:mm:ss`. */
export function compileTimeFormat(format: string): RegExp | undefined {
  const escape = (text: string): string => text.toLowerCase().replace(/[^\w ]/g, '\\$&');
  const source = format
    .slice(0, 60)
    .replace(/'([^']*)'|([a-z])\2*|./gi, (token, literal?: string, letter?: string) =>
      letter ? (PATTERN_LETTERS[token] ?? PATTERN_LETTERS[letter] ?? '(?!)') : escape(literal ?? token),
    );
  const groups: string[] = source.match(/\(\?<\w+>/g) ?? [];
  return new Set(groups).size === groups.length ? new RegExp(`^${source}$`) : undefined;
}

type TimeParts = Record<string, string | undefined>;

function assemble(parts: TimeParts, zoneGiven: boolean): ParsedTime | undefined {
  const year = parts.year ? toFullYear(parts.year) : PLACEHOLDER_YEAR;
  let month = parts.name ? MONTHS.indexOf(parts.name.slice(0, 3)) + 1 : Number(parts.month);
  let day = Number(parts.day);
  let order: ParsedTime['order'];
  if (parts.first) {
    day = Number(parts.first);
    month = Number(parts.other);
    if (month > 12) order = 'mdy';
    else if (day !== month) order = day > 12 ? 'dmy' : 'either';
    if (order === 'mdy') [day, month] = [month, day];
  }
  const offset = parseOffset(parts, zoneGiven);
  const time = toUtcMidnight(year, month, day) + parseTimeOfDay(parts) - (offset ?? 0);
  return Number.isNaN(time)
    ? undefined
    : { time, zoned: offset !== undefined, offset, order, yearless: !parts.year, hasAmPm: !!parts.half };
}

function toFullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 80 ? 2000 : 1900);
}

function parseTimeOfDay({ hour = '0', minute = '0', second = '0', fraction = '0', half }: TimeParts): number {
  const h = Number(hour);
  const m = Number(minute);
  const s = Number(second);
  if (h > (half ? 12 : 23) || m > 59 || s > 60) return NaN;
  const hours = half ? (h % 12) + (half === 'p' ? 12 : 0) : h;
  return hours * HOUR + m * MINUTE + s * SECOND + Number(fraction.padEnd(6, '0').slice(0, 6)) / 1000;
}

/** No zone is further from UTC. */
const checkOffset = (offset: number): number => (Math.abs(offset) > 14 * HOUR ? NaN : offset);

function parseOffset(parts: TimeParts, zoneGiven: boolean): number | undefined {
  const { abbreviation, sign, hours, minutes = '0', remark } = parts;
  if (sign) {
    const offset = Number(hours) * HOUR + Number(minutes) * MINUTE;
    return Number(minutes) > 59 ? NaN : checkOffset(sign === '-' ? -offset : offset);
  }
  const bracketed = abbreviation || !remark ? undefined : parseFixedOffset(remark);
  if (bracketed !== undefined) return checkOffset(bracketed * MINUTE);
  if (!abbreviation || (zoneGiven && !ZONE_HOURS.has(abbreviation))) return undefined;
  return (ZONE_HOURS.get(abbreviation) ?? NaN) * HOUR;
}
