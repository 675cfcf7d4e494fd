// Stage 1: alerts to bursts.
import type { Signature } from '../model/alerts';
import { BURST_GAP, type Bursts } from '../model/bursts';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { toTemplate } from '../model/signature-template';
import { numeral } from '../model/words';
import { allocateLike, NONE, resizedAll, type Column } from '../table/columns';
import { groupBy } from '../table/groups';
import { ascendingOrder, compareText } from '../table/order';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { turnAnswersRound } from './answers';
import type { Past } from './baseline/past';
import { identifyDevices } from './devices';
import type { Directory } from './devices/directory';
import type { Ends } from './devices/resolve';
import { EntityIndex } from './entities';
import type { AlertFile, Holdings, Tools } from './input';
import { dropOverlaps } from './overlap';

export interface ResolvedFile extends AlertFile, Ends {
  /** The threat for each of the file's signatures. */
  threatOf: Int32Array;
  /** The port at each alert's target. */
  port: Uint16Array;
}

export interface Folded {
  directory: Directory;
  /** Every signature once, in order of name. A threat's number is its place here. */
  threats: Signature[];
  bursts: Bursts;
  entities: EntityIndex;
  /** The files' alerts are numbered end to end. `firstAlert` is where each file begins. */
  files: (AlertFile & { firstAlert: number; repeats: number })[];
  /** The burst of each alert, or `NONE` for one that an earlier file already holds. */
  burstOf: Int32Array;
  remembered: ResolvedFile[];
  past?: Past;
}

export async function fold(holdings: Holdings, { classify }: Pick<Tools, 'classify'>): Promise<Folded> {
  const total = holdings.alerts.reduce((sum, { table }) => sum + table.count, 0);
  if (total > LIMITS.alerts) throw new InputError(`the case would hold over ${numeral(LIMITS.alerts)} alerts`);
  const all = [...holdings.alerts, ...(holdings.remembered ?? [])];
  const { directory, ends } = identifyDevices({ ...holdings, alerts: all });
  const { threats, threatNamed } = mergeSignatures(holdings);
  const resolved = all.map((file, i) => ({
    ...file,
    ...ends[i],
    port: file.table.columns.port,
    threatOf: Int32Array.from(file.table.signatures, ({ name }) => threatNamed(name)),
  }));
  const remembered = resolved.splice(holdings.alerts.length);
  await turnAnswersRound(resolved, threats, classify);
  const repeats = dropOverlaps(resolved);
  let next = 0;
  const files = holdings.alerts.map((file, i) => ({
    ...file,
    repeats: repeats[i],
    firstAlert: (next += file.table.count) - file.table.count,
  }));
  const folded = { directory, threats, files, remembered, ...foldAlerts(resolved, total) };
  return { ...folded, entities: new EntityIndex(folded) };
}

/** A signature that differs only in letter case or in its parameters is the same threat. */
export const threatKey = (name: string): string => toTemplate(name.normalize()).toLowerCase();

function chooseName(signatures: Signature[]): string {
  const names = signatures.map(({ name }) => name).sort();
  return names.every((name) => name.toLowerCase() === names[0].toLowerCase())
    ? names[0]
    : names.map(toTemplate).sort()[0];
}

function mergeSignatures({ alerts, remembered = [] }: Holdings): {
  threats: Signature[];
  threatNamed: (name: string) => number;
} {
  const group = (files: AlertFile[]) =>
    groupBy(
      files.flatMap(({ table }) => table.signatures),
      ({ name }) => threatKey(name),
    );
  const own = group(alerts);
  // A threat goes by the case's own words for it, where it has any.
  const groups = [...new Map([...group(remembered), ...own])];
  if (own.size > LIMITS.signatures)
    throw new InputError(`the case would hold over ${numeral(LIMITS.signatures)} signatures`);
  groups.sort(([a], [b]) => compareText(a, b));
  const ids = new Map(groups.map(([key], id) => [key, id]));
  const threats = groups.map(([, same]) => ({
    name: chooseName(same),
    attack: distinct(same.flatMap(({ attack }) => attack)).sort(),
    classes: distinct(same.flatMap(({ classes }) => classes)).sort(),
  }));
  return { threats, threatNamed: (name) => ids.get(threatKey(name)) ?? NONE };
}

function foldAlerts(files: ResolvedFile[], total: number): Pick<Folded, 'bursts' | 'burstOf'> {
  /** One column over all files. A single file's is used as it is. */
  function joined<T extends Column>(empty: T, columnOf: (file: ResolvedFile) => T): T {
    if (files.length === 1) return columnOf(files[0]);
    const all = allocateLike(empty, total);
    files.reduce((at, file) => (all.set(columnOf(file), at), at + file.table.count), 0);
    return all;
  }
  const time = joined<Float64Array>(new Float64Array(), ({ table }) => table.columns.time);
  const severity = joined<Uint8Array>(new Uint8Array(), ({ table }) => table.columns.severity);
  const port = joined<Uint16Array>(new Uint16Array(), (file) => file.port);
  const source = joined<Int32Array>(new Int32Array(), (file) => file.source);
  const target = joined<Int32Array>(new Int32Array(), (file) => file.target);
  const threat = joined<Uint16Array>(new Uint16Array(), ({ table, threatOf }) =>
    table.columns.signature.map((id) => threatOf[id]),
  );
  const hasRuns = files.some(({ table }) => table.runs);
  const lengths = hasRuns
    ? joined<Float64Array>(new Float64Array(), ({ table }) => table.runs?.length ?? new Float64Array(table.count))
    : undefined;
  const weights = hasRuns
    ? joined<Uint32Array>(new Uint32Array(), ({ table }) => table.runs?.alerts ?? new Uint32Array(table.count).fill(1))
    : undefined;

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
  const order = ascendingOrder(time);
  // It holds each alert's series until the loop below has found its burst.
  const [burstOf, seriesCount] = seriesOf(order, threat, source, target);
  const latest = new Int32Array(seriesCount);
  let count = 0;
  for (let i = 0; i < total; i++) {
    const alert = order[i];
    const series = burstOf[alert];
    if (series === NONE) continue;
    let burst = latest[series] - 1;
    if (burst === NONE || time[alert] - columns.end[burst] > BURST_GAP) {
      burst = count++;
      latest[series] = count;
      columns.start[burst] = time[alert];
      columns.threat[burst] = threat[alert];
      columns.source[burst] = source[alert];
      columns.target[burst] = target[alert];
      columns.port[burst] = port[alert];
      columns.series[burst] = series;
    }
    columns.end[burst] = lengths ? Math.max(columns.end[burst], time[alert] + lengths[alert]) : time[alert];
    columns.alerts[burst] += weights ? weights[alert] : 1;
    if (severity[alert] > columns.severity[burst]) columns.severity[burst] = severity[alert];
    if (port[alert] !== columns.port[burst]) columns.port[burst] = 0;
    burstOf[alert] = burst;
  }
  const period = total ? { start: time[order[0]], end: time[order[total - 1]] } : { start: 0, end: 0 };
  if (lengths) for (let burst = 0; burst < count; burst++) period.end = Math.max(period.end, columns.end[burst]);
  return { bursts: { ...resizedAll(columns, count), count, seriesCount, period }, burstOf };
}

/** Numbers the combinations of threat and ends in order of time, and counts them. */
function seriesOf(
  order: Uint32Array,
  threat: Uint16Array,
  source: Int32Array,
  target: Int32Array,
): [Int32Array, number] {
  const [ids, all] = [new Int32Array(order.length), new TupleIndex(order.length)];
  for (let i = 0; i < order.length; i++) {
    const alert = order[i];
    ids[alert] = target[alert] === NONE ? NONE : all.add(threat[alert], source[alert], target[alert]);
  }
  return [ids, all.size];
}
