import { overlaps } from '../model/time';
import { NONE } from '../table/columns';
import { TupleIndex } from '../table/tuple-index';
import { OVERLAP_AGREEMENT } from './constants';
import type { ResolvedFile } from './fold';

/** If a file brings `originals`, each of its dropped rows gets there the number of its surviving copy, plus one. */
type Overlapping = ResolvedFile & { originals?: Uint32Array };

/**
 * Marks the alerts that an earlier file already holds, by setting their target to `NONE`, and counts them per file.
 * Identical rows within a file are real alerts, so each earlier row cancels only one later one.
 */
export function dropOverlaps(files: Overlapping[]): number[] {
  return files.map((file, i) => {
    let dropped = 0;
    let firstAlert = 0;
    for (const earlier of files.slice(0, i)) {
      const { rows, originals } = repeatsOf(earlier, file);
      rows.forEach((row, at) => {
        file.target[row] = NONE;
        if (file.originals) file.originals[row] = firstAlert + originals[at] + 1;
      });
      dropped += rows.length;
      firstAlert += earlier.table.count;
    }
    return dropped;
  });
}

const NO_REPEATS = { rows: [], originals: [] };

/** Rows of the later file, and for each the row of the earlier one that it repeats. */
function repeatsOf(earlier: ResolvedFile, later: ResolvedFile): { rows: number[]; originals: number[] } {
  const [a, b] = [earlier.table.period, later.table.period];
  const [start, end] = [Math.max(a.start, b.start), Math.min(a.end, b.end)];
  // Files that only touch were cut apart there, perhaps in the middle of a run of identical rows.
  const onlyTouch = start === end && (a.start < a.end || b.start < b.end);
  const isOneFeed = earlier.feed !== undefined && earlier.feed === later.feed;
  // A folded row stands for more than the one alert that it would match.
  if (isOneFeed || earlier.table.runs?.folded || later.table.runs?.folded) return NO_REPEATS;
  if (earlier.site !== later.site || !overlaps(a, b) || onlyTouch) return NO_REPEATS;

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
  // The earlier rows with one key form a queue. These hold a row plus one.
  const first = new Uint32Array(earlier.table.count);
  const last = new Uint32Array(earlier.table.count);
  const next = new Uint32Array(earlier.table.count + 1);
  let inEarlier = 0;
  for (const [row, key] of keys(earlier)) {
    if (last[key]) next[last[key]] = row + 1;
    else first[key] = row + 1;
    last[key] = row + 1;
    inEarlier++;
  }
  const rows: number[] = [];
  const originals: number[] = [];
  let inLater = 0;
  for (const [row, key] of keys(later)) {
    inLater++;
    if (key >= first.length || !first[key]) continue;
    rows.push(row);
    originals.push(first[key] - 1);
    first[key] = next[first[key]];
  }
  return rows.length >= OVERLAP_AGREEMENT * Math.min(inEarlier, inLater) ? { rows, originals } : NO_REPEATS;
}
