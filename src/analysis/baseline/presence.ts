import { DAY, SECOND } from '../../model/time';
import { CLOCK_TOLERANCE, OCCASION } from '../constants';

// The fields of one scope lie together, since scopes are visited in no order.
const FIELD = { bursts: 0, occasions: 1, days: 2, scheduled: 3, first: 4, occasionStart: 5, dayStart: 6 } as const;
const FIELD_COUNT = Object.keys(FIELD).length;

const OCCASION_SECONDS = OCCASION / SECOND;
const DAY_SECONDS = DAY / SECOND;
const TOLERANCE_SECONDS = CLOCK_TOLERANCE / SECOND;

/**
 * Counts in how many bursts, occasions and days each scope, such as a series or a device, was present.
 * A day runs from its first alert, so the counts depend neither on a time zone nor on what else the case holds.
 */
export class Presence {
  private readonly fields: Uint32Array;

  constructor(scopes: number) {
    this.fields = new Uint32Array(scopes * FIELD_COUNT);
  }

  /** Bursts must come in order of their start. */
  note(scope: number, startTime: number, endTime: number): void {
    const { fields } = this;
    const at = scope * FIELD_COUNT;
    const start = Math.floor(startTime / SECOND);
    if (fields[at + FIELD.bursts]++ === 0) fields[at + FIELD.first] = start;

    const sinceDay = start - fields[at + FIELD.dayStart];
    if (sinceDay >= DAY_SECONDS - TOLERANCE_SECONDS) {
      const isSameTimeOfDay = (sinceDay + TOLERANCE_SECONDS) % DAY_SECONDS <= 2 * TOLERANCE_SECONDS;
      if (fields[at + FIELD.days]++ > 0 && isSameTimeOfDay) fields[at + FIELD.scheduled]++;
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
