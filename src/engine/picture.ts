import type { Analysis } from '../analysis/analyse';
import { threatKey, type Folded } from '../analysis/fold';
import { createStep, type Step } from '../analysis/link/step';
import type { Matcher } from '../analysis/matcher';
import { scoreChain, type Chain } from '../analysis/rank';
import type { Signature } from '../model/alerts';
import type { CaseDocument } from '../model/case';
import type { Judgement, Support } from '../model/chain';
import { base36, contentId } from '../model/id';
import { breather } from '../model/task';
import { entriesOf, type Entry, type EntryOf, type Rule } from '../model/triage';
import { lowerBound, NONE } from '../table/columns';
import { oncePer } from '../table/groups';
import type { Derived } from './derive';
import type { Anchors } from './judgements/anchors';
import { asJudged, judgedChainCalled } from './judgements/judged-chains';
import { judgementIn, type Verdicts } from './judgements/verdicts';
import type { Lessons } from './lessons';
import { asGroup, findGroup, identifyGroup } from './lone-alerts/groups';
import type { Source } from './sources';

const keyOfThreat = oncePer(({ name }: Signature) => threatKey(name));

const membership = oncePer(({ chains }: Analysis) => {
  const members = new Map<number, { chain: Chain; step: Step }>();
  for (const chain of chains)
    for (const step of chain.steps) if (!step.recovery) members.set(step.burst, { chain, step });
  return members;
});

/** A confirmed step may be in another chain than the step that needed it. */
const chainsOfRecovered = oncePer(
  ({ chains }: Analysis) =>
    new Map(chains.flatMap((chain) => chain.steps.flatMap((step) => (step.recovery ? [[step, chain] as const] : [])))),
);

/** A case at one moment. It never changes, so queries can cache against it and against its parts. */
export class Picture {
  readonly folded: Folded;
  readonly anchors: Anchors;
  readonly matcher: Matcher;
  readonly verdicts: Verdicts;
  readonly lessons: Lessons;
  readonly analysis: Analysis;
  /** The journal's entries that are in force. */
  readonly entries: Entry[];
  private owners?: Map<number, EntryOf<'assign'>>;

  constructor(
    readonly document: CaseDocument,
    readonly sources: readonly Source[],
    readonly derived: Derived,
  ) {
    ({ folded: this.folded, anchors: this.anchors, matcher: this.matcher } = derived.folded.value);
    this.verdicts = derived.verdicts.value;
    this.lessons = derived.lessons.value;
    this.analysis = this.lessons.analysis;
    this.entries = derived.entries;
  }

  /** Only while every alert of the burst has a verdict. */
  judgementOf(burst: number): Judgement | undefined {
    const latest = this.verdicts.latestIn(burst);
    return latest && this.verdicts.isClosed(burst) ? judgementIn(latest.entry) : undefined;
  }

  /** Whoever has taken a burst also has the alerts that it gains. */
  assignmentOf(burst: number): EntryOf<'assign'> | undefined {
    if (!this.owners) {
      this.owners = new Map();
      for (const entry of entriesOf(this.entries, 'assign'))
        for (const match of entry.action.steps)
          for (const own of this.matcher.burstsOf(match)) this.owners.set(own, entry);
    }
    return this.owners.get(burst);
  }

  supportFor(step: Step): Support[] | undefined {
    return this.derived.supports.value.get(step);
  }

  chainWith(burst: number): Chain | undefined {
    return membership(this.analysis).get(burst)?.chain;
  }

  chainOf(step: Step): Chain | undefined {
    return step.recovery ? chainsOfRecovered(this.analysis).get(step) : this.chainWith(step.burst);
  }

  stepAt(burst: number): Step {
    return membership(this.analysis).get(burst)?.step ?? createStep(this.analysis, burst);
  }

  /** The burst's chain, or the burst as a chain of one. */
  storyWith(burst: number): Chain {
    return this.chainWith(burst) ?? scoreChain(this.analysis, { steps: [this.stepAt(burst)], links: [] });
  }

  /** A burst's id starts with its time, so that it can be found again. A recovered step's holds that of its need. */
  idOf(step: Step): string {
    const { directory, threats } = this.analysis;
    const ends = [step.source === NONE ? '' : directory.name(step.source), directory.name(step.target)];
    if (step.recovery) return `${this.idOf(step.recovery.needed)}-r${contentId(...ends).slice(0, 4)}`;
    return `${base36(Math.floor(step.start))}-${contentId(keyOfThreat(threats[step.threat]), ...ends)}`;
  }

  storyIdOf(chain: Chain): string {
    const { steps } = chain;
    const group = asGroup(chain);
    if (group) return identifyGroup(this, group);
    return asJudged(chain)?.id ?? `c${this.idOf(steps.find(({ recovery }) => !recovery) ?? steps[0])}`;
  }

  stepCalled(id: string): Step | undefined {
    const { bursts } = this.analysis;
    const [time, hash, recovered] = id.split('-');
    const start = parseInt(time, 36);
    // A late alert may have moved the burst's start since the id was given out, so any that spans that time may be it.
    for (let burst = lowerBound(bursts.count, (at) => bursts.start[at], start + 1) - 1; burst >= 0; burst--) {
      if (bursts.end[burst] < start) continue;
      const step = this.stepAt(burst);
      const own = this.idOf(step);
      if (!own.endsWith(`-${hash}`)) continue;
      if (!recovered) return step;
      return [...chainsOfRecovered(this.analysis).keys()].find(
        (other) => other.recovery?.needed.burst === burst && this.idOf(other) === `${own}-${recovered}`,
      );
    }
    return undefined;
  }

  /** An id stays good while its first step exists, even after the chain has grown or been merged. */
  storyCalled(id: string): Chain | undefined {
    if (id.startsWith('j')) return judgedChainCalled(this, id);
    if (id.startsWith('g')) return findGroup(this, id);
    const step = id.startsWith('c') ? this.stepCalled(id.slice(1)) : undefined;
    return step && (this.chainOf(step) ?? this.storyWith(step.burst));
  }

  /** A burst's alerts, numbered over all files. */
  alertsOf(burst: number): Uint32Array {
    return this.anchors.alertsIn(burst);
  }

  /** Builds the indexes that the first verdict would otherwise wait for. That verdict also reports any failure. */
  async prepareForTriage(): Promise<void> {
    if (this.folded.bursts.count) this.alertsOf(0);
    // A live source's index would be out of date with its next line.
    const files = this.anchors.origins.filter(({ id }) => !this.document.feeds.some(({ name }) => name === id));
    for (const origin of files) await origin.fingerprints(breather()).catch(() => undefined);
  }

  /** The file and the row of an alert. */
  locate(alert: number): ReturnType<Anchors['locate']> {
    return this.anchors.locate(alert);
  }

  /** A step's threat, ends and period, in words that outlive this analysis. */
  describe(step: Step): Rule {
    const { matcher, analysis } = this;
    return {
      threat: step.recovery ? undefined : analysis.threats[step.threat].name,
      source: step.source === NONE ? null : matcher.refOf(step.source),
      target: matcher.refOf(step.target),
      start: step.start,
      end: step.end,
    };
  }
}
