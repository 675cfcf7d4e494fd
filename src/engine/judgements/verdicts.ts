import type { Folded } from '../../analysis/fold';
import type { Judgement } from '../../model/chain';
import { isOfSignature, type EntryOf, type Match } from '../../model/triage';
import type { Anchors } from './anchors';
import type { Conflict } from './conflicts';

/** A verdict, and the part of it that names an alert. */
export interface Ruling {
  entry: EntryOf<'verdict'>;
  match: Match;
}

export const judgementIn = ({ action: { verdict }, by, at, note }: EntryOf<'verdict'>): Judgement | undefined =>
  verdict ? { verdict, by, at, note } : undefined;

/** Which verdict each alert has, and what that adds up to in each burst. The latest on an alert counts, and a disputed one has none. */
export class Verdicts {
  /** The bursts that hold a judged alert, the most recently judged first. */
  readonly bursts: number[] = [];
  readonly disputedBursts = new Set<number>();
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
    readonly conflicts: Conflict[],
  ) {
    const { bursts, burstOf } = folded;
    // A case without verdicts, as every case is while it loads, takes no room for them.
    const column = (length: number) => new Uint32Array(entries.length ? length : 0);
    this.ofAlert = column(burstOf.length);
    this.ofBurst = column(bursts.count);
    this.judged = column(bursts.count);
    this.openedAgain = column(bursts.count);
    const disputed = new Set(conflicts.flatMap(({ alerts }) => alerts));
    for (const alert of disputed) this.disputedBursts.add(burstOf[alert]);
    for (const entry of entries.toReversed()) {
      const tally = entry.action.verdict ? this.judged : this.openedAgain;
      for (const match of entry.action.steps) {
        const ruling = this.rulings.push({ entry, match }) - 1;
        for (const alert of anchors.alertsOf(match)) {
          if (this.ofAlert[alert] || disputed.has(alert)) continue;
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
    return this.rulings[this.ofAlert.at(alert) ?? 0];
  }

  /** The latest verdict on any of a burst's alerts. */
  latestIn(burst: number): Ruling | undefined {
    return this.rulings[this.ofBurst.at(burst) ?? 0];
  }

  isClosed(burst: number): boolean {
    return this.judgedIn(burst) === this.folded.bursts.alerts[burst];
  }

  judgedIn(burst: number): number {
    return this.judged.at(burst) ?? 0;
  }

  /** How many of a burst's alerts no verdict has ever been about. */
  newIn(burst: number): number {
    return this.folded.bursts.alerts[burst] - this.judgedIn(burst) - (this.openedAgain.at(burst) ?? 0);
  }

  /** It was judged with its chain or its step, and not in a sweep over its signature. */
  hasOwnVerdict(alert: number): boolean {
    const ruling = this.onAlert(alert);
    return !!ruling?.entry.action.verdict && !isOfSignature(ruling.match);
  }
}
