// What the page asks about a twin's run over a table.
import { createInlinePool } from '../../detectors/thread-pool';
import { formatRuleTag } from '../../detectors/twin/logic/parse';
import type { RuleEdit } from '../../detectors/twin/monitor';
import type { Period } from '../../model/time';
import { memoize } from '../../table/groups';
import type { CaseSnapshot } from '../case-snapshot';
import { applyCaseContext } from './case-context';
import { findDetectorPair, hasDates, type DetectorTablePair } from './pairs';

const MAX_EPISODES = 500;

/** One for each state of the case, since the episodes depend on its chains and its edits. */
const getMonitorCache = memoize((snapshot: CaseSnapshot) =>
  memoize(async (pair: DetectorTablePair) => {
    const { applied } = applyCaseContext(snapshot, pair);
    return applied.missingInputs ? undefined : applied.monitor?.(createInlinePool());
  }),
);

async function findMonitor(snapshot: CaseSnapshot, detector: string, table: string) {
  const pair = findDetectorPair(snapshot.sources, detector, table);
  return pair && getMonitorCache(snapshot)(pair);
}

export async function queryTwinEpisodes(snapshot: CaseSnapshot, detector: string, table: string) {
  const pair = findDetectorPair(snapshot.sources, detector, table);
  const monitor = await findMonitor(snapshot, detector, table);
  if (!pair || !monitor) return null;
  const { twin, run, episodes } = monitor;
  const { times } = run.series;
  return {
    period: { start: times[0], end: times[times.length - 1] },
    step: twin.step,
    hasDates: hasDates(pair.source),
    total: episodes.length,
    episodes: episodes.slice(0, MAX_EPISODES).map((episode) => ({ ...episode, device: monitor.findDevice(episode) })),
    spellings: twin.tags.map(({ name }) => formatRuleTag(name)),
  };
}

export async function queryTwinCurve(
  snapshot: CaseSnapshot,
  detector: string,
  table: string,
  tag: number,
  period: Period,
) {
  return (await findMonitor(snapshot, detector, table))?.computeCurve(tag, period) ?? null;
}

export async function queryTwinRulePreview(snapshot: CaseSnapshot, detector: string, table: string, edit: RuleEdit) {
  return (await findMonitor(snapshot, detector, table))?.previewRule(edit) ?? null;
}

/** A rule for the episode that starts then. */
export async function querySuggestedTwinRule(
  snapshot: CaseSnapshot,
  detector: string,
  table: string,
  start: number,
): Promise<string> {
  const monitor = await findMonitor(snapshot, detector, table);
  const episode = monitor?.episodes.find((other) => other.start === start);
  return monitor && episode ? monitor.suggestRule(episode) : '';
}
