// A live source keeps its newest alerts. Of older ones it keeps the evidence of whatever was triaged or raised.
import { RAISED } from '../../model/chain';
import { MINUTE } from '../../model/time';
import { indexesWhere } from '../../table/columns';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import type { Source } from '../sources';
import { PART_BYTES, readPrelude, type FeedWithParts, type PartReader } from './parts';

/** A log may be mostly other events, which take room but are no alerts. */
const MOST_BYTES = 2 ** 30;

/** For each burst of a raised chain, up to when it stays. One that never ends must not keep all that it will ever gain. */
const listKeptUntil = oncePer(({ analysis }: Picture) => {
  const until = new Map<number, number>();
  for (const { steps } of analysis.chains.filter(({ score }) => score >= RAISED))
    for (const { burst, recovery, start } of steps) if (!recovery) until.set(burst, start + MINUTE);
  return until;
});

const listTriagedAlerts = oncePer(({ entries, anchors }: Picture) => {
  const matches = entries.flatMap(({ action }) => ('steps' in action ? action.steps : []));
  return new Set(matches.flatMap((match) => [...anchors.rowsOf(match), ...anchors.alertsOf(match)]));
});

function findRowsToKeep(picture: Picture, { file }: Source): Uint32Array {
  const { files, burstOf } = picture.folded;
  const folded = files.find(({ name }) => name === file.name);
  if (!folded) return new Uint32Array();
  const until = listKeptUntil(picture);
  const triaged = listTriagedAlerts(picture);
  const { time } = folded.table.columns;
  return indexesWhere(time.length, (row) => {
    const alert = folded.firstAlert + row;
    return triaged.has(alert) || time[row] <= (until.get(burstOf[alert]) ?? -Infinity);
  });
}

export async function applyRetention(
  picture: Picture,
  { feed, parts }: FeedWithParts,
  read: PartReader,
): Promise<FeedWithParts> {
  const kept = parts.filter(({ file }) => feed.kept.includes(file.name));
  const recent = parts.filter((part) => !kept.includes(part));
  const expired = { ...feed.expired };
  let rows = recent.reduce((sum, { summary }) => sum + summary.imported, 0);
  let bytes = recent.reduce((sum, { file }) => sum + file.blob.size, 0);
  // A part goes only once it has been analysed, so that a chain in it is not lost unseen.
  while (recent.length > 1 && (rows > feed.retention || bytes > MOST_BYTES) && picture.sources.includes(recent[0])) {
    const [oldest] = recent.splice(0, 1);
    const { summary, file, alerts } = oldest;
    rows -= summary.imported;
    bytes -= file.blob.size;
    const saved = findRowsToKeep(picture, oldest);
    const weights = alerts?.runs?.alerts;
    const total = weights?.reduce((sum, count) => sum + count, 0) ?? summary.imported;
    expired.count += total - saved.reduce((sum, row) => sum + (weights?.[row] ?? 1), 0);
    expired.until = Math.max(expired.until, summary.period?.end ?? 0);
    if (!alerts || !saved.length) continue;

    const { offset, length } = alerts.columns;
    const text = new Uint8Array(await file.blob.arrayBuffer());
    const lines = Array.from(saved, (row) => [text.subarray(offset[row], offset[row] + length[row]), '\n']).flat();
    const last = kept.at(-1);
    if (last && last.file.blob.size < PART_BYTES && String(last.layout?.fields) === String(oldest.layout?.fields))
      kept[kept.length - 1] = await read(last.file.name, new Blob([await last.file.blob.arrayBuffer(), ...lines]));
    else kept.push(await read(`${feed.name} kept ${kept.length + 1}`, new Blob([await readPrelude(oldest), ...lines])));
  }
  return { feed: { ...feed, expired, kept: kept.map(({ file }) => file.name) }, parts: [...kept, ...recent] };
}
