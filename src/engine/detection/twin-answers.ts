// What the page asks about a twin's run over a table.
import { poolHere } from '../../detectors/pool';
import { AppliedTwin } from '../../detectors/twin/applied';
import { fitsAt } from '../../detectors/twin/consistency';
import { ruleFrom } from '../../detectors/twin/library';
import { robustness } from '../../detectors/twin/logic/monitor';
import { parseRule, RuleError, spelledTag } from '../../detectors/twin/logic/parse';
import type { Period } from '../../model/time';
import { lowerBound } from '../../table/columns';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import { informTwin } from './holds';
import { pairOf, type Pair } from './pairs';

const COLUMNS = 500;
const MOST_EPISODES = 500;

/** The episodes depend on the chains too. */
const runsIn = oncePer((picture: Picture) =>
  oncePer(async (pair: Pair) => {
    const { applied } = informTwin(picture, pair);
    if (!(applied instanceof AppliedTwin) || applied.lack) return undefined;
    const watched = await applied.watch(poolHere());
    return { applied, watched, twin: applied.detector.learned, episodes: applied.episodes(watched) };
  }),
);

function runOf(picture: Picture, detector: string, table: string) {
  const pair = pairOf(picture.sources, detector, table);
  return pair && runsIn(picture)(pair);
}

export async function episodes(picture: Picture, detector: string, table: string) {
  const run = await runOf(picture, detector, table);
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
      .map((episode) => ({ ...episode, device: run.applied.deviceOf(episode) })),
    spellings: run.twin.tags.map(({ name }) => spelledTag(name)),
  };
}

/** A tag's measured and predicted values as the lowest and highest in each column of a chart, so that no spike is lost. */
export async function curve(picture: Picture, detector: string, table: string, tag: number, { start, end }: Period) {
  const run = await runOf(picture, detector, table);
  if (!run) return null;
  const { series, trace } = run.watched;
  const [values, drifts] = [series.columns[tag], trace.signal('drift', tag)];
  const isPredicted = run.twin.tags[tag].role !== 'setpoint';
  const width = Math.max(run.twin.step, (end - start) / COLUMNS);
  const columns: { time: number; isAfterGap: boolean; measured: number[]; predicted?: number[] }[] = [];
  for (let i = lowerBound(series.length, (at) => series.times[at], start); series.times[i] <= end;) {
    const [time, measured, predicted] = [series.times[i], [Infinity, -Infinity], [Infinity, -Infinity]];
    const isAfterGap = time - series.times[i - 1] > 1.5 * width;
    do {
      widen(measured, values[i]);
      widen(predicted, values[i] - drifts[i]);
    } while (series.times[++i] < time + width * 0.999);
    columns.push({ time, isAfterGap, measured, predicted: isPredicted ? predicted : undefined });
  }
  return columns;
}

function widen(range: number[], value: number): void {
  if (value < range[0]) range[0] = value;
  if (value > range[1]) range[1] = value;
}

/** What is wrong with a rule and where, or else which episodes it fits. */
export async function ruleTrial(picture: Picture, detector: string, table: string, text: string) {
  const run = await runOf(picture, detector, table);
  if (!run) return null;
  try {
    const values = robustness(
      parseRule(
        text,
        run.twin.tags.map(({ name }) => name),
      ),
      run.watched.trace,
    );
    const share = values.reduce((count, value) => count + Number(value > 0), 0) / values.length;
    return {
      text,
      share,
      fitted: run.episodes.flatMap((episode) =>
        fitsAt(values, episode) ? { start: episode.start, robustness: values[episode.from] } : [],
      ),
    };
  } catch (error) {
    if (!(error instanceof RuleError)) throw error;
    return { text, problem: error.message, position: error.position };
  }
}

/** A rule that fits the episode that starts then, and its like. */
export async function ruleFor(picture: Picture, detector: string, table: string, start: number): Promise<string> {
  const run = await runOf(picture, detector, table);
  const episode = run?.episodes.find((other) => other.start === start);
  return run && episode ? ruleFrom(run.twin, run.watched, episode) : '';
}
