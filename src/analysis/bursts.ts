// Joins alerts with one threat and the same ends into bursts.
import { BURST_GAP } from '../model/bursts';
import { allocateLike, gather, NONE, resizeColumns, type Column } from '../table/columns';
import { argsort } from '../table/order';
import { TupleIndex } from '../table/tuple-index';
import type { FoldedBursts, ResolvedFile } from './folded-bursts';

type JoinedAlerts = ReturnType<typeof joinFiles>;

export function buildBursts(files: ResolvedFile[]): Pick<FoldedBursts, 'bursts' | 'burstByAlert'> {
  const alerts = joinFiles(files);
  const { total, time, threat, source, target, severity, port, lengths, counts } = alerts;
  // Sized for the worst case: the system gives no memory to the part that stays untouched.
  const columns = {
    start: new Float64Array(total),
    end: new Float64Array(total),
    threat: new Int32Array(total),
    source: new Int32Array(total),
    target: new Int32Array(total),
    alerts: new Uint32Array(total),
    severity: new Uint8Array(total),
    port: new Uint16Array(total),
    series: new Int32Array(total),
  };
  const order = argsort(time);
  // To save memory, it holds each alert's series until the loop below has found its burst.
  const { seriesByAlert: burstByAlert, seriesCount } = numberSeries(alerts, order);
  const latestBursts = new Int32Array(seriesCount);
  const latestEnds = new Float64Array(seriesCount).fill(-Infinity);
  const period = { start: total ? time[order[0]] : 0, end: 0 };
  let count = 0;
  for (let i = 0; i < total; i++) {
    const alert = order[i];
    const series = burstByAlert[alert];
    if (series === NONE) continue;
    if (time[alert] - latestEnds[series] > BURST_GAP) {
      columns.start[count] = time[alert];
      columns.threat[count] = threat[alert];
      columns.source[count] = source[alert];
      columns.target[count] = target[alert];
      columns.port[count] = port[alert];
      columns.series[count] = series;
      latestBursts[series] = count++;
    }
    const burst = latestBursts[series];
    const end = lengths ? Math.max(latestEnds[series], time[alert] + lengths[alert]) : time[alert];
    latestEnds[series] = end;
    columns.end[burst] = end;
    columns.alerts[burst] += counts ? counts[alert] : 1;
    if (severity[alert] > columns.severity[burst]) columns.severity[burst] = severity[alert];
    if (port[alert] !== columns.port[burst]) columns.port[burst] = 0;
    if (end > period.end) period.end = end;
    burstByAlert[alert] = burst;
  }
  return { bursts: { ...resizeColumns(columns, count), count, seriesCount, period }, burstByAlert };
}

/** The files' columns end to end. A single file's are used as they are. */
function joinFiles(files: ResolvedFile[]) {
  const total = files.reduce((sum, { table }) => sum + table.count, 0);
  function join<T extends Column>(empty: T, getColumn: (file: ResolvedFile) => T): T {
    if (files.length === 1) return getColumn(files[0]);
    const all = allocateLike(empty, total);
    let at = 0;
    for (const file of files) {
      all.set(getColumn(file), at);
      at += file.table.count;
    }
    return all;
  }
  // A row that a source has already folded has a length, and counts for several alerts.
  const hasRuns = files.some(({ table }) => table.runs);
  const getLengths = ({ table }: ResolvedFile): Float64Array => table.runs?.length ?? new Float64Array(table.count);
  const getCounts = ({ table }: ResolvedFile): Uint32Array =>
    table.runs?.alerts ?? new Uint32Array(table.count).fill(1);
  return {
    total,
    time: join<Float64Array>(new Float64Array(), ({ table }) => table.columns.time),
    threat: join<Int32Array>(new Int32Array(), (file) => gather(file.threatBySignature, file.table.columns.signature)),
    source: join<Int32Array>(new Int32Array(), (file) => file.source),
    target: join<Int32Array>(new Int32Array(), (file) => file.target),
    severity: join<Uint8Array>(new Uint8Array(), ({ table }) => table.columns.severity),
    port: join<Uint16Array>(new Uint16Array(), (file) => file.port),
    lengths: hasRuns ? join(new Float64Array(), getLengths) : undefined,
    counts: hasRuns ? join(new Uint32Array(), getCounts) : undefined,
  };
}

/** Numbers the combinations of threat and ends in order of time. An alert that was dropped as a repeat gets `NONE`. */
function numberSeries({ total, threat, source, target }: JoinedAlerts, order: Uint32Array) {
  const seriesByAlert = new Int32Array(total);
  const all = new TupleIndex(total);
  for (let i = 0; i < total; i++) {
    const alert = order[i];
    seriesByAlert[alert] = target[alert] === NONE ? NONE : all.add(threat[alert], source[alert], target[alert]);
  }
  return { seriesByAlert, seriesCount: all.size };
}
