// Exports that overlap hold the same alerts twice. One index over all files finds them, so that the files are not compared in pairs.
import type { Period } from '../model/time';
import { lowerBound, NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { OVERLAP_AGREEMENT } from './constants';
import type { ResolvedFile } from './folded-bursts';

/** The finest step of an alert's time, in milliseconds. */
const MICROSECOND = 0.001;

/** If a file brings `originals`, each of its dropped rows gets there the number of its surviving copy, plus one. */
type OverlappingFile = ResolvedFile & { originals?: Uint32Array };

/** Rows of a later file, and for each the group of an earlier file's alerts that are like it. */
interface OverlapCandidates {
  rows: number[];
  groups: number[];
}

/**
 * Marks the alerts that an earlier file already holds, by setting their target to `NONE`, and counts them per file.
 * Identical rows within a file are real alerts, so each earlier row cancels only one later one.
 */
export function dropOverlaps(files: OverlappingFile[]): number[] {
  const shared = findSharedPeriods(files);
  if (!shared.some(Boolean)) return files.map(() => 0);
  const index = new AlertIndex(files);
  const survivors = new SurvivorCounter();
  let firstAlert = 0;
  return files.map((file, i) => {
    const period = shared[i];
    let dropped = 0;
    if (period) {
      const keys = index.numberRows(file, period);
      for (const [earlier, candidates] of index.findCandidates(keys)) {
        const common = findCommonPeriod(files[earlier], file);
        if (!common) continue;
        const { rows, originals } = index.pairUp(candidates, file.target);
        const agrees = (other: ResolvedFile): boolean =>
          rows.length >= OVERLAP_AGREEMENT * survivors.count(other, common);
        if (!rows.length || !(agrees(files[earlier]) || agrees(file))) continue;
        rows.forEach((row, at) => {
          file.target[row] = NONE;
          if (file.originals) file.originals[row] = originals[at] + 1;
        });
        survivors.forget(file);
        dropped += rows.length;
      }
      if (i < files.length - 1) index.addSurvivors(i, firstAlert, keys);
    }
    firstAlert += file.table.count;
    return dropped;
  });
}

/** Nothing if neither file can repeat the other. */
function findCommonPeriod(one: ResolvedFile, other: ResolvedFile): Period | undefined {
  const a = one.table.period;
  const b = other.table.period;
  const start = Math.max(a.start, b.start);
  const end = Math.min(a.end, b.end);
  // Files that only touch were cut apart there, perhaps in the middle of a run of identical rows.
  const onlyTouch = start === end && (a.start < a.end || b.start < b.end);
  const isOneFeed = one.feed !== undefined && one.feed === other.feed;
  // A folded row stands for more than the one alert that it would match.
  const isFolded = one.table.runs?.folded || other.table.runs?.folded;
  return start > end || onlyTouch || isOneFeed || isFolded || one.site !== other.site ? undefined : { start, end };
}

/** For each file, the period outside which it shares nothing with any other. */
function findSharedPeriods(files: ResolvedFile[]): (Period | undefined)[] {
  return files.map((file) => {
    const { period } = file.table;
    let shared: Period | undefined;
    for (const other of files) {
      const common = other === file ? undefined : findCommonPeriod(file, other);
      if (!common) continue;
      shared = {
        start: Math.min(common.start, shared?.start ?? Infinity),
        end: Math.max(common.end, shared?.end ?? 0),
      };
      if (shared.start === period.start && shared.end === period.end) break;
    }
    return shared;
  });
}

/** The alerts of the files so far. Those of one file with one threat, ends and millisecond are a group. */
class AlertIndex {
  private readonly series = new TupleIndex();
  private readonly keys: TupleIndex;
  /** Linked lists, in which 0 ends a list: of each key's groups, and of each group's alerts, by their number plus one. */
  private readonly firstGroup: Uint32Array;
  private readonly nextGroup: Uint32Array;
  private readonly firstAlert: Uint32Array;
  private readonly nextAlert: Uint32Array;
  private readonly fileOfGroup: Uint32Array;
  /** For each group, its first alert that `pairUp` has not used yet. */
  private readonly unpaired: Uint32Array;
  private groupCount = 0;

  constructor(private readonly files: ResolvedFile[]) {
    const capacity = 1 + files.reduce((sum, { table }) => sum + table.count, 0);
    this.keys = new TupleIndex(capacity);
    this.firstGroup = new Uint32Array(capacity);
    this.nextGroup = new Uint32Array(capacity);
    this.firstAlert = new Uint32Array(capacity);
    this.nextAlert = new Uint32Array(capacity);
    this.fileOfGroup = new Uint32Array(capacity);
    this.unpaired = new Uint32Array(capacity);
  }

  /** Each row's key, or `NONE` outside the period. */
  numberRows({ table, threatBySignature, source, target }: ResolvedFile, { start, end }: Period): Int32Array {
    const { time, signature } = table.columns;
    const keys = new Int32Array(table.count).fill(NONE);
    for (let row = 0; row < table.count; row++) {
      if (time[row] < start || time[row] > end || target[row] === NONE) continue;
      const ms = Math.floor(time[row]);
      const series = this.series.add(threatBySignature[signature[row]], source[row], target[row]);
      keys[row] = this.keys.add(series, ms | 0, (ms / 2 ** 32) | 0);
    }
    return keys;
  }

  addSurvivors(file: number, firstAlert: number, keys: Int32Array): void {
    const { target } = this.files[file];
    // Backwards, so that each list starts with its earliest row.
    for (let row = keys.length - 1; row >= 0; row--) {
      if (keys[row] === NONE || target[row] === NONE) continue;
      let group = this.firstGroup[keys[row]];
      if (!group || this.fileOfGroup[group] !== file) {
        this.nextGroup[++this.groupCount] = group;
        group = this.firstGroup[keys[row]] = this.groupCount;
        this.fileOfGroup[group] = file;
      }
      const alert = firstAlert + row + 1;
      this.nextAlert[alert] = this.firstAlert[group];
      this.firstAlert[group] = alert;
    }
  }

  /** The earlier files that have any of these keys, in their order. */
  findCandidates(keys: Int32Array): [file: number, OverlapCandidates][] {
    const byFile = new Map<number, OverlapCandidates>();
    const create = (): OverlapCandidates => ({ rows: [], groups: [] });
    for (let row = 0; row < keys.length; row++) {
      if (keys[row] === NONE) continue;
      for (let group = this.firstGroup[keys[row]]; group; group = this.nextGroup[group]) {
        const { rows, groups } = getOrCreate(byFile, this.fileOfGroup[group], create);
        rows.push(row);
        groups.push(group);
      }
    }
    return [...byFile].sort(([a], [b]) => a - b);
  }

  /** Gives each row that has not been dropped an earlier alert of its own, while there are any. */
  pairUp(candidates: OverlapCandidates, target: Int32Array): { rows: number[]; originals: number[] } {
    const rows: number[] = [];
    const originals: number[] = [];
    for (const group of candidates.groups) this.unpaired[group] = this.firstAlert[group];
    candidates.rows.forEach((row, at) => {
      const group = candidates.groups[at];
      const alert = this.unpaired[group];
      if (!alert || target[row] === NONE) return;
      rows.push(row);
      originals.push(alert - 1);
      this.unpaired[group] = this.nextAlert[alert];
    });
    return { rows, originals };
  }
}

/** Counts a file's rows in a period, without those that were dropped. */
class SurvivorCounter {
  private readonly sortedTimes = new Map<ResolvedFile, Float64Array>();

  count(file: ResolvedFile, { start, end }: Period): number {
    const times = getOrCreate(this.sortedTimes, file, () =>
      file.table.columns.time.filter((_, row) => file.target[row] !== NONE).sort(),
    );
    const countBefore = (time: number): number => lowerBound(times.length, (at) => times[at], time);
    return countBefore(end + MICROSECOND) - countBefore(start);
  }

  forget(file: ResolvedFile): void {
    this.sortedTimes.delete(file);
  }
}
