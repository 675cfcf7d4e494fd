import type { FoldedAlerts } from '../analysis/fold';
import type { AlertFile } from '../analysis/input';
import { parseIdentifier, parseIpv4 } from '../model/address';
import type { EndTable } from '../model/alerts';
import type { SiteMemory } from '../model/memory';
import { DAY } from '../model/time';
import { gather, findIndexes, NONE } from '../table/columns';

/** One site's series as a file with a row for each, so that their threats and devices are found as an alert's are. */
export interface RememberedFile extends AlertFile {
  /** The series in each row. */
  series: Uint32Array;
}

export function toRememberedFiles(memory: SiteMemory, sites: readonly string[]): RememberedFile[] {
  const ends = tabulateEnds(memory);
  // An address that is leased goes to whoever held it last.
  const time = (memory.days.at(-1)?.day ?? 0) * DAY;
  return sites.flatMap((site) => {
    const series = listSeriesAt(memory, site);
    const count = series.length;
    if (!count) return [];
    const columns = {
      time: new Float64Array(count).fill(time),
      signature: Uint16Array.from(gather(memory.series.threat, series)),
      source: gather(memory.series.source, series),
      target: gather(memory.series.target, series),
      severity: gather(memory.series.severity, series),
      port: new Uint16Array(count),
      sourcePort: new Uint16Array(count),
      record: new Uint32Array(count),
      offset: new Float64Array(count),
      length: new Uint32Array(count),
    };
    const table = { count, columns, signatures: memory.threats, ends, period: { start: time, end: time } };
    return [{ name: '', site, table, series }];
  });
}

/** Each series of a memory in the numbers of a case that was folded with it. One of another site has `NONE` throughout. */
export type ResolvedSeries = Record<'threat' | 'source' | 'target', Int32Array>;

export function resolveSeries(memory: SiteMemory, { remembered }: FoldedAlerts): ResolvedSeries {
  const createColumn = (): Int32Array => new Int32Array(memory.series.site.length).fill(NONE);
  const resolved = { threat: createColumn(), source: createColumn(), target: createColumn() };
  for (const { site, table, threatBySignature, source, target } of remembered) {
    listSeriesAt(memory, site).forEach((id, row) => {
      resolved.threat[id] = threatBySignature[table.columns.signature[row]];
      resolved.source[id] = source[row];
      resolved.target[id] = target[row];
    });
  }
  return resolved;
}

function listSeriesAt({ sites, series }: SiteMemory, site: string): Uint32Array {
  const place = sites.indexOf(site);
  return findIndexes(series.site.length, (id) => series.site[id] === place);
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
