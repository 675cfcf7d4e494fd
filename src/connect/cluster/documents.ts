// Finds the documents behind a line of bursts again.
import type { Slot } from '../../import/alerts/format';
import { flatten } from '../../import/fields';
import { canonicalAddress } from '../../model/address';
import { InputError } from '../../model/errors';
import type { ClusterDocument } from '../../model/feed';
import type { ClusterClient, Hit } from './client';
import type { BurstLine } from './lines';
import { allOf, anyOf, exists, holds, noneOf, type IndexMapping } from './mapping';
import { DocumentReader } from './reader';

/** Up to this length, the usual keyword mappings index a value. */
const LONGEST_INDEXED = 256;

/** Earlier versions put the alert's parts beside `match`, which held the index's own fields. */
type StoredLine = BurstLine | (Omit<BurstLine, 'match'> & { signature: string; match: Record<string, unknown> });

/** An index may spell an address or a name otherwise than its document does. */
const spellLoosely = (match: object): string =>
  JSON.stringify(match, (_, value: unknown) =>
    typeof value === 'string' ? (canonicalAddress(value) ?? value).toLowerCase() : value,
  );

/** Selects at least the line's documents, and not many more. */
function narrow(mapping: IndexMapping, line: StoredLine): object[] {
  if ('signature' in line)
    return Object.entries(line.match).map(([field, value]) =>
      value === null ? noneOf([exists(field)]) : { term: { [field]: value } },
    );
  const within = (value: string | undefined, ...slots: Slot[]): object[] => {
    const fields = mapping.fieldsIn(...slots);
    if (!value || value.length > LONGEST_INDEXED || !fields.every(({ isSearchable }) => isSearchable)) return [];
    const elsewhere = [noneOf([mapping.hasAny(...slots)]), exists('_ignored'), ...mapping.holders.map(exists)];
    return [anyOf([...fields.map(({ name }) => holds(name, value)), ...elsewhere])];
  };
  const { signature, source, target } = line.match;
  // The ends may have been turned round.
  return [...within(signature, 'signature'), ...[source, target].flatMap((end) => within(end, 'source', 'target'))];
}

/** The document of one of a line's alerts, counted from its first. */
export async function findDocument(
  client: ClusterClient,
  mapping: IndexMapping,
  line: StoredLine,
  place: number,
): Promise<ClusterDocument> {
  const { index } = mapping.query;
  const reader = new DocumentReader(mapping);
  const wanted = spellLoosely(line.match);
  function countAlerts(hit: Hit): number {
    if ('signature' in line) return 1;
    const { facts, time } = reader.readHit(hit);
    if (!facts || time < line.time || time > line.until) return 0;
    const details = line.match.moreDetails ? { moreDetails: true } : facts.details;
    return spellLoosely({ ...facts.core, ...details }) === wanted ? facts.weight : 0;
  }

  const { time, until } = line.clock ?? line;
  const range = { gte: Math.floor(time), lt: Math.floor(until) + 1, format: 'epoch_millis' };
  const inTime = anyOf(mapping.clocks.map((clock) => ({ range: { [clock]: range } })));
  const search = reader.searchFor(allOf([mapping.selectAlerts(), inTime, ...narrow(mapping, line)]));
  let passed = 0;
  for await (const hits of client.pageHits(index, search)) {
    for (const hit of hits) {
      passed += countAlerts(hit);
      if (passed <= place) continue;
      const query = allOf([{ ids: { values: [hit._id] } }, { term: { _index: hit._index } }]);
      const whole = (await client.search(index, { query })).hits.hits.at(0) ?? hit;
      return { name: `${hit._index}/${hit._id}`, fields: [...flatten(whole._source ?? {})] };
    }
  }
  throw new InputError('the cluster no longer has this document');
}
