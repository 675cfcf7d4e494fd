import type { Analysis } from '../analysis/analyse';
import { threatKey, type Folded } from '../analysis/fold';
import { stepOf, type Step } from '../analysis/link/step';
import type { Matcher } from '../analysis/matcher';
import { chainOf, type Chain } from '../analysis/rank';
import type { CaseDocument } from '../model/case';
import type { Judgement, Support } from '../model/chain';
import { base36, contentId } from '../model/id';
import { entriesOf, type Entry, type EntryOf, type Match } from '../model/triage';
import { lowerBound, NONE } from '../table/columns';
import { Groups, oncePer } from '../table/groups';
import type { Derived } from './derive';
import type { Source } from './sources';

const alertsByBurst = oncePer(({ burstOf, bursts }: Folded) => new Groups(burstOf, bursts.count));

const membership = oncePer(({ chains }: Analysis) => {
  const members = new Map<number, { chain: Chain; step: Step }>();
  for (const chain of chains)
    for (const step of chain.steps) if (!step.recovery) members.set(step.burst, { chain, step });
  return members;
});

/** A case at one moment. It never changes, so queries can cache against it and against its parts. */
export class Picture {
  readonly folded: Folded;
  readonly matcher: Matcher;
  readonly analysis: Analysis;
  /** The journal's entries that are in force. */
  readonly entries: Entry[];
  private readonly verdicts: (burst: number) => EntryOf<'verdict'> | undefined;
  private readonly owners: (burst: number) => EntryOf<'assign'> | undefined;

  constructor(
    readonly document: CaseDocument,
    readonly sources: readonly Source[],
    readonly derived: Derived,
  ) {
    ({ folded: this.folded, matcher: this.matcher } = derived.folded.value);
    this.analysis = derived.revised.value;
    this.entries = derived.entries;
    this.verdicts = this.latest(entriesOf(this.entries, 'verdict'));
    this.owners = this.latest(entriesOf(this.entries, 'assign'));
  }

  verdictOn(burst: number): EntryOf<'verdict'> | undefined {
    return this.verdicts(burst);
  }

  judgementOf(burst: number): Judgement | undefined {
    const entry = this.verdicts(burst);
    return entry?.action.verdict
      ? { verdict: entry.action.verdict, by: entry.by, at: entry.at, note: entry.note }
      : undefined;
  }

  assignmentOf(burst: number): EntryOf<'assign'> | undefined {
    return this.owners(burst);
  }

  supportFor(step: Step): Support[] | undefined {
    return this.derived.supports.value.get(step);
  }

  chainWith(burst: number): Chain | undefined {
    return membership(this.analysis).get(burst)?.chain;
  }

  stepAt(burst: number): Step {
    return membership(this.analysis).get(burst)?.step ?? stepOf(this.analysis, burst);
  }

  /** The burst's chain, or the burst as a chain of one. */
  storyWith(burst: number): Chain {
    return this.chainWith(burst) ?? chainOf(this.analysis, [this.stepAt(burst)], [], this.analysis.seeds);
  }

  /** A burst's id starts with its time, so that it can be found again. A recovered step's holds that of its need. */
  idOf(step: Step): string {
    const { directory, threats } = this.analysis;
    const ends = [step.source === NONE ? '' : directory.name(step.source), directory.name(step.target)];
    if (step.recovery) return `${this.idOf(step.recovery.needed)}-r${contentId(...ends).slice(0, 4)}`;
    return `${base36(Math.floor(step.start))}-${contentId(threatKey(threats[step.threat].name), ...ends)}`;
  }

  storyIdOf({ steps }: Chain): string {
    return `c${this.idOf(steps.find(({ recovery }) => !recovery) ?? steps[0])}`;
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
      return recovered
        ? this.chainWith(burst)?.steps.find((other) => other.recovery && this.idOf(other) === `${own}-${recovered}`)
        : step;
    }
    return undefined;
  }

  /** An id stays good while its first step exists, even after the chain has grown or been merged. */
  storyCalled(id: string): Chain | undefined {
    const step = id.startsWith('c') ? this.stepCalled(id.slice(1)) : undefined;
    return step && this.storyWith((step.recovery?.needed ?? step).burst);
  }

  /** A burst's alerts, numbered over all files. */
  alertsOf(burst: number): Uint32Array {
    return alertsByBurst(this.folded).of(burst);
  }

  /** Builds the indexes that the first verdict would otherwise wait for. */
  prepareForTriage(): void {
    if (this.folded.bursts.count) this.matcher.burstsOf(this.matchOf(this.stepAt(0)));
  }

  /** The file and the row of an alert. */
  locate(alert: number): { file: Folded['files'][number]; row: number } {
    const { files } = this.folded;
    const file = files[lowerBound(files.length, (at) => files[at].firstAlert, alert + 1) - 1];
    return { file, row: alert - file.firstAlert };
  }

  /** Refers to a step by content, for the journal. */
  matchOf(step: Step): Match {
    const { matcher, analysis } = this;
    const place = step.recovery ? undefined : this.locate(this.alertsOf(step.burst)[0]);
    return {
      threat: step.recovery ? undefined : analysis.threats[step.threat].name,
      source: step.source === NONE ? null : matcher.refOf(step.source),
      target: matcher.refOf(step.target),
      start: step.start,
      end: step.end,
      alert: place && { source: place.file.name, record: place.file.table.columns.record[place.row] },
    };
  }

  /** For each burst, the last of these entries that matches it. */
  private latest<T extends EntryOf<'verdict' | 'assign'>>(entries: T[]): (burst: number) => T | undefined {
    if (!entries.length) return () => undefined;
    const positions = new Int32Array(this.folded.bursts.count);
    entries.forEach(({ action }, i) => {
      for (const match of action.steps) for (const burst of this.matcher.burstsOf(match)) positions[burst] = i + 1;
    });
    return (burst) => (positions[burst] ? entries[positions[burst] - 1] : undefined);
  }
}
