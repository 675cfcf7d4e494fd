import { DAY, MINUTE } from '../model/time';

const SAME_TIME_OF_DAY = (10 * MINUTE) / DAY;
// One scope's figures lie side by side, so that a look-up among millions costs one cache miss.
const [COUNT, FIRST, UNTIL, DAILY, STRIDE] = [0, 1, 2, 3, 4];

/** Counts occasions: the slots of time in which anything of one scope happened. Times are in slots into the capture. */
export class Occasions {
  private readonly figures: Float32Array;

  constructor(
    scopes: number,
    private readonly slotsInCapture: number,
    private readonly slotsPerDay: number,
  ) {
    this.figures = new Float32Array(STRIDE * scopes);
  }

  /** In order of their start. */
  note(scope: number, start: number, end: number): void {
    const { figures } = this;
    const at = STRIDE * scope;
    if (figures[at + COUNT] === 0) figures[at + FIRST] = start;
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

  /** Something frequent that was absent for much of the capture has started; it was not there all along. */
  isNew(scope: number): boolean {
    const count = this.count(scope);
    if (count < 3) return false;
    const quiet = this.figures[STRIDE * scope + FIRST];
    return (
      quiet > this.slotsInCapture / 4 && (quiet * (count - 1)) / (this.figures[STRIDE * scope + UNTIL] - quiet) > 12
    );
  }
}
