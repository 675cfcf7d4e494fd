import type { FoldedAlerts } from '../../analysis/fold';
import type { Judgement } from '../../model/chain';
import { isDismissed } from '../../model/response';
import { isSignatureMatch, type JournalEntryOfType, type StepMatch } from '../../model/triage';
import type { AlertAnchors } from './anchors';
import type { VerdictConflict } from './conflicts';
import { SparseColumn } from './sparse-column';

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
  private readonly verdictByAlert: SparseColumn;
  private readonly verdictByBurst: SparseColumn;
  private readonly judged: SparseColumn;
  private readonly openedAgain: SparseColumn;

  constructor(
    private readonly folded: FoldedAlerts,
    anchors: AlertAnchors,
    entries: JournalEntryOfType<'verdict'>[],
    readonly conflicts: VerdictConflict[],
  ) {
    const { bursts, burstByAlert } = folded;
    this.verdictByAlert = new SparseColumn(burstByAlert.length);
    this.verdictByBurst = new SparseColumn(bursts.count);
    this.judged = new SparseColumn(bursts.count);
    this.openedAgain = new SparseColumn(bursts.count);
    const disputed = new Set(conflicts.flatMap(({ alerts }) => alerts));
    for (const alert of disputed) this.disputedBursts.add(burstByAlert[alert]);
    for (const entry of entries.toReversed()) {
      const tally = entry.action.verdict ? this.judged : this.openedAgain;
      for (const match of entry.action.steps) {
        const alertVerdict = this.alertVerdicts.push({ entry, match }) - 1;
        for (const alert of anchors.getMatchAlerts(match)) {
          if (this.verdictByAlert.get(alert) || disputed.has(alert)) continue;
          const burst = burstByAlert[alert];
          this.verdictByAlert.set(alert, alertVerdict);
          tally.set(burst, tally.get(burst) + anchors.getAlertWeight(alert, match));
          if (!entry.action.verdict || this.verdictByBurst.get(burst)) continue;
          this.verdictByBurst.set(burst, alertVerdict);
          this.bursts.push(burst);
        }
      }
    }
  }

  /** Also one that opened the alert again. */
  getForAlert(alert: number): AlertVerdict | undefined {
    return this.alertVerdicts[this.verdictByAlert.get(alert)];
  }

  /** The latest verdict on any of a burst's alerts. */
  getLatestForBurst(burst: number): AlertVerdict | undefined {
    return this.alertVerdicts[this.verdictByBurst.get(burst)];
  }

  isClosed(burst: number): boolean {
    return this.countJudgedAlerts(burst) === this.folded.bursts.alerts[burst];
  }

  countJudgedAlerts(burst: number): number {
    return this.judged.get(burst);
  }

  /** How many of a burst's alerts no verdict has ever been about. */
  countNewAlerts(burst: number): number {
    return this.folded.bursts.alerts[burst] - this.countJudgedAlerts(burst) - this.openedAgain.get(burst);
  }

  /** It was judged with its chain or its step, and not in a sweep over its signature. */
  hasOwnVerdict(alert: number): boolean {
    const alertVerdict = this.getForAlert(alert);
    return !!alertVerdict?.entry.action.verdict && !isSignatureMatch(alertVerdict.match);
  }

  /** It was judged false or authorised with its step alone, and not with a chain or a row. */
  isDismissedWithStep(alert: number): boolean {
    const entry = this.getForAlert(alert)?.entry;
    if (!entry || entry.action.chains.length) return false;
    return this.hasOwnVerdict(alert) && isDismissed({ judgement: toJudgement(entry) });
  }
}
