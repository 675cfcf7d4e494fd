import type { Bursts } from '../../model/bursts';
import {
  countOccasions,
  getLastHour,
  getSightingHours,
  getSightingStart,
  type RememberedDay,
} from '../../model/memory';
import { DAY, SECOND } from '../../model/time';
import { NONE } from '../../table/columns';
import { CLOCK_TOLERANCE, OCCASION } from '../constants';

// The fields of one scope lie together, since scopes are visited in no order.
const FIELD = { bursts: 0, occasions: 1, days: 2, scheduled: 3, first: 4, occasionStart: 5, dayStart: 6 } as const;
const FIELD_COUNT = Object.keys(FIELD).length;

const OCCASION_SECONDS = OCCASION / SECOND;
const DAY_SECONDS = DAY / SECOND;
const TOLERANCE_SECONDS = CLOCK_TOLERANCE / SECOND;

const isWholeDays = (seconds: number): boolean => (seconds + TOLERANCE_SECONDS) % DAY_SECONDS <= 2 * TOLERANCE_SECONDS;

/**
 * Counts in how many bursts, occasions and days each scope, such as a series or a device, was present.
 * A day runs from its first alert, so the counts depend neither on a time zone nor on what else the case holds.
 */
export class PresenceCounter {
  protected readonly fields: Uint32Array;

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

  /** The same for the memory's sightings, after the case's bursts. Here the scopes are those of each series. */
  addRememberedDays(days: RememberedDay[], scopes: Int32Array, otherScopes?: Int32Array): void {
    const remembered = new RememberedPresenceCounter(this.fields.length / FIELD_COUNT);
    for (const { day, series, sightings } of days) {
      for (let at = 0; at < series.length; at++) {
        const start = getSightingStart(sightings[at]);
        const hours = getSightingHours(sightings[at]);
        remembered.addDay(scopes[series[at]], day, start, hours);
        if (otherScopes && otherScopes[series[at]] !== NONE)
          remembered.addDay(otherScopes[series[at]], day, start, hours);
      }
    }
    this.include(remembered);
  }

  /** Bursts must come in order of their start. */
  addBurst(scope: number, startTime: number, endTime: number): void {
    const { fields } = this;
    const at = scope * FIELD_COUNT;
    const start = Math.floor(startTime / SECOND);
    if (fields[at + FIELD.bursts]++ === 0) fields[at + FIELD.first] = start;

    const sinceDay = start - fields[at + FIELD.dayStart];
    if (sinceDay >= DAY_SECONDS - TOLERANCE_SECONDS) {
      if (fields[at + FIELD.days]++ > 0 && isWholeDays(sinceDay)) fields[at + FIELD.scheduled]++;
      fields[at + FIELD.dayStart] = start;
    }
    if (start - fields[at + FIELD.occasionStart] >= OCCASION_SECONDS) {
      fields[at + FIELD.occasions]++;
      fields[at + FIELD.occasionStart] = start;
    }
    if (endTime - startTime < OCCASION) return;
    this.extend(at + FIELD.occasions, at + FIELD.occasionStart, endTime / SECOND, OCCASION_SECONDS);
    this.extend(at + FIELD.days, at + FIELD.dayStart, endTime / SECOND, DAY_SECONDS);
  }

  /** Adds the counts from the site's memory, once the case's own are complete. */
  include(remembered: RememberedPresenceCounter): void {
    remembered.endDay();
    const { fields } = this;
    const past = remembered.fields;
    for (let at = 0; at < fields.length; at += FIELD_COUNT) {
      if (past[at + FIELD.bursts] === 0) continue;
      const first = fields[at + FIELD.bursts] ? fields[at + FIELD.first] : Infinity;
      const gap = Math.abs(first - past[at + FIELD.dayStart]);
      for (let count = FIELD.bursts; count <= FIELD.scheduled; count++) fields[at + count] += past[at + count];
      if (gap < DAY_SECONDS - TOLERANCE_SECONDS) fields[at + FIELD.days]--;
      else if (isWholeDays(gap)) fields[at + FIELD.scheduled]++;
      fields[at + FIELD.first] = Math.min(first, past[at + FIELD.first]);
      fields[at + FIELD.occasionStart] = Math.max(fields[at + FIELD.occasionStart], past[at + FIELD.occasionStart]);
    }
  }

  bursts(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIELD.bursts];
  }

  occasions(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIELD.occasions];
  }

  days(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIELD.days];
  }

  /** The days that began at the same time of day as the one before. */
  scheduled(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIELD.scheduled];
  }

  first(scope: number): number {
    return this.fields[scope * FIELD_COUNT + FIELD.first] * SECOND;
  }

  /** The time for which it was there, in days. A long silence, as before a wrongly dated alert, does not count. */
  span(scope: number): number {
    const at = scope * FIELD_COUNT;
    const seconds = this.fields[at + FIELD.occasionStart] + OCCASION_SECONDS - this.fields[at + FIELD.first];
    return Math.min(this.fields[at + FIELD.days], seconds / DAY_SECONDS);
  }

  /** Counts the further whole periods that a long burst runs through. */
  private extend(count: number, mark: number, end: number, length: number): void {
    const periods = Math.max(0, Math.floor((end - this.fields[mark]) / length));
    this.fields[count] += periods;
    this.fields[mark] += periods * length;
  }
}

/** The same counts from the site's memory, which knows the hours of each day. */
export class RememberedPresenceCounter extends PresenceCounter {
  // A day is first gathered in these small arrays, since many of its sightings may be of one scope.
  private readonly hours = new Int32Array(this.fields.length / FIELD_COUNT);
  private readonly starts = new Int32Array(this.hours.length);
  private readonly present = new Int32Array(this.hours.length);
  private presentCount = 0;
  private day = 0;

  /** Days must come in order. `start` is from midnight, and `hours` has a bit for each hour with alerts. */
  addDay(scope: number, day: number, start: number, hours: number): void {
    if (day !== this.day) this.endDay(day);
    const before = this.hours[scope];
    if (before === 0) this.present[this.presentCount++] = scope;
    if (before === 0 || start < this.starts[scope]) this.starts[scope] = start;
    this.hours[scope] = before | hours;
  }

  endDay(next = this.day): void {
    const { fields, present } = this;
    const midnight = this.day * DAY_SECONDS;
    for (let i = 0; i < this.presentCount; i++) {
      const at = present[i] * FIELD_COUNT;
      const hours = this.hours[present[i]];
      const start = midnight + Math.floor(this.starts[present[i]] / SECOND);
      if (fields[at + FIELD.days]++ === 0) fields[at + FIELD.first] = start;
      else if (isWholeDays((start - fields[at + FIELD.dayStart]) | 0)) fields[at + FIELD.scheduled]++;
      const occasions = countOccasions(hours);
      fields[at + FIELD.bursts] += occasions;
      fields[at + FIELD.occasions] += occasions;
      fields[at + FIELD.dayStart] = start;
      fields[at + FIELD.occasionStart] = midnight + getLastHour(hours) * OCCASION_SECONDS;
      this.hours[present[i]] = 0;
    }
    this.presentCount = 0;
    this.day = next;
  }
}
