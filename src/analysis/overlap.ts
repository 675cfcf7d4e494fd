import { overlaps } from '../model/time';
import { NONE } from '../table/columns';
import { TupleIndex } from '../table/tuple-index';
import type { ResolvedFile } from './fold';

/** Two sensors may log the odd alert alike. Two exports of one stretch agree on nearly all of it. */
const AGREEMENT = 0.8;

/**
 * Marks the alerts that an earlier file already holds, by setting their target to `NONE`, and counts them per file.
 * Identical rows within a file are real alerts, so each earlier row cancels only one later one.
 */
export function dropOverlaps(files: ResolvedFile[]): number[] {
  return files.map((file, i) => {
    let dropped = 0;
    for (const earlier of files.slice(0, i)) {
      const repeats = repeatsOf(earlier, file);
      for (const row of repeats) file.target[row] = NONE;
      dropped += repeats.length;
    }
    return dropped;
  });
}

function repeatsOf(earlier: ResolvedFile, later: ResolvedFile): number[] {
  const [a, b] = [earlier.table.period, later.table.period];
  const [start, end] = [Math.max(a.start, b.start), Math.min(a.end, b.end)];
  // Files that only touch were cut apart there, perhaps in the middle of a run of identical rows.
  const onlyTouch = start === end && (a.start < a.end || b.start < b.end);
  const isOneFeed = earlier.feed !== undefined && earlier.feed === later.feed;
  // A folded row stands for more than the one alert that it would match.
  if (isOneFeed || earlier.table.runs || later.table.runs) return [];
  if (earlier.site !== later.site || !overlaps(a, b) || onlyTouch) return [];

  const [series, alerts] = [new TupleIndex(), new TupleIndex()];
  function* keys({ table, threatOf, source, target }: ResolvedFile): Generator<[row: number, key: number]> {
    const { time, signature } = table.columns;
    for (let row = 0; row < table.count; row++) {
      if (time[row] < start || time[row] > end || target[row] === NONE) continue;
      const ms = Math.floor(time[row]);
      yield [
        row,
        alerts.add(series.add(threatOf[signature[row]], source[row], target[row]), ms | 0, (ms / 2 ** 32) | 0),
      ];
    }
  }
  const unmatched: number[] = [];
  const repeats: number[] = [];
  let [inEarlier, inLater] = [0, 0];
  for (const [, key] of keys(earlier)) {
    unmatched[key] = (unmatched.at(key) ?? 0) + 1;
    inEarlier++;
  }
  for (const [row, key] of keys(later)) {
    inLater++;
    if (key < unmatched.length && unmatched[key]-- > 0) repeats.push(row);
  }
  return repeats.length >= AGREEMENT * Math.min(inEarlier, inLater) ? repeats : [];
}
