import type { Analysis } from '../../analysis/analyse';
import { formatReasons } from '../../analysis/explain/sentences';
import { listConflictWarnings, listHistoryWarnings } from '../../analysis/explain/warnings';
import type { Feed } from '../../model/feed';
import type { SourcePreview, SourceOptions, SourceSummary } from '../../model/source';
import { formatUtcTime } from '../../model/time';
import { formatCount, formatNumber } from '../../model/format';
import { memoize } from '../../table/groups';
import { describeVerdictConflict } from '../judgements/conflicts';
import { listUngreyedBursts } from '../lone-alerts/bursts';
import { listSensorWarnings } from '../memory/sensors';
import type { CaseSnapshot } from '../case-snapshot';

const LISTED_ON_SCREEN = 200;

export interface SourceView extends SourceSummary {
  options: SourceOptions;
  preview: SourcePreview;
}

const describeFeedLosses = ({ name, gaps, expired }: Feed): string[] => [
  ...(expired.count
    ? [`Of ${name}, ${formatCount(expired.count, 'alert')} up to ${formatUtcTime(expired.until)} expired.`]
    : []),
  ...gaps.map(
    ({ after, cause }) =>
      `Alerts of ${name} may be missing ${after ? `after ${formatUtcTime(after)}` : 'at the start'}: ${cause}.`,
  ),
];

/** What became of each file. Alerts that an earlier file already holds count as skipped. */
export function listSourceSummaries({ sources, folded, document }: CaseSnapshot): SourceSummary[] {
  return sources.map(({ summary, options }) => {
    const feed = document.feeds.find(({ name }) => name === options.feed);
    const isLast = feed && sources.findLast((other) => other.options.feed === feed.name)?.summary === summary;
    const repeats = folded.files.find(({ name }) => name === summary.name)?.repeats ?? 0;
    const note = repeats
      ? [`An earlier file holds ${formatNumber(repeats)} of its alerts too, so here they are skipped.`]
      : [];
    return {
      ...summary,
      imported: summary.imported - repeats,
      skipped: summary.skipped + repeats,
      assumed: [...summary.assumed, ...note, ...(isLast ? describeFeedLosses(feed) : [])],
    };
  });
}

const countAlerts = memoize(({ alerts }: Analysis['bursts']) => {
  let sum = 0;
  for (let burst = 0; burst < alerts.length; burst++) sum += alerts[burst];
  return sum;
});

/** A live source's parts as one. */
function buildFeedView(feed: Omit<Feed, 'cursor'>, parts: SourceView[], sources: CaseSnapshot['sources']) {
  const total = (key: 'imported' | 'skipped' | 'rejectedCount'): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  const runs = sources.flatMap(({ alerts, options }) =>
    options.feed === feed.name && alerts?.runs?.folded ? [alerts.runs.alerts] : [],
  );
  return {
    ...feed,
    imported: total('imported'),
    skipped: total('skipped'),
    rejectedCount: total('rejectedCount'),
    /** How many alerts a cluster's bursts stand for. */
    folded: runs.reduce((sum, counts) => counts.reduce((more, count) => more + count, sum), 0),
    rejected: parts
      .flatMap(({ name, rejected }) => rejected.map((row) => ({ ...row, part: name })))
      .slice(-LISTED_ON_SCREEN),
    latest: parts.at(-1),
    newest: Math.max(0, ...parts.map(({ period }) => period?.end ?? 0)),
  };
}

export function queryOverview(snapshot: CaseSnapshot) {
  const { analysis, document, sources } = snapshot;
  const views = listSourceSummaries(snapshot).map((summary, i): SourceView => ({
    ...summary,
    rejected: summary.rejected.slice(0, LISTED_ON_SCREEN),
    options: sources[i].options,
    preview: sources[i].preview,
  }));
  return {
    id: document.id,
    name: document.name,
    settings: document.settings,
    filed: document.filed,
    changed: document.changed,
    sources: views.filter(({ options }) => options.feed === undefined),
    feeds: document.feeds.map(({ cursor: _, ...feed }) =>
      buildFeedView(
        feed,
        views.filter(({ options }) => options.feed === feed.name),
        sources,
      ),
    ),
    alerts: countAlerts(analysis.bursts),
    bursts: analysis.bursts.count,
    greyed: analysis.bursts.count - listUngreyedBursts(analysis.greyReasons).length,
    historyWarning: formatReasons(analysis, listHistoryWarnings(analysis)).at(0),
    period: analysis.bursts.period,
    columns: analysis.matrix.columns.length,
    backend: analysis.matrix.backend,
  };
}

export function listCaseWarnings(snapshot: CaseSnapshot): string[] {
  const { analysis } = snapshot;
  return [
    ...formatReasons(analysis, [...listHistoryWarnings(analysis), ...listConflictWarnings(analysis)]),
    ...listSensorWarnings(snapshot),
    ...snapshot.verdicts.conflicts.map(describeVerdictConflict),
  ];
}

export const queryRejections = ({ sources }: CaseSnapshot, name: string) =>
  sources.find(({ file }) => file.name === name)?.summary.rejected ?? [];
