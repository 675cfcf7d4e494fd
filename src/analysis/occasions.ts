import { DAY, MINUTE } from '../model/time';

const SAME_TIME_OF_DAY = (10 * MINUTE) / DAY;
const LEAST_SLOTS = 12;
// One scope's figures lie side by side, so that a look-up among millions costs one cache miss.
const [COUNT, FIRST, UNTIL, DAILY, STRIDE] = [0, 1, 2, 3, 4];

/** Counts occasions: the slots of time in which anything of one scope happened. Times are in slots into the capture. */
export class Occasions {
  private readonly figures: Float32Array;
  /** From when each scope could have been seen. Apart from the rest, since it is nearly always 0. */
  private readonly since: Float32Array;

  constructor(
    scopes: number,
    private readonly slotsInCapture: number,
    private readonly slotsPerDay: number,
  ) {
    this.figures = new Float32Array(STRIDE * scopes);
    this.since = new Float32Array(scopes);
  }

  /** In order of their start. `since` is when its sensor began, if it came with a late one. */
  note(scope: number, start: number, end: number, since: number): void {
    const { figures } = this;
    const at = STRIDE * scope;
    if (figures[at + COUNT] === 0) figures[at + FIRST] = start;
    if (since && figures[at + COUNT] === 0) this.since[scope] = since;
    const from = figures[at + COUNT] ? Math.max(start, figures[at + UNTIL]) : start;
    if (end < from) return;
    const days = (start - figures[at + FIRST]) / this.slotsPerDay;
    if (days > 0.5 && Math.abs(days - Math.round(days)) < SAME_TIME_OF_DAY) figures[at + DAILY]++;
    const slots = Math.floor(end - from) + 1;
    figures[at + COUNT] += slots;
    figures[at + UNTIL] = from + slots;
  }

  count(scope: number): number {
    return this.figures[STRIDE * scope + COUNT];
  }

  /** Many of its occasions came a whole number of days after the first. */
  isDaily(scope: number): boolean {
    return this.figures[STRIDE * scope + DAILY] > this.count(scope) / 4;
  }

  /** For how many slots it was watched. A few hours cannot show what is normal, so they count as more. */
  watched(scope: number): number {
    return Math.max(LEAST_SLOTS, this.slotsInCapture - this.since[scope]);
  }

  /** Something frequent that was absent for much of the capture has started, unless it came with its sensor. */
  isNew(scope: number): boolean {
    const count = this.count(scope);
    if (count < 3) return false;
    const quiet = this.figures[STRIDE * scope + FIRST];
    const missed = (quiet * (count - 1)) / (this.figures[STRIDE * scope + UNTIL] - quiet);
    return missed > 12 && !this.since[scope] && quiet > this.watched(scope) / 4;
  }
}
