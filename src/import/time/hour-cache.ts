import { DAY, MINUTE, SECOND } from '../../model/time';
import { Cells } from '../../table/cells';
import { NONE } from '../../table/columns';
import { Dictionary } from '../../table/dictionary';
import { isDigit } from '../split/bytes';
import { parseTwoDigits } from './parse-bytes';
import { parseTimeText, type ParsedTime } from './parse';

const SPACE = 32;
const COMMA = 44;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
const MAX_TIME_LENGTH = 80;
/** Over ten years. Past these, the cells vary in something else than their time, and remembering gains nothing. */
const MAX_HOURS = 100_000;
/** Where `read` has put zeros. */
const BLANKED = /:00:00(?:([.,])0(0*))?/;

/**
 * Reads a time in any spelling that has `hh:mm:ss`. Only each distinct hour goes to `parseTimeText`, and the minutes
 * and seconds are added from the bytes.
 */
export class HourCache {
  private readonly hours = new Dictionary((text) => this.readHour(text));
  /** Its one cell is the time being read, with zeros for all that is less than an hour. */
  private readonly hour = new Cells();

  constructor(private readonly zoneGiven: boolean) {
    this.hour.use(new Uint8Array(MAX_TIME_LENGTH));
  }

  /** Nothing means that the whole text must go to `parseTimeText`. The result is valid until the next call. */
  read(cells: Cells, cell: number, dateCell: number): ParsedTime | undefined {
    const { bytes, starts, ends } = cells;
    const start = starts[cell];
    const end = ends[cell];
    let colon = start;
    while (colon < end && bytes[colon] !== COLON) colon++;
    if (colon + 6 > end || bytes[colon + 3] !== COLON || this.hours.size >= MAX_HOURS) return undefined;
    const minute = parseTwoDigits(bytes, colon + 1);
    const second = parseTwoDigits(bytes, colon + 4);
    const dateLength = dateCell === NONE ? 0 : ends[dateCell] - starts[dateCell] + 1;
    if (minute > 59 || second > 59 || dateLength + end - start > MAX_TIME_LENGTH) return undefined;

    const text = this.hour.bytes;
    let length = 0;
    if (dateCell !== NONE) {
      const isTimeOfDay = colon - start <= 2 && isDigit(bytes[start]) && isDigit(bytes[colon - 1]);
      if (!isTimeOfDay || cells.isEmpty(dateCell)) return undefined;
      for (let at = starts[dateCell]; at < ends[dateCell]; at++) text[length++] = bytes[at];
      text[length++] = SPACE;
    }
    const shift = length - start;
    for (let at = start; at < end; at++) text[length++] = bytes[at];
    let at = colon + shift;
    text[at + 1] = text[at + 2] = text[at + 4] = text[at + 5] = ZERO;
    at += 6;
    let micros = 0;
    if (at < length && (text[at] === DOT || text[at] === COMMA)) {
      for (let unit = 100_000; ++at < length && isDigit(text[at]); unit = (unit / 10) | 0) {
        micros += unit * (text[at] - ZERO);
        text[at] = ZERO;
      }
    }
    this.hour.count = 0;
    this.hour.push(0, length);
    const known = this.hours.decode(this.hour, 0);
    if (!known) return undefined;
    // Summed in the order of `parseTimeText`, so that a fraction is rounded alike.
    const { parsed, midnight, sinceMidnight } = known;
    parsed.time = midnight + (sinceMidnight + minute * MINUTE + second * SECOND + micros / 1000) - (parsed.offset ?? 0);
    return parsed;
  }

  /** Gives nothing unless the blanked digits prove to be the minutes, the seconds and their fraction. */
  private readHour(text: string): { parsed: ParsedTime; midnight: number; sinceMidnight: number } | undefined {
    const blanked = BLANKED.exec(text);
    const parsed = blanked?.index === text.indexOf(':') ? parseTimeText(text, this.zoneGiven) : undefined;
    if (!blanked || !parsed) return undefined;
    const fraction = blanked[1] ? `${blanked[1]}5${blanked[2]}` : '';
    const probe = parseTimeText(text.replace(BLANKED, `:59:58${fraction}`), this.zoneGiven);
    if (probe?.time !== parsed.time + 59 * MINUTE + 58 * SECOND + (fraction ? SECOND / 2 : 0)) return undefined;
    const wall = parsed.time + (parsed.offset ?? 0);
    return { parsed, midnight: wall - (wall % DAY), sinceMidnight: wall % DAY };
  }
}
