// What the page asks about a twin's run over a table.
import { extent, mean } from 'd3';
import { createInlinePool } from '../../detectors/thread-pool';
import { AppliedTwin } from '../../detectors/twin/applied-twin';
import { applyTwinEdit } from '../../detectors/twin/edits';
import type { Episode } from '../../detectors/twin/episodes';
import { suggestTwinRule } from '../../detectors/twin/suggest-rule';
import { computeRobustness } from '../../detectors/twin/logic/robustness';
import { parseTwinRule, TwinRuleError, formatRuleTag } from '../../detectors/twin/logic/parse';
import type { Period } from '../../model/time';
import type { TwinEdit } from '../../model/twin';
import { lowerBound } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { applyCaseContext } from './case-context';
import { findDetectorPair, type DetectorTablePair } from './pairs';

const CURVE_COLUMNS = 240;
const MOST_EPISODES = 500;

/** The episodes depend on the chains too. */
const getTwinRunner = memoize((snapshot: CaseSnapshot) =>
  memoize(async (pair: DetectorTablePair) => {
    const { applied } = applyCaseContext(snapshot, pair);
    if (!(applied instanceof AppliedTwin) || applied.missingInputs) return undefined;
    const watched = await applied.prepare(createInlinePool());
    return { applied, watched, twin: applied.detector.learned, episodes: applied.listEpisodes(watched) };
  }),
);

function findRun(snapshot: CaseSnapshot, detector: string, table: string) {
  const pair = findDetectorPair(snapshot.sources, detector, table);
  return pair && getTwinRunner(snapshot)(pair);
}

export async function queryTwinEpisodes(snapshot: CaseSnapshot, detector: string, table: string) {
  const run = await findRun(snapshot, detector, table);
  if (!run) return null;
  const { times } = run.watched.series;
  const {
    table: { time, isRelative },
  } = run.applied.inputs;
  return {
    period: { start: times[0], end: times[times.length - 1] },
    step: run.twin.step,
    hasDates: !!time && !isRelative,
    total: run.episodes.length,
    episodes: run.episodes
      .slice(0, MOST_EPISODES)
      .map((episode) => ({ ...episode, device: run.applied.findDevice(episode) })),
    spellings: run.twin.tags.map(({ name }) => formatRuleTag(name)),
  };
}

interface CurveColumn {
  time: number;
  isAfterGap: boolean;
  /** The lowest and highest measured value, so that no spike is lost. */
  low: number;
  high: number;
  measured: number;
  predicted?: number;
}

/** A tag's measured and predicted values, as their means in each column of a chart. */
export async function queryTwinCurve(
  snapshot: CaseSnapshot,
  detector: string,
  table: string,
  tag: number,
  { start, end }: Period,
) {
  const run = await findRun(snapshot, detector, table);
  if (!run) return null;
  const { series, trace } = run.watched;
  const drifts = run.twin.tags[tag].role === 'setpoint' ? undefined : trace.signal('drift', tag);
  const width = run.twin.step * Math.max(1, Math.ceil((end - start) / run.twin.step / CURVE_COLUMNS));
  const findSample = (time: number): number => lowerBound(series.length, (at) => series.times[at], time);
  const columns: CurveColumn[] = [];
  let from = findSample(start);
  while (series.times[from] <= end) {
    const time = series.times[from];
    const to = findSample(time + width - run.twin.step / 2);
    const values = series.columns[tag].subarray(from, to);
    const [low = 0, high = 0] = extent(values);
    const measured = mean(values) ?? 0;
    const predicted = drifts && measured - (mean(drifts.subarray(from, to)) ?? 0);
    columns.push({ time, isAfterGap: time - series.times[from - 1] > 1.5 * width, low, high, measured, predicted });
    from = to;
  }
  return columns;
}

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

/** What is wrong with a rule and where, or else all that saving it would change in this table. */
export async function queryTwinRulePreview(
  snapshot: CaseSnapshot,
  detector: string,
  table: string,
  edit: TwinEdit & { type: 'rule'; rule: object },
) {
  const run = await findRun(snapshot, detector, table);
  if (!run) return null;
  const { applied, twin, watched } = run;
  const { text } = edit.rule;
  try {
    const values = computeRobustness(parseTwinRule(text, twin.tags), watched.trace);
    // A setpoint that was changed on a held controller is raised under any rule.
    const dropHeld = (all: Episode[]): Episode[] => all.filter(({ cause }) => cause !== 'held');
    const after = applied.listEpisodes(watched, applyTwinEdit(twin, edit));
    return {
      text,
      share: values.reduce((count, value) => count + Number(value > 0), 0) / values.length,
      changes: compareEpisodes(dropHeld(run.episodes), dropHeld(after), watched.series.times),
    };
  } catch (error) {
    if (!(error instanceof TwinRuleError)) throw error;
    return { text, problem: error.message, position: error.position };
  }
}

/** A rule that fits the episode that starts then, and its like. */
export async function querySuggestedTwinRule(
  snapshot: CaseSnapshot,
  detector: string,
  table: string,
  start: number,
): Promise<string> {
  const run = await findRun(snapshot, detector, table);
  const episode = run?.episodes.find((other) => other.start === start);
  return run && episode ? suggestTwinRule(run.twin, run.watched, episode) : '';
}
