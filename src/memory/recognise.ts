// Telling whether alerts are of the site that a memory is of. One site's normal must never grey another's attack.
import { identifyDevices } from '../analysis/devices';
import { threatKey } from '../analysis/fold';
import type { Holdings } from '../analysis/input';
import { addressScope, parseIdentifier } from '../model/address';
import { NO_DEVICE } from '../model/alerts';
import { contentId } from '../model/id';
import type { Memory, RememberedEnd, SiteSketch } from '../model/memory';
import { NONE } from '../table/columns';
import { entryOf } from '../table/groups';
import { TupleIndex } from '../table/tuple-index';
import { nameEnd } from './builder';
import { endLabel, hostKey } from './forget';

/** Of a larger set, only the lowest hashes are kept. They are the same sample of it wherever they are taken. */
const MOST_HASHES = 8192;
/** A file's first alerts tell enough, and a large one must not wait for this. */
const MOST_ALERTS = 50_000;
const LEAST_KNOWN_SERIES = 3;
const LEAST_SHARE = 0.5;

const OUTSIDE = '';

function toSketchKey(end: RememberedEnd): string {
  const label = endLabel(end);
  const isForeign =
    label === NO_DEVICE || (parseIdentifier(label)?.kind === 'address' && addressScope(label) !== 'private');
  return isForeign ? OUTSIDE : hostKey(label);
}

/** Each series is its threat's key, its source's or none, and its target's. */
function sketch(series: Iterable<[string, string | undefined, string]>): SiteSketch {
  const devices = new Set<string>();
  const texts = new Set<string>();
  for (const [threat, source, target] of series) {
    if (!source && !target) continue;
    for (const end of [source, target]) if (end) devices.add(end);
    texts.add([threat, source ?? target, target].join('\0'));
  }
  const hashAll = (some: Set<string>): number[] => [
    ...Float64Array.from(some, (text) => parseInt(contentId(text), 36))
      .sort()
      .subarray(0, MOST_HASHES),
  ];
  return { devices: hashAll(devices), series: hashAll(texts) };
}

/** Of what came from no named site. */
export function sketchMemory({ sites, threats, ends, series }: Memory): SiteSketch {
  const threatKeys = threats.map(({ name }) => threatKey(name));
  const endKeys = ends.map(toSketchKey);
  function* list(): Generator<[string, string | undefined, string]> {
    for (let id = 0; id < series.site.length; id++)
      if (!sites[series.site[id]])
        yield [threatKeys[series.threat[id]], endKeys[series.source[id]], endKeys[series.target[id]]];
  }
  return sketch(list());
}

export function sketchAlerts(holdings: Holdings): SiteSketch {
  const alerts = holdings.alerts.map((file) => ({
    ...file,
    table: { ...file.table, count: Math.min(file.table.count, MOST_ALERTS) },
  }));
  const { directory, ends } = identifyDevices({ ...holdings, alerts });
  const keys = new Map<number, string>();
  const toKey = (device: number): string => entryOf(keys, device, () => toSketchKey(nameEnd(directory, device)));
  function* list(): Generator<[string, string | undefined, string]> {
    for (const [file, { table }] of alerts.entries()) {
      const { source, target } = ends[file];
      const threatKeys = table.signatures.map(({ name }) => threatKey(name));
      const seen = new TupleIndex();
      for (let row = 0; row < table.count; row++) {
        const { size } = seen;
        if (seen.add(table.columns.signature[row], source[row], target[row]) < size) continue;
        yield [
          threatKeys[table.columns.signature[row]],
          source[row] === NONE ? undefined : toKey(source[row]),
          toKey(target[row]),
        ];
      }
    }
  }
  return sketch(list());
}

function compareHashes(hashes: number[], known: number[]): { count: number; share: number } {
  const sample = known.length < MOST_HASHES ? hashes : hashes.filter((hash) => hash <= known[known.length - 1]);
  const isKnown = new Set(known);
  const count = sample.filter((hash) => isKnown.has(hash)).length;
  return { count, share: count / Math.max(1, sample.length) };
}

/** The share of the alerts' series that the memory knows, or 0 unless it knows most of them and of their devices. */
export function measureLikeness(alerts: SiteSketch, memory: SiteSketch): number {
  const devices = compareHashes(alerts.devices, memory.devices);
  const series = compareHashes(alerts.series, memory.series);
  const isEvident = series.count >= LEAST_KNOWN_SERIES && series.share > LEAST_SHARE && devices.share > LEAST_SHARE;
  return isEvident ? series.share : 0;
}
