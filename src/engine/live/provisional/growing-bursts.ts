// The columns of a case's bursts, with room to grow. Copying a million of them would take most of an update's time.
import type { PreparedAnalysis } from '../../../analysis/analyse';
import { KNOWN_ACTIVITY_PRIOR } from '../../../analysis/context';
import { BURST_GAP, type Bursts } from '../../../model/bursts';
import type { Period } from '../../../model/time';
import { allocateLike, lowerBound, NONE, resizeColumns, type Column } from '../../../table/columns';
import { TupleIndex } from '../../../table/tuple-index';

type BurstColumns = Omit<Bursts, 'count' | 'seriesCount' | 'period'>;
type Columns = BurstColumns & { actors: Int32Array; priors: Float32Array; greyReasons: Uint8Array };

/** A burst that begins at this time. It is new, or it is the one at `from`, whose start a late alert has brought forward. */
interface Arrival {
  time: number;
  from: number;
}

export interface BurstChanges {
  /** Where each burst of the news has gone, and how many alerts that burst had before. A new one had none. */
  touched: { burst: number; alertsBefore: number; hasNewStart: boolean }[];
  /** The number that an earlier burst has now. */
  renumber: (burst: number) => number;
  /** The case's own bursts keep their numbers below this one. */
  firstMoved: number;
}

/**
 * Bursts are added and grown in place, so an earlier provisional snapshot sees its bursts grow. No burst ever changes its
 * number in place, so that snapshot still has just its own alerts, and a verdict on it reaches no others.
 */
export class GrowingBursts {
  private columns: Columns;
  private count: number;
  private period: Period;
  private readonly capacity: number;
  /** Where the bursts from the site's memory begin. They move behind the room with the first copy. */
  private pastStart: number;
  private readonly series: TupleIndex;
  /** For each series, its latest burst in the case, plus one. */
  private readonly latest: Int32Array;

  constructor({ context, unlinked }: PreparedAnalysis, room: number) {
    const { count, seriesCount, period, ...columns } = context.bursts;
    this.columns = { ...columns, actors: context.actors, priors: context.priors, greyReasons: unlinked.greyReasons };
    this.count = count;
    this.period = period;
    this.capacity = count + room;
    this.pastStart = count;
    this.series = new TupleIndex(seriesCount + room);
    for (const burst of context.baseline.firstBursts)
      this.series.add(columns.threat[burst], columns.source[burst], columns.target[burst]);
    this.latest = new Int32Array(seriesCount + room);
    for (let burst = 0; burst < count; burst++) this.latest[columns.series[burst]] = burst + 1;
  }

  /** The case's own bursts, or those and the memory's. Their priors and grey reasons are for the caller to fill in. */
  createView(withPast: boolean) {
    const { count, period } = this;
    const { actors, priors, greyReasons, ...columns } = withPast ? this.columns : resizeColumns(this.columns, count);
    return { bursts: { ...columns, count, seriesCount: this.series.size, period }, actors, priors, greyReasons };
  }

  /** A burst of the news joins the latest of its series if it is close enough. Older ones are left to the whole analysis. */
  add(news: Bursts, actors: Int32Array): BurstChanges {
    const { start, end } = this.columns;
    const placed = Array.from({ length: news.count }, (_, at) => {
      const series = this.series.add(news.threat[at], news.source[at], news.target[at]);
      const latest = this.latest[series] - 1;
      const joins = news.start[at] - end[latest] <= BURST_GAP && start[latest] - news.end[at] <= BURST_GAP;
      const joined = latest !== NONE && joins ? latest : NONE;
      return { at, series, joined, hasNewStart: joined === NONE || news.start[at] < start[joined] };
    });
    const { places, renumber, firstMoved } = this.insert(
      placed.filter(({ hasNewStart }) => hasNewStart).map(({ at, joined }) => ({ time: news.start[at], from: joined })),
    );

    const { columns } = this;
    let inserted = 0;
    const touched = placed.map(({ at, series, joined, hasNewStart }) => {
      const burst = hasNewStart ? places[inserted++] : renumber(joined);
      const alertsBefore = columns.alerts[burst];
      if (hasNewStart) columns.start[burst] = news.start[at];
      if (joined === NONE) {
        for (const name of ['threat', 'source', 'target', 'port'] as const) columns[name][burst] = news[name][at];
        columns.series[burst] = series;
        columns.actors[burst] = actors[at];
        this.latest[series] = Math.max(this.latest[series], burst + 1);
      }
      columns.end[burst] = Math.max(columns.end[burst], news.end[at]);
      columns.alerts[burst] += news.alerts[at];
      columns.severity[burst] = Math.max(columns.severity[burst], news.severity[at]);
      if (columns.port[burst] !== news.port[at]) columns.port[burst] = 0;
      return { burst, alertsBefore, hasNewStart };
    });
    if (news.count) {
      const { period } = this;
      this.period = { start: Math.min(period.start, news.period.start), end: Math.max(period.end, news.period.end) };
    }
    return { touched, renumber, firstMoved };
  }

  /** Gives each of these, which ascend in time, its place among the bursts. A late one moves others, which takes a copy. */
  private insert(arrivals: Arrival[]) {
    const { count, capacity, pastStart } = this;
    const { start } = this.columns;
    const firstTime = arrivals.at(0)?.time ?? Infinity;
    const firstMoved = lowerBound(count, (burst) => Number(start[burst] > firstTime), 1);
    const leaving = new Set(arrivals.map(({ from }) => from).filter((from) => from !== NONE));
    const moved = new Uint32Array(count - firstMoved);
    let next = firstMoved;
    let free = firstMoved;
    function placeBurstsUpTo(time: number): void {
      for (; next < count && start[next] <= time; next++) if (!leaving.has(next)) moved[next - firstMoved] = free++;
    }
    const places = arrivals.map(({ time, from }) => {
      placeBurstsUpTo(time);
      if (from !== NONE) moved[from - firstMoved] = free;
      return free++;
    });
    placeBurstsUpTo(Infinity);
    function renumber(burst: number): number {
      if (burst < firstMoved) return burst;
      return burst < count ? moved[burst - firstMoved] : burst - pastStart + capacity;
    }
    function copy(column: Column): Column {
      const past = column.subarray(pastStart);
      const copied = allocateLike(column, capacity + past.length);
      copied.set(column.subarray(0, firstMoved));
      for (let at = 0; at < moved.length; at++) copied[moved[at]] = column[firstMoved + at];
      copied.set(past, capacity);
      return copied;
    }
    if (moved.length || pastStart !== capacity) {
      const copies = Object.entries<Column>(this.columns).map(([name, column]) => [name, copy(column)]);
      this.columns = Object.fromEntries(copies) as Columns;
      this.columns.priors.fill(KNOWN_ACTIVITY_PRIOR, free, capacity);
      for (let series = 0; series < this.series.size; series++)
        this.latest[series] = renumber(this.latest[series] - 1) + 1;
      this.pastStart = capacity;
    }
    this.count = free;
    return { places, renumber, firstMoved };
  }
}
