import { IANAZone, type Zone } from 'luxon';
import { InputError } from '../../model/errors';
import { DATE_ORDERS, type DateOrder, type SourceOptions } from '../../model/source';
import { DAY, MINUTE, SECOND } from '../../model/time';
import { formatDuration, quoteText } from '../../model/format';
import type { Cells } from '../../table/cells';
import { ensureCapacity, NONE, resizeColumn } from '../../table/columns';
import { getOrCreate } from '../../table/groups';
import { AmbiguousInputError } from '../ambiguous-input-error';
import { repairTwelveHourTimes } from './twelve-hour-clock';
import { cleanText } from '../../model/clean-text';
import { HourCache } from './hour-cache';
import { parseTimeBytes } from './parse-bytes';
import { toUtcMidnight, parseTimeText, type ParsedTime } from './parse';
import { parseZone } from './zones';

const LOCAL = 1;
const EITHER_ORDER = 2;
const YEARLESS = 4;
/** A step of this many months between neighbouring records is taken as a short step across New Year. */
const NEW_YEAR_STEP = 8;
const ORDER_WORDS = { dmy: 'day first', mdy: 'month first' };

export interface TimeReaderOptions extends Pick<SourceOptions, 'zone' | 'clockOffset' | 'year' | 'dateOrder'> {
  /** When the file was last changed. */
  modified?: number;
  /** An earlier answer for this header, used only if the rows settle nothing. */
  usualOrder?: DateOrder;
}

/** What a record itself states about its time. It goes before the analyst's options. */
export interface RecordTimeHints {
  zone?: Zone;
  format?: RegExp;
}

/** What the times in one range of a file leave open. */
export interface TimePart {
  flags: number;
  flagsByRow: Uint8Array;
  offsets: Map<number, number>;
  rowsByOrder: Record<DateOrder, number>;
  zoneNames: string[];
  zoneByRow: Uint16Array;
  mayLackAmPm: boolean;
  firstAmbiguousText: string;
}

/** Reads one file's times. What a cell leaves open (zone, year, order of day and month) is settled at the end. */
export class TimeReader {
  readonly assumed: string[] = [];
  /** Set if only the earlier answer settled the order. */
  rememberedOrder?: DateOrder;
  private flagsByRow = new Uint8Array(0);
  private readonly offsets = new Map<number, number>();
  private readonly rowsByOrder = { dmy: 0, mdy: 0 };
  /** The zones that records state, and for each row its zone's place here, from 1. */
  private readonly zones: Zone[] = [];
  private zoneByRow = new Uint16Array(0);
  /** No time so far has shown that its clock has 24 hours, or said AM or PM. */
  private mayLackAmPm = true;
  private readonly hours = new HourCache(false);
  private readonly hoursInZone = new HourCache(true);
  private flags = 0;
  private firstAmbiguousText = '';

  constructor(private readonly options: TimeReaderOptions) {
    if (options.zone && !IANAZone.isValidZone(options.zone)) {
      throw new InputError(`${quoteText(options.zone)} is not an IANA time zone, such as Europe/Berlin`);
    }
  }

  /** The provisional time of the alert in `row`, or why there is none. A date may stand in a cell of its own. */
  read(cells: Cells, timeCell: number, dateCell: number, row: number, hints?: RecordTimeHints): number | string {
    const cell = timeCell === NONE ? dateCell : timeCell;
    if (cell === NONE) return 'it has no time';
    const quick = parseTimeBytes(cells.bytes, cells.starts[cell], cells.ends[cell]);
    if (quick && !hints?.format) {
      this.mayLackAmPm = false;
      return this.note(quick, row, hints?.zone);
    }

    const { dateOrder, zone } = this.options;
    const zoneGiven = (zone ?? hints?.zone) !== undefined;
    const ownDate = cell === dateCell ? NONE : dateCell;
    const hours = zoneGiven ? this.hoursInZone : this.hours;
    const known = hints?.format ? undefined : hours.read(cells, cell, ownDate);
    const parsed = known ?? parseTimeText(joinDate(cells, cell, ownDate), zoneGiven, hints?.format);
    if (!parsed) return `${quoteText(joinDate(cells, cell, ownDate))} is not a time that can be read`;
    if (parsed.order === 'either') this.firstAmbiguousText ||= joinDate(cells, cell, ownDate);
    else if (dateOrder && parsed.order && parsed.order !== dateOrder) {
      return `${quoteText(joinDate(cells, cell, ownDate))} is not a date with the ${ORDER_WORDS[dateOrder]}`;
    }
    if (parsed.hasAmPm || parsed.zoned) this.mayLackAmPm = false;
    return this.note(parsed, row, hints?.zone);
  }

  toPart(rowCount: number): TimePart {
    const { flags, offsets, rowsByOrder, mayLackAmPm, firstAmbiguousText } = this;
    return {
      flags,
      offsets,
      rowsByOrder,
      mayLackAmPm,
      firstAmbiguousText,
      flagsByRow: this.flagsByRow.slice(0, rowCount),
      zoneNames: this.zones.map(({ name }) => name),
      zoneByRow: this.zoneByRow.slice(0, rowCount),
    };
  }

  /** Takes over what another reader has noted about the rows from `firstRow` on. */
  append(part: TimePart, firstRow: number): void {
    this.flags |= part.flags;
    this.mayLackAmPm &&= part.mayLackAmPm;
    this.firstAmbiguousText ||= part.firstAmbiguousText;
    for (const order of DATE_ORDERS) this.rowsByOrder[order] += part.rowsByOrder[order];
    for (const [row, offset] of part.offsets) this.offsets.set(firstRow + row, offset);
    if (!part.flags) return;
    this.flagsByRow = ensureCapacity(this.flagsByRow, firstRow + part.flagsByRow.length);
    this.flagsByRow.set(part.flagsByRow, firstRow);
    const zones = part.zoneNames.map(parseZone);
    part.zoneByRow.forEach((zone, row) => zone && this.noteZone(firstRow + row, zones[zone - 1]));
  }

  /** Turns provisional times into instants, in place. */
  resolve(times: Float64Array): void {
    this.flagsByRow = resizeColumn(this.flagsByRow, this.flags ? times.length : 0);
    const { clockOffset } = this.options;
    if (this.flags & EITHER_ORDER) this.resolveOrder(times);
    if (this.flags & YEARLESS) this.resolveYears(times);
    if (this.mayLackAmPm && repairTwelveHourTimes(times))
      this.assumed.push('Times have a 12-hour clock without AM or PM; their order tells which is which.');
    if (this.flags & LOCAL) this.resolveZones(times);
    if (clockOffset) {
      for (let row = 0; row < times.length; row++) times[row] += clockOffset * SECOND;
      this.assumed.push(
        `Times are moved ${formatDuration(Math.abs(clockOffset) * SECOND)} ${clockOffset > 0 ? 'on' : 'back'}.`,
      );
    }
  }

  private note({ time, zoned, offset, order, yearless }: ParsedTime, row: number, zone?: Zone): number {
    const flags = (zoned ? 0 : LOCAL) | (order === 'either' ? EITHER_ORDER : 0) | (yearless ? YEARLESS : 0);
    if (order && order !== 'either') this.rowsByOrder[order]++;
    // A row is read again if its record was left out after all.
    if (flags || row < this.flagsByRow.length) {
      this.flagsByRow = ensureCapacity(this.flagsByRow, row + 1);
      this.flagsByRow[row] = flags;
      this.flags |= flags;
      if (flags && offset) this.offsets.set(row, offset);
      if (zone || row < this.zoneByRow.length) this.noteZone(row, zone);
    }
    return time;
  }

  private noteZone(row: number, zone?: Zone): void {
    this.zoneByRow = ensureCapacity(this.zoneByRow, row + 1);
    this.zoneByRow[row] = zone ? this.zones.findIndex((other) => other.equals(zone)) + 1 || this.zones.push(zone) : 0;
  }

  /** Calls `change` with the date of each flagged row as its cell spelled it, and keeps the time of day. */
  private redate(times: Float64Array, flag: number, change: (date: Date) => number): void {
    for (let row = 0; row < times.length; row++) {
      if (!(this.flagsByRow[row] & flag)) continue;
      const midnight = Math.floor((times[row] + (this.offsets.get(row) ?? 0)) / DAY) * DAY;
      times[row] += change(new Date(midnight)) - midnight;
    }
  }

  private resolveOrder(times: Float64Array): void {
    const proven = DATE_ORDERS.filter((candidate) => this.rowsByOrder[candidate] > 0);
    const shown = proven.length === 1 ? proven[0] : undefined;
    const order = this.options.dateOrder ?? shown ?? (proven.length ? undefined : this.options.usualOrder);
    if (!order) {
      const cause = proven.length ? 'other rows disagree' : 'no row settles it';
      throw new AmbiguousInputError(
        'dateOrder',
        `${quoteText(this.firstAmbiguousText)} can have the day or the month first, and ${cause}`,
      );
    }
    this.assumed.push(`Dates have the ${ORDER_WORDS[order]}${order === shown ? ', as other rows show' : ''}.`);
    if (!this.options.dateOrder && !shown) this.rememberedOrder = order;
    if (order === 'dmy') return;
    this.redate(times, EITHER_ORDER, (date) =>
      toUtcMidnight(date.getUTCFullYear(), date.getUTCDate(), date.getUTCMonth() + 1),
    );
  }

  private resolveYears(times: Float64Array): void {
    const { year: given, modified } = this.options;
    const yearOffsets: number[] = [];
    let yearOffset = 0;
    let month = NaN;
    let firstYearOffset = 0;
    let lastYearOffset = 0;
    let latest = new Date(0);
    this.redate(times, YEARLESS, (date) => {
      const step = date.getUTCMonth() - month;
      if (Math.abs(step) >= NEW_YEAR_STEP) yearOffset -= Math.sign(step);
      month = date.getUTCMonth();
      yearOffsets.push(yearOffset);
      if (yearOffset > lastYearOffset || (yearOffset === lastYearOffset && date > latest)) {
        lastYearOffset = yearOffset;
        latest = date;
      }
      firstYearOffset = Math.min(firstYearOffset, yearOffset);
      return date.getTime();
    });

    const inYear = (date: Date, year: number): number => toUtcMidnight(year, date.getUTCMonth() + 1, date.getUTCDate());
    let first = given;
    if (first === undefined) {
      if (!modified)
        throw new AmbiguousInputError('year', 'its times name no year, and the file has no date to take one from');
      // A file cannot hold records from after it was written. A day's grace covers time zones.
      const written = new Date(modified + DAY).getUTCFullYear();
      const last = [0, 1, 2, 3, 4].map((back) => written - back).find((year) => inYear(latest, year) <= modified + DAY);
      first = (last ?? written) - (lastYearOffset - firstYearOffset);
    }
    const base = first - firstYearOffset;
    let next = 0;
    this.redate(times, YEARLESS, (date) => {
      const year = base + yearOffsets[next++];
      const time = inYear(date, year);
      if (Number.isNaN(time))
        throw new AmbiguousInputError('year', `its times name no year, and ${year} lacks one of its dates`);
      return time;
    });
    this.assumed.push(`Times name no year, and start in ${first}${given ? '' : ', going by the file’s date'}.`);
  }

  private resolveZones(times: Float64Array): void {
    const name = this.options.zone ?? 'UTC';
    const usual = name === 'UTC' ? undefined : IANAZone.create(name);
    const zoneByRow = resizeColumn(this.zoneByRow, this.zones.length ? times.length : 0);
    if (!this.zones.length || this.flagsByRow.some((flags, row) => flags & LOCAL && !zoneByRow[row]))
      this.assumed.push(`Times without a zone are in ${name}.`);
    if (!usual && !this.zones.length) return;
    const zones = [usual, ...this.zones].map((zone) => ({ zone, quarters: new Map<number, number[]>() }));
    const direction = times[0] <= times[times.length - 1] ? 1 : -1;
    let previous = -direction * Infinity;
    for (let row = 0; row < times.length; previous = times[row++]) {
      const { zone, quarters } = zones[zoneByRow[row] ?? 0];
      if (!zone || !(this.flagsByRow[row] & LOCAL)) continue;
      const wall = times[row];
      const offsets = getOrCreate(quarters, Math.floor(wall / (15 * MINUTE)), () => listOffsetsAt(zone, wall));
      // The autumn hour comes twice. Take its first pass unless that would turn the file's order round.
      const [first, second = first] = direction > 0 ? offsets : offsets.toReversed();
      times[row] = wall - (direction * (wall - first - previous) >= -MINUTE ? first : second);
    }
  }
}

/** A cell's text, behind its date if it is only a time of day. */
function joinDate(cells: Cells, cell: number, dateCell: number): string {
  const text = cleanText(cells.text(cell));
  return dateCell !== NONE && /^\d\d?[:.]\d\d(?!\.\d{4})/.test(text)
    ? `${cleanText(cells.text(dateCell))} ${text}`
    : text;
}

/** The offsets under which a zone's clocks show this time, earlier instant first. */
function listOffsetsAt(zone: Zone, wall: number): number[] {
  const near = [...new Set([wall - DAY, wall + DAY].map((time) => zone.offset(time) * MINUTE))];
  const valid = near.filter((offset) => zone.offset(wall - offset) * MINUTE === offset);
  return valid.length ? valid : near.slice(0, 1);
}
