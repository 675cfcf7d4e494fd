import { EXPORTERS } from '../../export';
import { formatCsvLine } from '../../export/csv-line';
import type { ExportInput } from '../../export/exporter';
import { getClock } from '../../model/clock';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';
import { distinct } from '../../table/sets';
import type { CaseSnapshot } from '../case-snapshot';
import { redactCase } from '../redaction';
import { buildAudit, computeChainScope } from './audit';
import { describeContents } from './contents';
import { findChainToExport, selectChains } from './selection';
import { encodeIntoChunks, joinIntoChunks } from './text-chunks';

export const EXPORT_FORMATS = EXPORTERS.map(({ write: _, ...format }) => format);

export interface ExportOptions {
  /** Chains or lone alerts, by id. */
  items?: readonly string[];
  redact?: boolean;
  /** The outside addresses and domains that a redacted export keeps. */
  disclose?: readonly string[];
  /** Site time. Without it, that is the zone in which the files were read, if they have one and the same. */
  zone?: string;
}

/** An export as UTF-8, in chunks. The next overwrites each, since fresh memory is slow to get. */
export async function exportCase(
  original: CaseSnapshot,
  format: string,
  options: ExportOptions = {},
): Promise<Iterable<Uint8Array<ArrayBuffer>>> {
  const { items = [], redact = false, disclose, zone = findSiteZone(original) } = options;
  const exporter = EXPORTERS.find(({ id }) => id === format);
  if (!exporter)
    throw new InputError(`${quoteText(format)} is not a format; use ${EXPORTERS.map(({ id }) => id).join(', ')}`);
  const snapshot = redact ? redactCase(original, disclose).snapshot : original;
  const named = items.map((id) => findChainToExport(snapshot, original, id));
  const chains = selectChains(snapshot, exporter, distinct(named));
  const scope = chains && (items.length || exporter.takes === 'top') ? computeChainScope(snapshot, chains) : undefined;
  const audit = await buildAudit(snapshot, scope);
  const input: ExportInput = {
    ...describeContents(snapshot, chains, scope),
    name: snapshot.document.name,
    sites: snapshot.analysis.directory.sites.filter(Boolean),
    clock: getClock(zone),
    isRedacted: redact,
    // Redacted entries say nothing that the nodes and measures do not.
    audit: redact ? { ...audit, inForce: [] } : audit,
  };
  return encodeIntoChunks(exporter.write(input));
}

/** What each pseudonym of the redacted exports stands for, as CSV. */
export function exportRedactionKey(snapshot: CaseSnapshot): Iterable<string> {
  return joinIntoChunks([['pseudonym', 'original'], ...redactCase(snapshot).pseudonyms.listKey()].map(formatCsvLine));
}

function findSiteZone({ sources }: CaseSnapshot): string {
  const zones = distinct(sources.flatMap(({ options }) => options.zone ?? []));
  return zones.length === 1 ? zones[0] : 'UTC';
}
