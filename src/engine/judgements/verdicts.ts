import type { Folded } from '../../analysis/fold';
import type { Judgement } from '../../model/chain';
import { isOfSignature, type EntryOf, type Match } from '../../model/triage';
import type { Anchors } from './anchors';

/** A verdict, and the part of it that names an alert. */
export interface Ruling {
  entry: EntryOf<'verdict'>;
  match: Match;
}

export const judgementIn = ({ action: { verdict }, by, at, note }: EntryOf<'verdict'>): Judgement | undefined =>
  verdict ? { verdict, by, at, note } : undefined;

/** Which verdict each alert has, and what that adds up to in each burst. The latest on an alert counts. */
export class Verdicts {
  /** The bursts that hold a judged alert, the most recently judged first. */
  readonly bursts: number[] = [];
  /** Newest first, after a blank that stands for no verdict. */
  private readonly rulings: (Ruling | undefined)[] = [undefined];
  private readonly ofAlert: Uint32Array;
  private readonly ofBurst: Uint32Array;
  private readonly judged: Uint32Array;
  private readonly openedAgain: Uint32Array;

  constructor(
    private readonly folded: Folded,
    anchors: Anchors,
    entries: EntryOf<'verdict'>[],
  ) {
    const { bursts, burstOf } = folded;
    this.ofAlert = new Uint32Array(burstOf.length);
    this.ofBurst = new Uint32Array(bursts.count);
    this.judged = new Uint32Array(bursts.count);
    this.openedAgain = new Uint32Array(bursts.count);
    for (const entry of entries.toReversed()) {
      const tally = entry.action.verdict ? this.judged : this.openedAgain;
      for (const match of entry.action.steps) {
        const ruling = this.rulings.push({ entry, match }) - 1;
        for (const alert of anchors.alertsOf(match)) {
          if (this.ofAlert[alert]) continue;
          const burst = burstOf[alert];
          this.ofAlert[alert] = ruling;
          tally[burst] += anchors.weightOf(alert, match);
          if (!entry.action.verdict || this.ofBurst[burst]) continue;
          this.ofBurst[burst] = ruling;
          this.bursts.push(burst);
        }
      }
    }
  }

  /** Also one that opened the alert again. */
  onAlert(alert: number): Ruling | undefined {
    return this.rulings[this.ofAlert[alert]];
  }

  /** The latest verdict on any of a burst's alerts. */
  latestIn(burst: number): Ruling | undefined {
    return this.rulings[this.ofBurst[burst]];
  }

  isClosed(burst: number): boolean {
    return this.judged[burst] === this.folded.bursts.alerts[burst];
  }

  judgedIn(burst: number): number {
    return this.judged[burst];
  }

  /** How many of a burst's alerts no verdict has ever been about. */
  newIn(burst: number): number {
    return this.folded.bursts.alerts[burst] - this.judged[burst] - this.openedAgain[burst];
  }

  /** It was judged with its chain or its step, and not in a sweep over its signature. */
  hasOwnVerdict(alert: number): boolean {
    const ruling = this.onAlert(alert);
    return !!ruling?.entry.action.verdict && !isOfSignature(ruling.match);
  }
}
