// A twin's run over a table, with what the engineer knows: its episodes, its curves, and trials of rules.
import { extent, mean } from 'd3';
import type { Period } from '../../model/time';
import type { TwinEdit } from '../../model/twin';
import { lowerBound } from '../../table/columns';
import { applyTwinEdit } from './edits';
import { findEpisodes, type CompromiseCheck, type Episode } from './episodes';
import { parseTwinRule, TwinRuleError } from './logic/parse';
import { computeRobustness, type RuleTrace } from './logic/robustness';
import type { TwinRun } from './run-twin';
import type { Twin } from './schema';
import { createRuleTrace, findStretches } from './stretches';
import { suggestTwinRule } from './suggest-rule';

const CURVE_COLUMNS = 240;

export interface CurveColumn {
  time: number;
  isAfterGap: boolean;
  /** The lowest and highest measured value, so that no spike is lost. */
  low: number;
  high: number;
  measured: number;
  predicted?: number;
}

export type RuleEdit = TwinEdit & { type: 'rule'; rule: object };

export class ProcessMonitor {
  readonly episodes: Episode[];

  constructor(
    readonly twin: Twin,
    readonly run: TwinRun,
    private readonly isCompromised: CompromiseCheck,
  ) {
    this.episodes = findEpisodes(twin, run, isCompromised);
  }

  /** The controller of the worst tag that has one. */
  findDevice({ blame }: Episode): string {
    return blame.map(({ tag }) => this.twin.knowledge.tags[tag].device).find(Boolean) ?? '';
  }

  /** The sample that is nearest to a time. A record with no time has none, which is -1. */
  findSample(time: number): number {
    if (Number.isNaN(time)) return -1;
    return Math.min(this.run.series.length - 1, this.countSamplesBefore(time - this.twin.step / 2));
  }

  /** A tag's measured and predicted values, as their means in each column of a chart. */
  computeCurve(tag: number, { start, end }: Period): CurveColumn[] {
    const { series, trace } = this.run;
    const { tags, step } = this.twin;
    const drifts = tags[tag].role === 'setpoint' ? undefined : trace.getSignal('drift', tag);
    const width = step * Math.max(1, Math.ceil((end - start) / step / CURVE_COLUMNS));
    const columns: CurveColumn[] = [];
    let from = this.countSamplesBefore(start);
    while (series.times[from] <= end) {
      const time = series.times[from];
      const to = this.countSamplesBefore(time + width - step / 2);
      const values = series.columns[tag].subarray(from, to);
      const [low = 0, high = 0] = extent(values);
      const measured = mean(values) ?? 0;
      const predicted = drifts && measured - (mean(drifts.subarray(from, to)) ?? 0);
      columns.push({ time, isAfterGap: time - series.times[from - 1] > 1.5 * width, low, high, measured, predicted });
      from = to;
    }
    return columns;
  }

  /** A rule that fits this episode and those like it. */
  suggestRule(episode: Episode): string {
    return suggestTwinRule(this.twin, this.createTrace(), episode);
  }

  /** What is wrong with a rule and where, or else all that saving it would change in this table. */
  previewRule(edit: RuleEdit) {
    const { twin, run } = this;
    const { text } = edit.rule;
    try {
      const robustness = computeRobustness(parseTwinRule(text, twin.tags), this.createTrace());
      const edited = findEpisodes(applyTwinEdit(twin, edit), run, this.isCompromised);
      return {
        text,
        share: mean(robustness, (value) => Number(value > 0)) ?? 0,
        changes: compareEpisodes(this.episodes.filter(dependsOnRules), edited.filter(dependsOnRules), run.series.times),
      };
    } catch (error) {
      if (!(error instanceof TwinRuleError)) throw error;
      return { text, problem: error.message, position: error.position };
    }
  }

  private createTrace(): RuleTrace {
    return createRuleTrace(this.run, findStretches(this.twin, this.run));
  }

  private countSamplesBefore(time: number): number {
    const { times } = this.run.series;
    return lowerBound(times.length, (sample) => times[sample], time);
  }
}

/** A setpoint that was changed on a compromised controller is raised under any rule. */
const dependsOnRules = ({ cause }: Episode): boolean => cause !== 'foothold';

/** Each span that would be labelled otherwise, with the rule that explains it now and the one that would. */
function compareEpisodes(before: Episode[], after: Episode[], times: Float64Array) {
  let first = 0;
  return before.flatMap((old) => {
    while (first < after.length && after[first].to <= old.from) first++;
    const changes = [];
    for (let i = first; i < after.length && after[i].from < old.to; i++) {
      const from = Math.max(old.from, after[i].from);
      const to = Math.min(old.to, after[i].to);
      if (after[i].rule === old.rule) continue;
      changes.push({
        start: times[from],
        end: times[to - 1],
        isWhole: from === old.from && to === old.to,
        was: old.rule,
        becomes: after[i].rule,
        blame: old.blame,
      });
    }
    return changes;
  });
}
