import { ENOUGH_DAYS, ESTABLISHED_FROM, FAN_FROM, NEW_FROM } from '../constants';

/** At the rate of its repeats over its span, it should have come often in the quiet before. Both are in days. */
export const beganAfterQuiet = (quiet: number, repeats: number, span: number): boolean =>
  repeats >= ESTABLISHED_FROM && quiet * repeats >= NEW_FROM * span;

/** How often a series, and similar ones, have occurred. A series is one threat between the same ends. */
export class SeriesHistory {
  /** It happens on one device, with no source. */
  isLocal = false;
  /** The days on which its signature or its devices raised any alert. */
  watchedDays = 0;
  /** The same as a length of time, which may be a part of one day. */
  watched = 0;
  /** Its bursts, occasions and days beyond the first. */
  bursts = 0;
  occasions = 0;
  days = 0;
  /** Those of the days on which it came at the same time of day. */
  scheduled = 0;
  /** The days from its first occasion to its last, and those for which its devices were watched before. */
  span = 0;
  quietDays = 0;
  /** One of its devices began something else that is rare and suspect at the same time. */
  hasJointOnset = false;
  /** Further occasions with this threat from this actor. All outside addresses count as one actor. */
  actorOccasions = 0;
  /** The days from that actor's first alert of this threat to its last. */
  actorSpan = 0;
  /** The days before that first alert for which its devices were watched. */
  actorQuietDays = 0;
  /** That actor's other series with this threat. */
  actorSeries = 0;
  /** Further occasions with this threat from other actors. */
  otherOccasions = 0;
  /** The other inside devices that show this threat. */
  peers = 0;
  /** The other threats with a tactic that came just once from its source to its target. */
  otherAttempts = 0;

  /** It has come again, but is no habit. */
  get isNew(): boolean {
    if (this.hasJointOnset && this.quietDays * this.occasions > this.span) return true;
    return beganAfterQuiet(this.quietDays, this.occasions, this.span);
  }

  /** Its actor has done the same to others, but that is no habit. */
  get isNewForActor(): boolean {
    return beganAfterQuiet(this.actorQuietDays, this.actorOccasions, this.actorSpan);
  }

  /** Its actor has hardly ever done this. Keeping a schedule against other devices, as a scanner does, is not rare. */
  get isRare(): boolean {
    const occasions = (this.isNew ? 0 : this.occasions) + (this.isNewForActor ? 0 : this.actorOccasions);
    return occasions <= (this.isShort ? 0 : ESTABLISHED_FROM) && (this.isLocal || this.scheduled < ESTABLISHED_FROM);
  }

  /** Its actor does this to many devices. */
  get isSweep(): boolean {
    return this.actorSeries + 1 >= FAN_FROM;
  }

  /** It does so within a day, and to this device just once. */
  get isFirstSweep(): boolean {
    return this.isSweep && this.actorSpan <= 1 && this.occasions === 0;
  }

  get isEstablished(): boolean {
    const occasions = (this.isNew ? 0 : this.occasions) + this.actorOccasions + this.otherOccasions;
    return Math.max(occasions, this.peers) >= ESTABLISHED_FROM;
  }

  get isShort(): boolean {
    return this.watchedDays < ENOUGH_DAYS;
  }
}

/** The conclusions from a history. These are kept for every series, as a byte each. */
export type HistoryFlags = Pick<SeriesHistory, 'isNew' | 'isRare' | 'isEstablished' | 'isShort' | 'isFirstSweep'>;

const FLAGS_BY_BITS: HistoryFlags[] = Array.from({ length: 1 << 5 }, (_, bits) => ({
  isNew: (bits & 1) > 0,
  isRare: (bits & 2) > 0,
  isEstablished: (bits & 4) > 0,
  isShort: (bits & 8) > 0,
  isFirstSweep: (bits & 16) > 0,
}));

export const packHistoryFlags = ({ isNew, isRare, isEstablished, isShort, isFirstSweep }: HistoryFlags): number =>
  Number(isNew) + 2 * Number(isRare) + 4 * Number(isEstablished) + 8 * Number(isShort) + 16 * Number(isFirstSweep);

export const unpackHistoryFlags = (bits: number): HistoryFlags => FLAGS_BY_BITS[bits];
