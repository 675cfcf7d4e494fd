// Telling whether alerts are of the site that a memory is of. One site's normal must never grey another's attack.
import { OCCASION } from '../analysis/constants';
import { identifyDevices } from '../analysis/devices';
import { toThreatKey } from '../analysis/fold';
import type { CaseInputs } from '../analysis/input';
import { getAddressScope, parseIdentifier } from '../model/address';
import { NO_DEVICE, type AlertTable } from '../model/alerts';
import { createContentId } from '../model/id';
import type { SiteMemory, RememberedEnd, SiteSketch } from '../model/memory';
import { runAtOnce, visitIndexes, type Pausable } from '../model/task';
import { gather, NONE } from '../table/columns';
import { getOrCreate } from '../table/groups';
import { getEndLabel, toHostKey, toRememberedEnd } from './ends';

/** Of a larger set, only the lowest hashes are kept. They are the same sample of it wherever they are taken. */
const MAX_HASHES = 8192;
/** A sample is enough to recognise a site, and keeps this quick on a large case. */
const MAX_SAMPLED_ALERTS = 10_000;
const MIN_KNOWN_SERIES = 3;
/** Plants that are built alike, with the same names and rules, share up to three quarters of their series. */
const MIN_SHARE = 0.8;

/** The one key of all outside addresses. */
const OUTSIDE = '';

function toSketchKey(end: RememberedEnd): string {
  const label = getEndLabel(end);
  const isForeign =
    label === NO_DEVICE || (parseIdentifier(label)?.kind === 'address' && getAddressScope(label) !== 'private');
  return isForeign ? OUTSIDE : toHostKey(label);
}

/** A series by the keys of its threat and ends. */
interface KeyedSeries {
  threat: string;
  source?: string;
  target: string;
}

const hasInsideEnd = ({ source, target }: KeyedSeries): boolean => !!source || !!target;
const toSeriesKey = ({ threat, source, target }: KeyedSeries): string => [threat, source ?? target, target].join('\0');

function* hashTexts(texts: string[]): Pausable<number[]> {
  const hashes = new Float64Array(texts.length);
  yield* visitIndexes(texts.length, (at) => (hashes[at] = parseInt(createContentId(texts[at]), 36)));
  return [...hashes.sort().subarray(0, MAX_HASHES)];
}

function* sketchSeries(series: KeyedSeries[]): Pausable<SiteSketch> {
  const deviceKeys = new Set<string>();
  const seriesKeys = new Set<string>();
  yield* visitIndexes(series.length, (at) => {
    deviceKeys.add(series[at].source ?? OUTSIDE).add(series[at].target);
    seriesKeys.add(toSeriesKey(series[at]));
  });
  deviceKeys.delete(OUTSIDE);
  return { devices: yield* hashTexts([...deviceKeys]), series: yield* hashTexts([...seriesKeys]) };
}

/** Covers only alerts without a site's name. The others are found by that name. */
export function* sketchMemory({ sites, threats, ends, series }: SiteMemory): Pausable<SiteSketch> {
  const threatKeys = threats.map(({ name }) => toThreatKey(name));
  const endKeys: string[] = [];
  yield* visitIndexes(ends.length, (id) => endKeys.push(toSketchKey(ends[id])));
  const unnamed: KeyedSeries[] = [];
  yield* visitIndexes(series.site.length, (id) => {
    const keyed = {
      threat: threatKeys[series.threat[id]],
      source: series.source[id] === NONE ? undefined : endKeys[series.source[id]],
      target: endKeys[series.target[id]],
    };
    if (!sites[series.site[id]] && hasInsideEnd(keyed)) unnamed.push(keyed);
  });
  return yield* sketchSeries(unnamed);
}

/** Covers only the series that recur, if there are enough, since attacks and one-off alerts are new at any site. */
export function sketchAlerts(inputs: CaseInputs): SiteSketch {
  const stride = Math.ceil(inputs.alerts.reduce((sum, { table }) => sum + table.count, 0) / MAX_SAMPLED_ALERTS);
  const alerts = inputs.alerts.map((file) => ({ ...file, table: sampleRows(file.table, stride) }));
  const { directory, ends } = identifyDevices({ ...inputs, alerts });
  const keys = new Map<number, string>();
  const toKey = (device: number): string =>
    getOrCreate(keys, device, () => toSketchKey(toRememberedEnd(directory, device)));
  const found = new Map<string, KeyedSeries & { time: number; recurs: boolean }>();
  for (const [file, { table }] of alerts.entries()) {
    const { source, target } = ends[file];
    const threatKeys = table.signatures.map(({ name }) => toThreatKey(name));
    for (let row = 0; row < table.count; row++) {
      const time = table.columns.time[row];
      const keyed = {
        threat: threatKeys[table.columns.signature[row]],
        source: source[row] === NONE ? undefined : toKey(source[row]),
        target: toKey(target[row]),
      };
      const first = getOrCreate(found, toSeriesKey(keyed), () => ({ ...keyed, time, recurs: false }));
      first.recurs ||= Math.abs(time - first.time) >= OCCASION;
    }
  }
  const all = [...found.values()].filter(hasInsideEnd);
  const recurring = all.filter(({ recurs }) => recurs);
  return runAtOnce(sketchSeries(recurring.length >= MIN_KNOWN_SERIES ? recurring : all));
}

function sampleRows(table: AlertTable, stride: number): AlertTable {
  const rows = Uint32Array.from({ length: Math.ceil(table.count / stride) }, (_, at) => at * stride);
  const { time, signature, source, target } = table.columns;
  const columns = {
    time: gather(time, rows),
    signature: gather(signature, rows),
    source: gather(source, rows),
    target: gather(target, rows),
  };
  return { ...table, count: rows.length, columns: { ...table.columns, ...columns } };
}

function compareHashes(hashes: number[], known: number[]): { count: number; share: number } {
  const sample = known.length < MAX_HASHES ? hashes : hashes.filter((hash) => hash <= known[known.length - 1]);
  const isKnown = new Set(known);
  const count = sample.filter((hash) => isKnown.has(hash)).length;
  return { count, share: count / Math.max(1, sample.length) };
}

/** The share of the alerts' series that the memory knows, or 0 unless it knows most of them and of their devices. */
export function measureSiteSimilarity(alerts: SiteSketch, memory: SiteSketch): number {
  const devices = compareHashes(alerts.devices, memory.devices);
  const series = compareHashes(alerts.series, memory.series);
  const isSameSite = series.count >= MIN_KNOWN_SERIES && Math.min(series.share, devices.share) >= MIN_SHARE;
  return isSameSite ? series.share : 0;
}
