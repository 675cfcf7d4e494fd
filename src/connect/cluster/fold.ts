// Stage 1, done by the cluster where it can: like alerts are counted in steps of the gap that ends a burst.
// Documents that it would miscount or leave out are fetched instead.
import type { RecordFields } from '../../import/fields';
import { BURST_GAP } from '../../model/bursts';
import type { Period } from '../../model/time';
import type { Bucket, ClusterClient, SearchHit } from './client';
import { BurstLineBuilder } from './lines';
import { requireAll, requireAny, buildExistsQuery, HINT_SLOTS, KEY_SLOTS, requireNone, PORT_SLOTS } from './mapping';
import type { IndexField, IndexMapping } from './mapping';
import { DocumentReader } from './reader';

type GroupableField = Required<IndexField>;
type Terms = Record<`terms${number}`, { buckets: { key: string | number; doc_count: number }[] }>;
type Extent = Record<'first' | 'last', { value: number }>;

const HINTS_PER_FIELD = 20;

const isGroupable = (field: IndexField): field is GroupableField => field.groupBy !== undefined;
const toSources = (fields: GroupableField[]): object[] =>
  fields.map(({ groupBy }) => ({ terms: { field: groupBy, missing_bucket: true } }));
const toTerms = (fields: GroupableField[], size: number): object =>
  Object.fromEntries(fields.map(({ groupBy }, i) => [`terms${i}`, { terms: { field: groupBy, size } }]));

function readKey(fields: GroupableField[], { key }: Bucket): RecordFields {
  const record: RecordFields = {};
  fields.forEach(({ name }, i) => (record[name] = key[i]));
  return record;
}

/** Folds the documents of one period. */
export class PeriodFolder {
  private readonly lines = new BurstLineBuilder();
  private readonly reader: DocumentReader;
  private readonly index: string;
  private documentCount = 0;

  constructor(
    private readonly client: ClusterClient,
    private readonly mapping: IndexMapping,
    /** Is told the totals so far, after each page. */
    private readonly onProgress: (documents: number, lines: number) => void,
  ) {
    this.reader = new DocumentReader(mapping);
    this.index = mapping.query.index;
  }

  /** The period's bursts, as JSON Lines. */
  async fold(period: Period): Promise<Blob> {
    const { mapping } = this;
    for (const dateField of mapping.dateFields) {
      const all = mapping.selectByDateField(dateField, period);
      const { total, filled, withLists } = await this.surveyFields(all);
      if (!total) continue;
      const irregular = this.selectIrregular(dateField, withLists);
      const regular = requireAll([all, requireNone([irregular])]);
      await this.countInCluster(regular, dateField, filled);
      await this.gatherHints(regular, filled);
      await this.fetchDocuments(requireAll([all, irregular]));
    }
    return this.lines.finish();
  }

  /** Finds the fields that are in use at all, and those in which some document has several values. */
  private async surveyFields(
    query: object,
  ): Promise<{ total: number; filled: GroupableField[]; withLists: GroupableField[] }> {
    const fields = this.mapping.listFields(...KEY_SLOTS, ...PORT_SLOTS).filter(isGroupable);
    const filters = [{ match_all: {} }, ...fields.map(({ groupBy }) => buildExistsQuery(groupBy))];
    const values = fields.map(({ groupBy }, i) => [`values${i}`, { value_count: { field: groupBy } }] as const);
    const { aggregations } = await this.client.search<
      { documents: { buckets: { doc_count: number }[] } } & Record<`values${number}`, { value: number }>
    >(this.index, { size: 0, query, aggs: { documents: { filters: { filters } }, ...Object.fromEntries(values) } });
    const [total = 0, ...counts] = aggregations?.documents.buckets.map(({ doc_count }) => doc_count) ?? [];
    return {
      total,
      filled: fields.filter((_, i) => counts[i] > 0),
      withLists: fields.filter((_, i) => (aggregations?.[`values${i}`].value ?? 0) > counts[i]),
    };
  }

  /** The documents for which a bucket's key would not say all that their text does. */
  private selectIrregular(dateField: string, withLists: IndexField[]): object {
    const { mapping } = this;
    const fields = mapping.listFields(...KEY_SLOTS, ...PORT_SLOTS);
    const times = mapping.listFields('time').map(({ name }) => name);
    return requireAny([
      // A list would put its document in several buckets, and the cluster does not know which item came first.
      ...withLists.map(({ name }) => buildExistsQuery(name)),
      // A field may be text in some indexes only, and a keyword twin leaves out long values.
      ...fields
        .filter(({ name, groupBy }) => groupBy !== name)
        .map(({ name, groupBy }) =>
          requireAll([buildExistsQuery(name), requireNone(groupBy ? [buildExistsQuery(groupBy)] : [])]),
        ),
      { terms: { _ignored: fields.map(({ name }) => name) } },
      ...times.slice(0, times.indexOf(dateField)).map(buildExistsQuery),
      ...mapping.opaqueFields.map(buildExistsQuery),
      requireNone([mapping.selectWithAny('signature')]),
    ]);
  }

  private async countInCluster(query: object, dateField: string, filled: GroupableField[]): Promise<void> {
    const { mapping } = this;
    const keys = filled.filter((field) => mapping.listFields(...KEY_SLOTS).includes(field));
    // As keys, the ports would give each connection a bucket of its own.
    const ports = PORT_SLOTS.flatMap((slot) =>
      filled.filter((field) => mapping.listFields(slot).includes(field)).map((field) => ({ ...field, slot })),
    );
    const sources = [...toSources(keys), { date_histogram: { field: dateField, fixed_interval: `${BURST_GAP}ms` } }];
    const measures = {
      first: { min: { field: dateField } },
      last: { max: { field: dateField } },
      ...toTerms(ports, 1),
    };
    for await (const buckets of this.client.pageBuckets<Extent & Terms>(this.index, query, sources, measures)) {
      for (const bucket of buckets) {
        const { doc_count: documents, first, last } = bucket;
        const record = readKey(keys, bucket);
        const varying = ports.flatMap(({ name, slot }, i) => {
          const commonest = bucket[`terms${i}`].buckets.at(0);
          record[name] = commonest?.key;
          return commonest && commonest.doc_count < documents ? [slot] : [];
        });
        const facts = this.reader.read(record, varying);
        const time = Math.floor(first.value);
        const until = Math.floor(last.value);
        if (facts) this.lines.add(facts, { time, until, clockTime: time, clockUntil: until }, documents);
        this.documentCount += documents;
      }
      this.onProgress(this.documentCount, this.lines.lineCount);
    }
  }

  /** What the documents say about each signature. Fields that cannot be grouped by are taken from one example. */
  private async gatherHints(query: object, filled: GroupableField[]): Promise<void> {
    const { mapping } = this;
    const hints = mapping.listFields(...HINT_SLOTS);
    const keys = filled.filter((field) => mapping.listFields('signature').includes(field));
    if (!hints.length || !keys.length) return;
    const listed = hints.filter(isGroupable);
    const example = { top_hits: { size: 1, _source: hints.map(({ name }) => name) } };
    for await (const buckets of this.client.pageBuckets<Terms & { example: { hits: { hits: SearchHit[] } } }>(
      this.index,
      requireAll([query, mapping.selectWithAny(...HINT_SLOTS)]),
      toSources(keys),
      { example, ...toTerms(listed, HINTS_PER_FIELD) },
    )) {
      for (const bucket of buckets) {
        const record = readKey(keys, bucket);
        listed.forEach(({ name }, i) => (record[name] = bucket[`terms${i}`].buckets.map(({ key }) => key)));
        for (const fields of [record, { ...record, ...bucket.example.hits.hits[0]._source }]) {
          const facts = this.reader.read(fields);
          if (facts) this.lines.addHints(facts);
        }
      }
    }
  }

  private async fetchDocuments(query: object): Promise<void> {
    const { reader } = this;
    for await (const hits of this.client.pageHits(this.index, reader.buildSearch(query))) {
      for (const hit of hits) {
        const { facts, time, clockTime } = reader.readHit(hit);
        if (facts) this.lines.add(facts, { time, until: time, clockTime, clockUntil: clockTime }, 1);
      }
      this.documentCount += hits.length;
      this.onProgress(this.documentCount, this.lines.lineCount);
    }
  }
}
