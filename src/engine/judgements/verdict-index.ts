import type { FoldedAlerts } from '../../analysis/fold';
import type { Judgement } from '../../model/chain';
import { isSignatureMatch, type JournalEntryOfType, type StepMatch } from '../../model/triage';
import type { AlertAnchors } from './anchors';
import type { VerdictConflict } from './conflicts';

/** A verdict, and the part of it that names an alert. */
export interface AlertVerdict {
  entry: JournalEntryOfType<'verdict'>;
  match: StepMatch;
}

export const toJudgement = ({
  action: { verdict },
  by,
  at,
  note,
}: JournalEntryOfType<'verdict'>): Judgement | undefined => (verdict ? { verdict, by, at, note } : undefined);

/**
 * Which verdict each alert has, and what that adds up to in each burst.
 * The latest verdict on an alert counts, and a disputed alert has none.
 */
export class VerdictIndex {
  /** The bursts that hold a judged alert, the most recently judged first. */
  readonly bursts: number[] = [];
  readonly disputedBursts = new Set<number>();
  /** Newest first, after a blank that stands for no verdict. */
  private readonly alertVerdicts: (AlertVerdict | undefined)[] = [undefined];
  private readonly verdictByAlert: Uint32Array;
  private readonly verdictByBurst: Uint32Array;
  private readonly judged: Uint32Array;
  private readonly openedAgain: Uint32Array;

  constructor(
    private readonly folded: FoldedAlerts,
    anchors: AlertAnchors,
    entries: JournalEntryOfType<'verdict'>[],
    readonly conflicts: VerdictConflict[],
  ) {
    const { bursts, burstByAlert } = folded;
    // A case without verdicts, as every case is while it loads, takes no room for them.
    const createColumn = (length: number) => new Uint32Array(entries.length ? length : 0);
    this.verdictByAlert = createColumn(burstByAlert.length);
    this.verdictByBurst = createColumn(bursts.count);
    this.judged = createColumn(bursts.count);
    this.openedAgain = createColumn(bursts.count);
    const disputed = new Set(conflicts.flatMap(({ alerts }) => alerts));
    for (const alert of disputed) this.disputedBursts.add(burstByAlert[alert]);
    for (const entry of entries.toReversed()) {
      const tally = entry.action.verdict ? this.judged : this.openedAgain;
      for (const match of entry.action.steps) {
        const alertVerdict = this.alertVerdicts.push({ entry, match }) - 1;
        for (const alert of anchors.getMatchAlerts(match)) {
          if (this.verdictByAlert[alert] || disputed.has(alert)) continue;
          const burst = burstByAlert[alert];
          this.verdictByAlert[alert] = alertVerdict;
          tally[burst] += anchors.getAlertWeight(alert, match);
          if (!entry.action.verdict || this.verdictByBurst[burst]) continue;
          this.verdictByBurst[burst] = alertVerdict;
          this.bursts.push(burst);
        }
      }
    }
  }

  /** Also one that opened the alert again. */
  getForAlert(alert: number): AlertVerdict | undefined {
    return this.alertVerdicts[this.verdictByAlert[alert] ?? 0];
  }

  /** The latest verdict on any of a burst's alerts. */
  getLatestForBurst(burst: number): AlertVerdict | undefined {
    return this.alertVerdicts[this.verdictByBurst[burst] ?? 0];
  }

  isClosed(burst: number): boolean {
    return this.countJudgedAlerts(burst) === this.folded.bursts.alerts[burst];
  }

  countJudgedAlerts(burst: number): number {
    return this.judged[burst] ?? 0;
  }

  /** How many of a burst's alerts no verdict has ever been about. */
  countNewAlerts(burst: number): number {
    return this.folded.bursts.alerts[burst] - this.countJudgedAlerts(burst) - (this.openedAgain[burst] ?? 0);
  }

  /** It was judged with its chain or its step, and not in a sweep over its signature. */
  hasOwnVerdict(alert: number): boolean {
    const alertVerdict = this.getForAlert(alert);
    return !!alertVerdict?.entry.action.verdict && !isSignatureMatch(alertVerdict.match);
  }
}
