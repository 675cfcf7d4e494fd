import { HOUR, MINUTE, SECOND } from '../../model/time';
import { isDigit } from '../split/bytes';
import { toUtcMidnight, parseNumericTime, type ParsedTime } from './parse';

const SPACE = 32;
const PLUS = 43;
const DASH = 45;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
const T = 84;
const Z = 90;
const shared: ParsedTime = { time: 0, zoned: false };
const last = { date: 0, midnight: NaN };
const NO_NUMBER = 100;

/**
 * Reads ISO 8601 and epochs straight from bytes, since nearly every large export uses one of them.
 * Anything else gives nothing, and goes to `parseTimeText`. The result is valid until the next call.
 */
export function parseTimeBytes(bytes: Uint8Array, start: number, end: number): ParsedTime | undefined {
  const length = end - start;
  if (length >= 19 && bytes[start + 4] === DASH) return parseIso(bytes, start, end);
  if (length > 11 && length <= 17 && bytes[start + 10] === DOT) return parseFractionalEpoch(bytes, start, end);
  if (length === 10 || length === 13) return parseNumericTime(parseDigits(bytes, start, length));
  if (length !== 16 && length !== 19) return undefined;
  // In two parts, so that the sum is rounded only once, as by `Number`.
  return parseNumericTime(parseDigits(bytes, start, length - 9) * 1e9 + parseDigits(bytes, end - 9, 9));
}

/** Seconds and up to six decimals, as Zeek writes them. All digits make an exact whole number, so this rounds as `Number` does. */
function parseFractionalEpoch(bytes: Uint8Array, start: number, end: number): ParsedTime | undefined {
  const decimals = end - start - 11;
  const scale = 10 ** decimals;
  const scaled = parseDigits(bytes, start, 10) * scale + parseDigits(bytes, start + 11, decimals);
  return Number.isSafeInteger(scaled) ? parseNumericTime(scaled / scale) : undefined;
}

function parseIso(bytes: Uint8Array, start: number, end: number): ParsedTime | undefined {
  const middle = bytes[start + 10];
  const marked = bytes[start + 7] === DASH && bytes[start + 13] === COLON && bytes[start + 16] === COLON;
  if (!marked || (middle !== T && middle !== SPACE)) return undefined;
  const century = parseTwoDigits(bytes, start);
  const year = parseTwoDigits(bytes, start + 2);
  const month = parseTwoDigits(bytes, start + 5);
  const day = parseTwoDigits(bytes, start + 8);
  const hour = parseTwoDigits(bytes, start + 11);
  const minute = parseTwoDigits(bytes, start + 14);
  const second = parseTwoDigits(bytes, start + 17);
  if (century > 99 || year > 99 || month > 12 || day > 31 || hour > 23 || minute > 59 || second > 59) return undefined;
  const date = ((century * 100 + year) * 100 + month) * 100 + day;
  if (date !== last.date) {
    last.date = date;
    last.midnight = toUtcMidnight(century * 100 + year, month, day);
  }

  let at = start + 19;
  let micros = 0;
  if (at + 1 < end && bytes[at] === DOT) {
    for (let unit = 100_000; ++at < end && isDigit(bytes[at]); unit = (unit / 10) | 0)
      micros += unit * (bytes[at] - ZERO);
    if (at === start + 20) return undefined;
  }
  const offset = at === end ? 0 : parseOffset(bytes, at, end);
  shared.time = last.midnight + (hour * HOUR + minute * MINUTE + second * SECOND + micros / 1000) - offset;
  shared.zoned = at < end;
  return Number.isNaN(shared.time) ? undefined : shared;
}

function parseOffset(bytes: Uint8Array, at: number, end: number): number {
  if (end - at === 1) return bytes[at] === Z ? 0 : NaN;
  if (bytes[at] !== PLUS && bytes[at] !== DASH) return NaN;
  const sign = bytes[at] === PLUS ? 1 : -1;
  if (end - at !== (bytes[at + 3] === COLON ? 6 : 5)) return NaN;
  const hours = parseTwoDigits(bytes, at + 1);
  const minutes = parseTwoDigits(bytes, end - 2);
  return hours < 14 && minutes < 60 ? sign * (hours * HOUR + minutes * MINUTE) : NaN;
}

/** A small integer even if they are no digits, since NaN would make every sum a floating-point one. */
export function parseTwoDigits(bytes: Uint8Array, at: number): number {
  const tens = bytes[at] - ZERO;
  const units = bytes[at + 1] - ZERO;
  return tens >>> 0 > 9 || units >>> 0 > 9 ? NO_NUMBER : tens * 10 + units;
}

function parseDigits(bytes: Uint8Array, start: number, count: number): number {
  let value = 0;
  for (let at = start; at < start + count; at++) {
    if (!isDigit(bytes[at])) return NaN;
    value = value * 10 + bytes[at] - ZERO;
  }
  return value;
}
