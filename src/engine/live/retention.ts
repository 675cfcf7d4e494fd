// A live source keeps its newest alerts. Of older ones it keeps the evidence of whatever was triaged or raised.
import { RAISED } from '../../model/chain';
import { MINUTE } from '../../model/time';
import { indexesWhere } from '../../table/columns';
import { oncePer } from '../../table/groups';
import type { Picture } from '../picture';
import type { Source } from '../sources';
import { PART_BYTES, preludeOf, type Fed, type PartReader } from './parts';

/** A log may be mostly other events, which take room but are no alerts. */
const MOST_BYTES = 2 ** 30;

/** For each burst of a raised chain, up to when it stays. One that never ends must not keep all that it will ever gain. */
const keptUntil = oncePer(({ analysis }: Picture) => {
  const until = new Map<number, number>();
  for (const { steps } of analysis.chains.filter(({ score }) => score >= RAISED))
    for (const { burst, recovery, start } of steps) if (!recovery) until.set(burst, start + MINUTE);
  return until;
});

const triagedAlerts = oncePer(({ entries, anchors }: Picture) => {
  const matches = entries.flatMap(({ action }) => ('steps' in action ? action.steps : []));
  return new Set(matches.flatMap((match) => [...anchors.rowsOf(match), ...anchors.alertsOf(match)]));
});

function rowsToKeep(picture: Picture, { file }: Source): Uint32Array {
  const { files, burstOf } = picture.folded;
  const folded = files.find(({ name }) => name === file.name);
  if (!folded) return new Uint32Array();
  const until = keptUntil(picture);
  const triaged = triagedAlerts(picture);
  const { time } = folded.table.columns;
  return indexesWhere(time.length, (row) => {
    const alert = folded.firstAlert + row;
    return triaged.has(alert) || time[row] <= (until.get(burstOf[alert]) ?? -Infinity);
  });
}

export async function retained(picture: Picture, { feed, parts }: Fed, read: PartReader): Promise<Fed> {
  const isKept = ({ file }: Source): boolean => file.name.startsWith(`${feed.name} kept `);
  const [kept, recent] = [parts.filter(isKept), parts.filter((part) => !isKept(part))];
  const expired = { ...feed.expired };
  let rows = recent.reduce((sum, { summary }) => sum + summary.imported, 0);
  let bytes = recent.reduce((sum, { file }) => sum + file.blob.size, 0);
  // A part goes only once it has been analysed, so that a chain in it is not lost unseen.
  while (recent.length > 1 && (rows > feed.retention || bytes > MOST_BYTES) && picture.sources.includes(recent[0])) {
    const [oldest] = recent.splice(0, 1);
    const { summary, file, alerts } = oldest;
    const saved = rowsToKeep(picture, oldest);
    [rows, bytes] = [rows - summary.imported, bytes - file.blob.size];
    const weight = (row: number): number => alerts?.runs?.alerts[row] ?? 1;
    expired.count +=
      (alerts?.runs?.alerts.reduce((sum, count) => sum + count, 0) ?? summary.imported) -
      saved.reduce((sum, row) => sum + weight(row), 0);
    expired.until = Math.max(expired.until, summary.period?.end ?? 0);
    if (!alerts || !saved.length) continue;

    const { offset, length } = alerts.columns;
    const [text, prelude] = [new Uint8Array(await file.blob.arrayBuffer()), await preludeOf(oldest)];
    const lines = Array.from(saved, (row) => [text.subarray(offset[row], offset[row] + length[row]), '\n']).flat();
    const last = kept.at(-1);
    const hasRoom =
      last && last.file.blob.size < PART_BYTES && String(last.layout?.fields) === String(oldest.layout?.fields);
    const name = hasRoom ? last.file.name : `${feed.name} kept ${kept.length + 1}`;
    kept[kept.length - Number(hasRoom ?? 0)] = await read(
      name,
      new Blob([hasRoom ? await last.file.blob.arrayBuffer() : prelude, ...lines]),
    );
  }
  return { feed: { ...feed, expired }, parts: [...kept, ...recent] };
}
