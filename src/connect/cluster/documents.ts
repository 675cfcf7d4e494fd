// Finds the documents behind a line of bursts again.
import type { FieldSlot } from '../../import/alerts/format';
import { flattenRecord } from '../../import/fields';
import { toCanonicalAddress } from '../../model/address';
import { InputError } from '../../model/errors';
import type { ClusterDocument } from '../../model/feed';
import type { ClusterClient, SearchHit } from './client';
import type { BurstLine } from './lines';
import { requireAll, requireAny, buildExistsQuery, buildMatchQuery, requireNone, type IndexMapping } from './mapping';
import { DocumentReader } from './reader';

/** Up to this length, the usual keyword mappings index a value. */
const MAX_INDEXED_LENGTH = 256;

/** Earlier versions put the alert's parts beside `match`, which held the index's own fields. */
type StoredLine = BurstLine | (Omit<BurstLine, 'match'> & { signature: string; match: Record<string, unknown> });

/** An index may spell an address or a name otherwise than its document does. */
const toComparableJson = (match: object): string =>
  JSON.stringify(match, (_, value: unknown) =>
    typeof value === 'string' ? (toCanonicalAddress(value) ?? value).toLowerCase() : value,
  );

/** Selects at least the line's documents, and not many more. */
function buildLineFilters(mapping: IndexMapping, line: StoredLine): object[] {
  if ('signature' in line)
    return Object.entries(line.match).map(([field, value]) =>
      value === null ? requireNone([buildExistsQuery(field)]) : { term: { [field]: value } },
    );
  const matchInSlots = (value: string | undefined, ...slots: FieldSlot[]): object[] => {
    const fields = mapping.listFields(...slots);
    if (!value || value.length > MAX_INDEXED_LENGTH || !fields.every(({ isSearchable }) => isSearchable)) return [];
    const elsewhere = [
      requireNone([mapping.selectWithAny(...slots)]),
      buildExistsQuery('_ignored'),
      ...mapping.opaqueFields.map(buildExistsQuery),
    ];
    return [requireAny([...fields.map(({ name }) => buildMatchQuery(name, value)), ...elsewhere])];
  };
  const { signature, source, target } = line.match;
  // The ends may have been turned round.
  return [
    ...matchInSlots(signature, 'signature'),
    ...[source, target].flatMap((end) => matchInSlots(end, 'source', 'target')),
  ];
}

/** The document of one of a line's alerts, counted from its first. */
export async function findDocument(
  client: ClusterClient,
  mapping: IndexMapping,
  line: StoredLine,
  alertIndex: number,
): Promise<ClusterDocument> {
  const { index } = mapping.query;
  const reader = new DocumentReader(mapping);
  const wanted = toComparableJson(line.match);
  function countAlerts(hit: SearchHit): number {
    if ('signature' in line) return 1;
    const { facts, time } = reader.readHit(hit);
    if (!facts || time < line.time || time > line.until) return 0;
    const details = line.match.moreDetails ? { moreDetails: true } : facts.details;
    return toComparableJson({ ...facts.core, ...details }) === wanted ? facts.weight : 0;
  }

  const { time, until } = line.clock ?? line;
  const range = { gte: Math.floor(time), lt: Math.floor(until) + 1, format: 'epoch_millis' };
  const inTime = requireAny(mapping.dateFields.map((field) => ({ range: { [field]: range } })));
  const search = reader.buildSearch(requireAll([mapping.selectAlerts(), inTime, ...buildLineFilters(mapping, line)]));
  let alertsSeen = 0;
  for await (const hits of client.pageHits(index, search)) {
    for (const hit of hits) {
      alertsSeen += countAlerts(hit);
      if (alertsSeen <= alertIndex) continue;
      const query = requireAll([{ ids: { values: [hit._id] } }, { term: { _index: hit._index } }]);
      const fullHit = (await client.search(index, { query })).hits.hits.at(0) ?? hit;
      return { name: `${hit._index}/${hit._id}`, fields: [...flattenRecord(fullHit._source ?? {})] };
    }
  }
  throw new InputError('the cluster no longer has this document');
}
