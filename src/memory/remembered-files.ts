import type { FoldedAlerts } from '../analysis/fold';
import type { ResolvedFile } from '../analysis/folded-bursts';
import type { AlertFile } from '../analysis/input';
import { parseIdentifier, parseIpv4 } from '../model/address';
import type { EndTable } from '../model/alerts';
import type { SiteMemory } from '../model/memory';
import { DAY } from '../model/time';
import { gather, lowerBound, NONE } from '../table/columns';
import { memoize } from '../table/groups';

/** Each site's series as a file with a row for each, so that their threats and devices are found as an alert's are. */
export function toRememberedFiles(memory: SiteMemory, sites: readonly string[]): AlertFile[] {
  const ends = tabulateEnds(memory);
  // An address that is leased goes to whoever held it last.
  const time = (memory.days.at(-1)?.day ?? 0) * DAY;
  return sites.flatMap((site) => {
    const { from, to } = findSiteSeries(memory, site);
    const count = to - from;
    if (!count) return [];
    const columns = {
      time: new Float64Array(count).fill(time),
      signature: new Uint16Array(memory.series.threat.subarray(from, to)),
      source: memory.series.source.subarray(from, to),
      target: memory.series.target.subarray(from, to),
      severity: memory.series.severity.subarray(from, to),
      port: new Uint16Array(count),
      sourcePort: new Uint16Array(count),
      record: new Uint32Array(count),
      offset: new Float64Array(count),
      length: new Uint32Array(count),
    };
    const table = { count, columns, signatures: memory.threats, ends, period: { start: time, end: time } };
    return [{ name: '', site, table }];
  });
}

/** Each series of a memory in the numbers of a case that was folded with it. One of another site has `NONE` throughout. */
export type ResolvedSeries = Record<'threat' | 'source' | 'target', Int32Array>;

export const resolveSeries = (memory: SiteMemory, { remembered }: FoldedAlerts): ResolvedSeries =>
  getResolver(memory)(remembered);

const getResolver = memoize((memory: SiteMemory) =>
  memoize((files: ResolvedFile[]) => joinResolvedFiles(memory, files)),
);

function joinResolvedFiles(memory: SiteMemory, remembered: ResolvedFile[]): ResolvedSeries {
  const createColumn = (): Int32Array => new Int32Array(memory.series.site.length).fill(NONE);
  const resolved = { threat: createColumn(), source: createColumn(), target: createColumn() };
  for (const { site, threatBySignature, source, target } of remembered) {
    const { from, to } = findSiteSeries(memory, site);
    resolved.threat.set(gather(threatBySignature, memory.series.threat.subarray(from, to)), from);
    resolved.source.set(source, from);
    resolved.target.set(target, from);
  }
  return resolved;
}

/** The series are sorted by site, so those of one site lie together. */
function findSiteSeries({ sites, series }: SiteMemory, site: string): { from: number; to: number } {
  const findStart = (place: number): number => lowerBound(series.site.length, (id) => series.site[id], place);
  const place = sites.indexOf(site);
  return { from: findStart(place), to: findStart(place + 1) };
}

function tabulateEnds({ ends }: SiteMemory): EndTable {
  const table: EndTable = { ipv4: new Uint32Array(ends.length), labelled: new Map() };
  ends.forEach((end, i) => {
    if (typeof end !== 'string') {
      table.labelled.set(i, { name: end.account, account: end.account });
      return;
    }
    const ipv4 = parseIpv4(end);
    if (ipv4 !== undefined) table.ipv4[i] = ipv4;
    else table.labelled.set(i, parseIdentifier(end)?.kind === 'address' ? { address: end } : { name: end });
  });
  return table;
}
