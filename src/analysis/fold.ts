// Stage 1: alerts to bursts.
import type { Signature } from '../model/alerts';
import { BURST_GAP, type Bursts } from '../model/bursts';
import { InputError } from '../model/errors';
import { LIMITS } from '../model/limits';
import { toSignatureTemplate } from '../model/signature-template';
import { formatNumber } from '../model/format';
import { allocateLike, NONE, resizeColumns, type Column } from '../table/columns';
import { groupBy } from '../table/groups';
import { argsort, compareText } from '../table/order';
import { distinct } from '../table/sets';
import { TupleIndex } from '../table/tuple-index';
import { reverseServerResponses } from './server-responses';
import type { RecalledMemory } from './baseline/recalled-memory';
import { identifyDevices } from './devices';
import type { DeviceDirectory } from './devices/directory';
import type { ResolvedEnds } from './devices/resolve';
import { EntityIndex } from './entities';
import type { AlertFile, CaseInputs, AnalysisTools } from './input';
import { dropOverlaps } from './overlap';

export interface ResolvedFile extends AlertFile, ResolvedEnds {
  /** The threat for each of the file's signatures. */
  threatBySignature: Int32Array;
  /** The port at each alert's target. */
  port: Uint16Array;
}

export interface FoldedAlerts {
  directory: DeviceDirectory;
  /** Every signature once, in order of name. A threat's number is its place here. */
  threats: Signature[];
  bursts: Bursts;
  entities: EntityIndex;
  /** The files' alerts are numbered end to end. `firstAlert` is where each file begins. */
  files: (AlertFile & { firstAlert: number; repeats: number })[];
  /** The burst of each alert, or `NONE` for one that an earlier file already holds. */
  burstByAlert: Int32Array;
  remembered: ResolvedFile[];
  past?: RecalledMemory;
}

export async function foldCaseAlerts(
  inputs: CaseInputs,
  { classify }: Pick<AnalysisTools, 'classify'>,
): Promise<FoldedAlerts> {
  const total = inputs.alerts.reduce((sum, { table }) => sum + table.count, 0);
  if (total > LIMITS.alerts) throw new InputError(`the case would hold over ${formatNumber(LIMITS.alerts)} alerts`);
  const all = [...inputs.alerts, ...(inputs.remembered ?? [])];
  const { directory, ends } = identifyDevices({ ...inputs, alerts: all });
  const { threats, threatNamed } = mergeSignatures(inputs);
  const resolved = all.map((file, i) => ({
    ...file,
    ...ends[i],
    port: file.table.columns.port,
    threatBySignature: Int32Array.from(file.table.signatures, ({ name }) => threatNamed(name)),
  }));
  const remembered = resolved.splice(inputs.alerts.length);
  await reverseServerResponses(resolved, threats, classify);
  const repeats = dropOverlaps(resolved);
  let next = 0;
  const files = inputs.alerts.map((file, i) => ({
    ...file,
    repeats: repeats[i],
    firstAlert: (next += file.table.count) - file.table.count,
  }));
  const folded = { directory, threats, files, remembered, ...buildBursts(resolved, total) };
  return { ...folded, entities: new EntityIndex(folded) };
}

/** A signature that differs only in letter case or in its parameters is the same threat. */
export const toThreatKey = (name: string): string => toSignatureTemplate(name.normalize()).toLowerCase();

function chooseName(signatures: Signature[]): string {
  const names = signatures.map(({ name }) => name).sort();
  return names.every((name) => name.toLowerCase() === names[0].toLowerCase())
    ? names[0]
    : names.map(toSignatureTemplate).sort()[0];
}

function mergeSignatures({ alerts, remembered = [] }: CaseInputs): {
  threats: Signature[];
  threatNamed: (name: string) => number;
} {
  const group = (files: AlertFile[]) =>
    groupBy(
      files.flatMap(({ table }) => table.signatures),
      ({ name }) => toThreatKey(name),
    );
  const own = group(alerts);
  // A threat goes by the case's own words for it, where it has any.
  const groups = [...new Map([...group(remembered), ...own])];
  if (own.size > LIMITS.signatures)
    throw new InputError(`the case would hold over ${formatNumber(LIMITS.signatures)} signatures`);
  groups.sort(([a], [b]) => compareText(a, b));
  const ids = new Map(groups.map(([key], id) => [key, id]));
  const threats = groups.map(([, same]) => ({
    name: chooseName(same),
    attack: distinct(same.flatMap(({ attack }) => attack)).sort(),
    classes: distinct(same.flatMap(({ classes }) => classes)).sort(),
  }));
  return { threats, threatNamed: (name) => ids.get(toThreatKey(name)) ?? NONE };
}

function buildBursts(files: ResolvedFile[], total: number): Pick<FoldedAlerts, 'bursts' | 'burstByAlert'> {
  /** One column over all files. A single file's is used as it is. */
  function concatColumn<T extends Column>(empty: T, getColumn: (file: ResolvedFile) => T): T {
    if (files.length === 1) return getColumn(files[0]);
    const all = allocateLike(empty, total);
    files.reduce((at, file) => (all.set(getColumn(file), at), at + file.table.count), 0);
    return all;
  }
  const time = concatColumn<Float64Array>(new Float64Array(), ({ table }) => table.columns.time);
  const severity = concatColumn<Uint8Array>(new Uint8Array(), ({ table }) => table.columns.severity);
  const port = concatColumn<Uint16Array>(new Uint16Array(), (file) => file.port);
  const source = concatColumn<Int32Array>(new Int32Array(), (file) => file.source);
  const target = concatColumn<Int32Array>(new Int32Array(), (file) => file.target);
  const threat = concatColumn<Uint16Array>(new Uint16Array(), ({ table, threatBySignature }) =>
    table.columns.signature.map((id) => threatBySignature[id]),
  );
  const hasRuns = files.some(({ table }) => table.runs);
  const lengths = hasRuns
    ? concatColumn<Float64Array>(new Float64Array(), ({ table }) => table.runs?.length ?? new Float64Array(table.count))
    : undefined;
  const weights = hasRuns
    ? concatColumn<Uint32Array>(
        new Uint32Array(),
        ({ table }) => table.runs?.alerts ?? new Uint32Array(table.count).fill(1),
      )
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
  const order = argsort(time);
  // It holds each alert's series until the loop below has found its burst.
  const [burstByAlert, seriesCount] = numberSeries(order, threat, source, target);
  const latest = new Int32Array(seriesCount);
  let count = 0;
  for (let i = 0; i < total; i++) {
    const alert = order[i];
    const series = burstByAlert[alert];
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
    burstByAlert[alert] = burst;
  }
  const period = total ? { start: time[order[0]], end: time[order[total - 1]] } : { start: 0, end: 0 };
  if (lengths) for (let burst = 0; burst < count; burst++) period.end = Math.max(period.end, columns.end[burst]);
  return { bursts: { ...resizeColumns(columns, count), count, seriesCount, period }, burstByAlert };
}

/** Numbers the combinations of threat and ends in order of time, and counts them. */
function numberSeries(
  order: Uint32Array,
  threat: Uint16Array,
  source: Int32Array,
  target: Int32Array,
): [Int32Array, number] {
  const ids = new Int32Array(order.length);
  const all = new TupleIndex(order.length);
  for (let i = 0; i < order.length; i++) {
    const alert = order[i];
    ids[alert] = target[alert] === NONE ? NONE : all.add(threat[alert], source[alert], target[alert]);
  }
  return [ids, all.size];
}
