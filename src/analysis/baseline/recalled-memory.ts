import type { Bursts } from '../../model/bursts';
import type { RememberedDay } from '../../model/memory';

/** The site's memory, in the numbers of one case. */
export interface RecalledMemory {
  /**
   * The case's bursts. Past its `count`, the columns go on with one burst for each series that only the memory has, and
   * from `stepsFrom` with the earlier bursts that may be steps of a chain.
   */
  bursts: Bursts;
  stepsFrom: number;
  /** What counts towards normal. */
  days: RememberedDay[];
  /** The threats that were closed as harmless again and again, and never confirmed, each with the sites where that was. */
  oftenDismissed: ReadonlyMap<number, string[]>;
  /** Whether verdicts have made this a habit, however lately it began. */
  isAccepted: (threat: number, source: number, target: number) => boolean;
}
