import type { Analysis } from '../analysis/analyse';
import { toThreatKey, type FoldedAlerts } from '../analysis/fold';
import { createStep, type Step } from '../analysis/link/step';
import type { BurstMatcher } from '../analysis/burst-matcher';
import { indexChainMembers, scoreChain, type Chain } from '../analysis/rank';
import type { Signature } from '../model/alerts';
import type { CaseDocument } from '../model/case';
import type { Judgement, DetectorSupport } from '../model/chain';
import { toBase36, createContentId } from '../model/id';
import { filterEntries, type JournalEntry, type JournalEntryOfType, type Rule } from '../model/triage';
import { lowerBound, NONE } from '../table/columns';
import { memoize } from '../table/groups';
import type { DerivedState } from './derive';
import type { AlertAnchors } from './judgements/anchors';
import { toJudgement, type VerdictIndex } from './judgements/verdict-index';
import type { VerdictFeedback } from './feedback';
import type { Source } from './sources';

const getThreatKey = memoize(({ name }: Signature) => toThreatKey(name));

/** A confirmed step may be in another chain than the step that needed it. */
const indexRecoveredSteps = memoize(
  ({ chains }: Analysis) =>
    new Map(chains.flatMap((chain) => chain.steps.flatMap((step) => (step.recovery ? [[step, chain] as const] : [])))),
);

/** A case's bursts, steps and chains at one moment. `CaseSnapshot` adds the inbox's items, which are built from these. */
export class AnalysedCase {
  readonly folded: FoldedAlerts;
  readonly anchors: AlertAnchors;
  readonly matcher: BurstMatcher;
  readonly verdicts: VerdictIndex;
  readonly feedback: VerdictFeedback;
  readonly analysis: Analysis;
  /** The journal's entries that are in force. */
  readonly entries: JournalEntry[];
  private owners?: Map<number, JournalEntryOfType<'assign'>>;

  constructor(
    readonly document: CaseDocument,
    readonly sources: readonly Source[],
    readonly derived: DerivedState,
  ) {
    this.folded = derived.folded.value.folded;
    this.anchors = derived.folded.value.anchors;
    this.matcher = derived.folded.value.matcher;
    this.verdicts = derived.verdicts.value;
    this.feedback = derived.feedback.value;
    this.analysis = this.feedback.analysis;
    this.entries = derived.entries;
  }

  get isProvisional(): boolean {
    return this.derived.folded.value.settled !== undefined;
  }

  /** Only while every alert of the burst has a verdict. */
  getJudgement(burst: number): Judgement | undefined {
    const latest = this.verdicts.getLatestForBurst(burst);
    return latest && this.verdicts.isClosed(burst) ? toJudgement(latest.entry) : undefined;
  }

  /** Whoever has taken a burst also has the alerts that it gains. */
  getAssignment(burst: number): JournalEntryOfType<'assign'> | undefined {
    if (!this.owners) {
      this.owners = new Map();
      for (const entry of filterEntries(this.entries, 'assign'))
        for (const match of entry.action.steps)
          for (const assigned of this.matcher.findBursts(match)) this.owners.set(assigned, entry);
    }
    return this.owners.get(burst);
  }

  getTelemetrySupport(step: Step): DetectorSupport[] | undefined {
    return this.derived.supports.value.get(step);
  }

  findChainByBurst(burst: number): Chain | undefined {
    return indexChainMembers(this.analysis).get(burst)?.chain;
  }

  findChainByStep(step: Step): Chain | undefined {
    return step.recovery ? indexRecoveredSteps(this.analysis).get(step) : this.findChainByBurst(step.burst);
  }

  getStep(burst: number): Step {
    return indexChainMembers(this.analysis).get(burst)?.step ?? createStep(this.analysis, burst);
  }

  /** The burst's chain, or the burst as a chain of one. */
  getItemForBurst(burst: number): Chain {
    return this.findChainByBurst(burst) ?? scoreChain(this.analysis, { steps: [this.getStep(burst)], links: [] });
  }

  /** A burst's id starts with its time, so that it can be found again. A recovered step's extends that of the step that needs it. */
  getStepId(step: Step): string {
    const { directory, threats } = this.analysis;
    const ends = [step.source === NONE ? '' : directory.name(step.source), directory.name(step.target)];
    if (step.recovery) return `${this.getStepId(step.recovery.needed)}-r${createContentId(...ends).slice(0, 4)}`;
    return `${toBase36(Math.floor(step.start))}-${createContentId(getThreatKey(threats[step.threat]), ...ends)}`;
  }

  findStepById(id: string): Step | undefined {
    const { bursts } = this.analysis;
    const [time, hash, recovered] = id.split('-');
    const start = parseInt(time, 36);
    // A late alert may have moved the burst's start since the id was given out, so any that spans that time may be it.
    for (let burst = lowerBound(bursts.count, (at) => bursts.start[at], start + 1) - 1; burst >= 0; burst--) {
      if (bursts.end[burst] < start) continue;
      const step = this.getStep(burst);
      const currentId = this.getStepId(step);
      if (!currentId.endsWith(`-${hash}`)) continue;
      if (!recovered) return step;
      return [...indexRecoveredSteps(this.analysis).keys()].find(
        (other) => other.recovery?.needed.burst === burst && this.getStepId(other) === `${currentId}-${recovered}`,
      );
    }
    return undefined;
  }

  /** A burst's alerts, numbered over all files. */
  getBurstAlerts(burst: number): Uint32Array {
    return this.anchors.getBurstAlerts(burst);
  }

  /** The file and the row of an alert. */
  locateAlert(alert: number): ReturnType<AlertAnchors['locate']> {
    return this.anchors.locate(alert);
  }

  /** A step's threat, ends and period, in words that outlive this analysis. */
  describeStep(step: Step): Rule {
    const { matcher, analysis } = this;
    return {
      threat: step.recovery ? undefined : analysis.threats[step.threat].name,
      source: step.source === NONE ? null : matcher.toDeviceRef(step.source),
      target: matcher.toDeviceRef(step.target),
      start: step.start,
      end: step.end,
    };
  }
}
