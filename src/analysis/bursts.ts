// Joins alerts with one threat and the same ends into bursts.
import { BURST_GAP } from '../model/bursts';
import { allocateLike, NONE, resizeColumns, type Column } from '../table/columns';
import { argsort, isAscending } from '../table/order';
import { TupleIndex } from '../table/tuple-index';
import type { FoldedBursts, ResolvedFile } from './folded-bursts';

export function buildBursts(files: ResolvedFile[]): Pick<FoldedBursts, 'bursts' | 'burstByAlert'> {
  const { total, time, source, target, severity, port, lengths, counts } = joinFiles(files);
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
  const order = isAscending(time) ? undefined : argsort(time);
  // To save memory, it holds each alert's key until the loop below has found its burst.
  const { keyByAlert: burstByAlert, keys } = indexAlerts(files, total);
  const seriesByKey = new Int32Array(keys.size);
  const latestBursts = new Int32Array(keys.size);
  const latestEnds = new Float64Array(keys.size).fill(-Infinity);
  let count = 0;
  let seriesCount = 0;
  let lastEnd = 0;
  for (let i = 0; i < total; i++) {
    const alert = order ? order[i] : i;
    const key = burstByAlert[alert];
    if (key === NONE) continue;
    if (latestEnds[key] === -Infinity) seriesByKey[key] = seriesCount++;
    if (time[alert] - latestEnds[key] > BURST_GAP) {
      columns.start[count] = time[alert];
      columns.threat[count] = keys.getElement(key, 0);
      columns.source[count] = source[alert];
      columns.target[count] = target[alert];
      columns.port[count] = port[alert];
      columns.series[count] = seriesByKey[key];
      // The system would fetch a new page twice if it were first read, and then written.
      columns.alerts[count] = columns.severity[count] = 0;
      latestBursts[key] = count++;
    }
    const burst = latestBursts[key];
    const end = lengths ? Math.max(latestEnds[key], time[alert] + lengths[alert]) : time[alert];
    latestEnds[key] = end;
    columns.end[burst] = end;
    columns.alerts[burst] += counts ? counts[alert] : 1;
    if (severity[alert] > columns.severity[burst]) columns.severity[burst] = severity[alert];
    if (port[alert] !== columns.port[burst]) columns.port[burst] = 0;
    if (end > lastEnd) lastEnd = end;
    burstByAlert[alert] = burst;
  }
  const period = { start: total ? time[order?.[0] ?? 0] : 0, end: lastEnd };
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
    source: join<Int32Array>(new Int32Array(), (file) => file.source),
    target: join<Int32Array>(new Int32Array(), (file) => file.target),
    severity: join<Uint8Array>(new Uint8Array(), ({ table }) => table.columns.severity),
    port: join<Uint16Array>(new Uint16Array(), (file) => file.port),
    lengths: hasRuns ? join(new Float64Array(), getLengths) : undefined,
    counts: hasRuns ? join(new Uint32Array(), getCounts) : undefined,
  };
}

/** Gives each combination of threat and ends a key. An alert that was dropped as a repeat gets `NONE`. */
function indexAlerts(files: ResolvedFile[], total: number) {
  const keyByAlert = new Int32Array(total);
  const keys = new TupleIndex(total);
  let alert = 0;
  for (const { source, target, threatBySignature, table } of files) {
    const { signature } = table.columns;
    for (let row = 0; row < table.count; row++)
      keyByAlert[alert++] =
        target[row] === NONE ? NONE : keys.add(threatBySignature[signature[row]], source[row], target[row]);
  }
  return { keyByAlert, keys };
}
