// A live source keeps its newest alerts. Of older ones it keeps the evidence of whatever was triaged or raised.
import type { AlertTable } from '../../model/alerts';
import { RAISED_SCORE } from '../../model/chain';
import { MINUTE } from '../../model/time';
import { findIndexes } from '../../table/columns';
import { memoize } from '../../table/groups';
import type { Case } from '../case';
import type { CaseSnapshot } from '../case-snapshot';
import { listStepMatches } from '../derive';
import type { Source } from '../sources';
import { PART_BYTES, readPartHeader, type FeedWithParts, type PartReader } from './parts';

/** A log may be mostly other events, which take room but are no alerts. */
const MAX_RETAINED_BYTES = 2 ** 30;

/** The time up to which each burst of a raised chain is kept. It is limited, since a burst may never end. */
const computeKeepUntilByBurst = memoize(({ analysis }: CaseSnapshot) => {
  const until = new Map<number, number>();
  for (const { steps } of analysis.chains.filter(({ score }) => score >= RAISED_SCORE))
    for (const { burst, recovery, start } of steps) if (!recovery) until.set(burst, start + MINUTE);
  return until;
});

const listTriagedAlerts = memoize(({ entries, anchors }: CaseSnapshot) => {
  const matches = listStepMatches(entries);
  return new Set(matches.flatMap((match) => [...anchors.getMatchRows(match), ...anchors.getMatchAlerts(match)]));
});

function findRowsToKeep(snapshot: CaseSnapshot, { file }: Source): Uint32Array {
  const { files, burstByAlert } = snapshot.folded;
  const folded = files.find(({ name }) => name === file.name);
  if (!folded) return new Uint32Array();
  const until = computeKeepUntilByBurst(snapshot);
  const triaged = listTriagedAlerts(snapshot);
  const { time } = folded.table.columns;
  return findIndexes(time.length, (row) => {
    const alert = folded.firstAlert + row;
    return triaged.has(alert) || time[row] <= (until.get(burstByAlert[alert]) ?? -Infinity);
  });
}

async function readRowLines(blob: Blob, { columns }: AlertTable, rows: Uint32Array): Promise<BlobPart[]> {
  const { offset, length } = columns;
  const text = new Uint8Array(await blob.arrayBuffer());
  return Array.from(rows, (row) => [text.subarray(offset[row], offset[row] + length[row]), '\n']).flat();
}

const canTakeLines = (part: Source, from: Source): boolean =>
  part.file.blob.size < PART_BYTES && String(part.layout?.fields) === String(from.layout?.fields);

export interface RetainedFeed extends FeedWithParts {
  /** The parts that have expired, each with its rows that were kept. */
  expiredParts: Map<Source, Uint32Array>;
}

/** A verdict or a chain may have come to need an alert since the retention let it go. */
export function needsExpiredAlerts(snapshot: CaseSnapshot, { expiredParts }: RetainedFeed): boolean {
  return [...expiredParts].some(([part, rows]) => {
    const kept = new Set(rows);
    return findRowsToKeep(snapshot, part).some((row) => !kept.has(row));
  });
}

export async function applyRetention(
  { snapshot, settled }: Case,
  { feed, parts }: FeedWithParts,
  read: PartReader,
): Promise<RetainedFeed> {
  const expiredParts: RetainedFeed['expiredParts'] = new Map();
  const kept = parts.filter(({ file }) => feed.kept.includes(file.name));
  const recent = parts.filter((part) => !kept.includes(part));
  const expired = { ...feed.expired };
  let rows = recent.reduce((sum, { summary }) => sum + summary.imported, 0);
  let bytes = recent.reduce((sum, { file }) => sum + file.blob.size, 0);
  // A part goes only once it has been in an analysis of the whole case, so that a chain in it is not lost unseen.
  while (
    recent.length > 1 &&
    (rows > feed.retention || bytes > MAX_RETAINED_BYTES) &&
    settled.sources.includes(recent[0])
  ) {
    const [oldest] = recent.splice(0, 1);
    const { summary, file, alerts } = oldest;
    rows -= summary.imported;
    bytes -= file.blob.size;
    const keptRows = findRowsToKeep(snapshot, oldest);
    expiredParts.set(oldest, keptRows);
    const weights = alerts?.runs?.alerts;
    const total = weights?.reduce((sum, count) => sum + count, 0) ?? summary.imported;
    expired.count += total - keptRows.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0);
    expired.until = Math.max(expired.until, summary.period?.end ?? 0);
    if (!alerts || !keptRows.length) continue;

    const lines = await readRowLines(file.blob, alerts, keptRows);
    const last = kept.at(-1);
    if (last && canTakeLines(last, oldest))
      kept[kept.length - 1] = await read(last.file.name, new Blob([await last.file.blob.arrayBuffer(), ...lines]));
    else
      kept.push(await read(`${feed.name} kept ${kept.length + 1}`, new Blob([await readPartHeader(oldest), ...lines])));
  }
  return {
    feed: { ...feed, expired, kept: kept.map(({ file }) => file.name) },
    parts: [...kept, ...recent],
    expiredParts,
  };
}
