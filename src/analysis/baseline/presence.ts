import type { Bursts } from '../../model/bursts';
import { countOccasions, getLastHour, getSightingHours, getSightingStart } from '../../model/memory';
import { DAY, SECOND } from '../../model/time';
import { NONE } from '../../table/columns';
import { CLOCK_TOLERANCE, OCCASION } from '../constants';

// The fields of one scope lie together, since scopes are visited in no order. Times are in seconds.
const BURSTS = 0;
const OCCASIONS = 1;
const DAYS = 2;
const SCHEDULED = 3;
const FIRST = 4;
const OCCASION_START = 5;
/** After the case's bursts, it is the midnight of the remembered day that `HOURS` is of. */
const DAY_START = 6;
const HOURS = 7;
const FIELD_COUNT = 8;

const OCCASION_SECONDS = OCCASION / SECOND;
const DAY_SECONDS = DAY / SECOND;
const TOLERANCE_SECONDS = CLOCK_TOLERANCE / SECOND;

const isWholeDays = (seconds: number): boolean => (seconds + TOLERANCE_SECONDS) % DAY_SECONDS <= 2 * TOLERANCE_SECONDS;

/**
 * Counts in how many bursts, occasions and days each scope, such as a series or a device, was present.
 * A day runs from its first alert, so the counts depend neither on a time zone nor on what else the case holds.
 */
export class PresenceCounter {
  private readonly fields: Uint32Array;

  constructor(scopes: number) {
    this.fields = new Uint32Array(scopes * FIELD_COUNT);
  }

  /** A copy with room for so many more scopes. */
  copy(room: number): PresenceCounter {
    const copy = new PresenceCounter(this.fields.length / FIELD_COUNT + room);
    copy.fields.set(this.fields);
    return copy;
  }

  /** Counts each of the case's bursts for its scope, and for its other scope unless that is `NONE`. */
  addBursts({ count, start, end }: Bursts, scopes: Int32Array, otherScopes?: Int32Array): void {
    for (let burst = 0; burst < count; burst++) {
      this.addBurst(scopes[burst], start[burst], end[burst]);
      if (otherScopes && otherScopes[burst] !== NONE) this.addBurst(otherScopes[burst], start[burst], end[burst]);
    }
  }

  /** Bursts must come in order of their start. */
  addBurst(scope: number, startTime: number, endTime: number): void {
    const { fields } = this;
    const at = scope * FIELD_COUNT;
    const start = Math.floor(startTime / SECOND);
    if (fields[at + BURSTS]++ === 0) fields[at + FIRST] = start;

    const sinceDay = start - fields[at + DAY_START];
    if (sinceDay >= DAY_SECONDS - TOLERANCE_SECONDS) {
      if (fields[at + DAYS]++ > 0 && isWholeDays(sinceDay)) fields[at + SCHEDULED]++;
      fields[at + DAY_START] = start;
    }
    if (start - fields[at + OCCASION_START] >= OCCASION_SECONDS) {
      fields[at + OCCASIONS]++;
      fields[at + OCCASION_START] = start;
    }
    if (endTime - startTime < OCCASION) return;
    this.extend(at + OCCASIONS, at + OCCASION_START, endTime / SECOND, OCCASION_SECONDS);
    this.extend(at + DAYS, at + DAY_START, endTime / SECOND, DAY_SECONDS);
  }

  /** Sightings of the site's memory must come after the case's bursts, with the latest day first. */
  addSighting(scope: number, day: number, sighting: number): void {
    const { fields } = this;
    const at = scope * FIELD_COUNT;
    const midnight = day * DAY_SECONDS;
    const start = midnight + getSightingStart(sighting) / SECOND;
    const known = fields[at + DAY_START] === midnight ? fields[at + HOURS] : 0;
    const hours = known | getSightingHours(sighting);
    if (hours === known) return;
    if (known === 0) {
      const gap = Math.abs(fields[at + FIRST] - start) | 0;
      const isCaseDay = fields[at + HOURS] === 0 && gap < DAY_SECONDS - TOLERANCE_SECONDS;
      if (!isCaseDay && fields[at + DAYS]++ > 0 && isWholeDays(gap)) fields[at + SCHEDULED]++;
    }
    if (fields[at + BURSTS] === 0 || start < fields[at + FIRST]) fields[at + FIRST] = start;
    const added = countOccasions(hours) - countOccasions(known);
    fields[at + BURSTS] += added;
    fields[at + OCCASIONS] += added;
    fields[at + OCCASION_START] = Math.max(
      fields[at + OCCASION_START],
      midnight + getLastHour(hours) * OCCASION_SECONDS,
    );
    fields[at + DAY_START] = midnight;
    fields[at + HOURS] = hours;
  }

  bursts(scope: number): number {
    return this.fields[scope * FIELD_COUNT + BURSTS];
  }

  occasions(scope: number): number {
    return this.fields[scope * FIELD_COUNT + OCCASIONS];
  }

  days(scope: number): number {
    return this.fields[scope * FIELD_COUNT + DAYS];
  }

  /** The days that began at the same time of day as the one before. */
  scheduled(scope: number): number {
    return this.fields[scope * FIELD_COUNT + SCHEDULED];
  }

  first(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIRST] * SECOND;
  }

  /** The time for which it was there, in days. A long silence, as before a wrongly dated alert, does not count. */
  span(scope: number): number {
    const at = scope * FIELD_COUNT;
    const seconds = this.fields[at + OCCASION_START] + OCCASION_SECONDS - this.fields[at + FIRST];
    return Math.min(this.fields[at + DAYS], seconds / DAY_SECONDS);
  }

  /** Counts the further whole periods that a long burst runs through. */
  private extend(count: number, mark: number, end: number, length: number): void {
    const periods = Math.max(0, Math.floor((end - this.fields[mark]) / length));
    this.fields[count] += periods;
    this.fields[mark] += periods * length;
  }
}
