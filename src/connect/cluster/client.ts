// The part of the search API that OpenSearch and Elasticsearch share.
import { isFields, parseJson, type RecordFields } from '../../import/fields';
import { InputError } from '../../model/errors';
import { quoteText } from '../../model/format';
import { createStatusError, readResponseText, request } from '../http';
import { RetryableError } from '../retry';
import type { FeedConnection } from '../transport';

export interface SearchHit {
  _index: string;
  _id: string;
  _source?: RecordFields;
  fields?: Partial<Record<string, string[]>>;
}

export interface Bucket {
  key: Record<string, string | number | null>;
  doc_count: number;
}

/** For each field, the types that it has in any of the indexes. */
export type FieldCapabilities = Partial<
  Record<string, Record<string, { aggregatable: boolean; searchable?: boolean }>>
>;

interface SearchResponse<A = unknown> {
  timed_out?: boolean;
  _scroll_id?: string;
  _shards?: { total: number; successful: number; failed: number };
  _clusters?: { total: number; successful: number };
  hits: { hits: SearchHit[] };
  aggregations?: A;
}

interface ClusterError {
  type?: string;
  reason?: string;
  root_cause?: ClusterError[];
  caused_by?: ClusterError;
}

class TooManyBucketsError extends InputError {}

const MAX_BUCKETS_PER_PAGE = 10_000;
const MIN_BUCKETS_PER_PAGE = 10;
const HITS_PER_PAGE = 2000;
const SCROLL_KEEP_ALIVE = '2m';
const MAX_PAGE_BYTES = 256 * 2 ** 20;
/** The statuses whose body says what went wrong. */
const EXPLAINED_STATUSES = [400, 403, 404, 500, 503];

export class ClusterClient {
  private bucketsPerPage = MAX_BUCKETS_PER_PAGE;

  constructor(
    private readonly address: string,
    private readonly connection: FeedConnection,
  ) {}

  async listIndexes(): Promise<string[]> {
    const found = await this.call<Record<string, { name: string }[]>>('_resolve/index/*', 'indices');
    return Object.values(found)
      .flatMap((list) => list.map(({ name }) => name))
      .filter((name) => !name.startsWith('.') || name.startsWith('.alerts'))
      .sort();
  }

  async listFields(index: string): Promise<FieldCapabilities> {
    const path = `${encodeURIComponent(index)}/_field_caps?fields=*`;
    const { fields, indices } = await this.call<{ indices?: string[]; fields: FieldCapabilities }>(path, 'fields');
    if (indices?.length === 0) throw new InputError(`no index matches ${quoteText(index)}`);
    return fields;
  }

  search<A>(index: string, body: object): Promise<SearchResponse<A>> {
    return this.callSearch(buildSearchPath(index), { timeout: '60s', track_total_hits: false, ...body });
  }

  /** Every bucket of a composite aggregation, a page at a time. A cluster with a low `search.max_buckets` gets smaller pages. */
  async *pageBuckets<B>(
    index: string,
    query: object,
    sources: object[],
    aggs?: object,
  ): AsyncGenerator<(B & Bucket)[]> {
    let after: object | undefined;
    for (;;) {
      const composite = { size: this.bucketsPerPage, sources: sources.map((source, i) => ({ [i]: source })), after };
      const answer = await this.search<{ all: { after_key?: object; buckets: (B & Bucket)[] } }>(index, {
        size: 0,
        query,
        aggs: { all: { composite, aggs } },
      }).catch((error: unknown) => {
        if (!(error instanceof TooManyBucketsError) || this.bucketsPerPage <= MIN_BUCKETS_PER_PAGE) throw error;
        this.bucketsPerPage = Math.ceil(this.bucketsPerPage / 4);
      });
      if (!answer) continue;
      const { buckets = [], after_key } = answer.aggregations?.all ?? {};
      yield buckets;
      if (buckets.length < composite.size || !after_key) return;
      after = after_key;
    }
  }

  /** Every hit of a search, a page at a time. Scrolling is the one way that both products have, and only long results need it. */
  async *pageHits(index: string, search: object): AsyncGenerator<SearchHit[]> {
    const body = { ...search, size: HITS_PER_PAGE };
    const { hits } = await this.search(index, body);
    if (hits.hits.length < HITS_PER_PAGE) {
      yield hits.hits;
      return;
    }
    let answer = await this.callSearch(`${buildSearchPath(index)}&scroll=${SCROLL_KEEP_ALIVE}`, body);
    try {
      while (answer.hits.hits.length) {
        yield answer.hits.hits;
        answer = await this.callSearch('_search/scroll', { scroll: SCROLL_KEEP_ALIVE, scroll_id: answer._scroll_id });
      }
    } finally {
      // If this fails, the scroll expires by itself.
      await this.call('_search/scroll', 'succeeded', { scroll_id: answer._scroll_id }, 'DELETE').catch(() => undefined);
    }
  }

  private async callSearch<A>(path: string, body: object): Promise<SearchResponse<A>> {
    const answer = await this.call<SearchResponse<A>>(path, 'hits', body);
    const { timed_out, _shards: shards, _clusters: clusters } = answer;
    if (timed_out) throw new RetryableError('The cluster ran out of time, so its answer is not used.');
    const isPartial = [shards, clusters].some((parts) => parts && parts.successful < parts.total);
    if (isPartial || shards?.failed)
      throw new RetryableError('Only a part of the cluster answered, so its answer is not used.');
    return answer;
  }

  private async call<T>(path: string, expectedKey: string, body?: object, method = 'POST'): Promise<T> {
    const { address, connection } = this;
    const response = await request(`${address.replace(/\/+$/, '')}/${path}`, connection, {
      ...(body && { method, headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
      allowedStatuses: EXPLAINED_STATUSES,
      timeoutMs: connection.timing.searchMs,
    });
    const answer = parseJson(await readResponseText(response, connection, MAX_PAGE_BYTES));
    if (response.ok && isFields(answer) && expectedKey in answer) return answer as T;
    if (response.ok || (!answer && response.status === 404))
      throw new RetryableError(
        `${address} does not answer as OpenSearch or Elasticsearch does. Unless it is under maintenance, give the address of its API, often on port 9200.`,
      );
    const failure = (answer as { error?: ClusterError } | null | undefined)?.error ?? {};
    if (JSON.stringify(failure).includes('too_many_buckets'))
      throw new TooManyBucketsError('the cluster allows too few buckets; raise search.max_buckets');
    const { type, reason = '' } = failure.root_cause?.[0] ?? failure.caused_by ?? failure;
    if (type === 'index_not_found_exception') throw new InputError(`there is ${reason}`);
    throw createStatusError(response, new URL(address), connection.authorization !== undefined, reason);
  }
}

const buildSearchPath = (index: string): string =>
  `${encodeURIComponent(index)}/_search?allow_partial_search_results=false`;
