// The part of the search API that OpenSearch and Elasticsearch share.
import { isFields, parseJson, type Fields } from '../../import/fields';
import { InputError } from '../../model/errors';
import { quoted } from '../../model/words';
import { explainStatus, readText, request } from '../http';
import { RetryableError } from '../retry';
import type { Connection } from '../transport';

export interface Hit {
  _index: string;
  _id: string;
  _source?: Fields;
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

interface SearchAnswer<A = unknown> {
  timed_out?: boolean;
  _scroll_id?: string;
  _shards?: { total: number; successful: number; failed: number };
  _clusters?: { total: number; successful: number };
  hits: { hits: Hit[] };
  aggregations?: A;
}

interface Failure {
  type?: string;
  reason?: string;
  root_cause?: Failure[];
  caused_by?: Failure;
}

class TooManyBuckets extends InputError {}

const MOST_BUCKETS = 10_000;
const FEWEST_BUCKETS = 10;
const HITS_A_PAGE = 2000;
const SCROLL_LIFE = '2m';
const LARGEST_PAGE = 256 * 2 ** 20;
/** The statuses whose body says what went wrong. */
const EXPLAINED_STATUSES = [400, 403, 404, 500, 503];

export class ClusterClient {
  private bucketsAPage = MOST_BUCKETS;

  constructor(
    private readonly address: string,
    private readonly connection: Connection,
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
    if (indices?.length === 0) throw new InputError(`no index matches ${quoted(index)}`);
    return fields;
  }

  search<A>(index: string, body: object): Promise<SearchAnswer<A>> {
    return this.callSearch(searchPath(index), { timeout: '60s', track_total_hits: false, ...body });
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
      const composite = { size: this.bucketsAPage, sources: sources.map((source, i) => ({ [i]: source })), after };
      const answer = await this.search<{ all: { after_key?: object; buckets: (B & Bucket)[] } }>(index, {
        size: 0,
        query,
        aggs: { all: { composite, aggs } },
      }).catch((error: unknown) => {
        if (!(error instanceof TooManyBuckets) || this.bucketsAPage <= FEWEST_BUCKETS) throw error;
        this.bucketsAPage = Math.ceil(this.bucketsAPage / 4);
      });
      if (!answer) continue;
      const { buckets = [], after_key } = answer.aggregations?.all ?? {};
      yield buckets;
      if (buckets.length < composite.size || !after_key) return;
      after = after_key;
    }
  }

  /** Every hit of a search, a page at a time. Scrolling is the one way that both products have, and only long results need it. */
  async *pageHits(index: string, search: object): AsyncGenerator<Hit[]> {
    const body = { ...search, size: HITS_A_PAGE };
    const { hits } = await this.search(index, body);
    if (hits.hits.length < HITS_A_PAGE) {
      yield hits.hits;
      return;
    }
    let answer = await this.callSearch(`${searchPath(index)}&scroll=${SCROLL_LIFE}`, body);
    try {
      while (answer.hits.hits.length) {
        yield answer.hits.hits;
        answer = await this.callSearch('_search/scroll', { scroll: SCROLL_LIFE, scroll_id: answer._scroll_id });
      }
    } finally {
      // If this fails, the cluster lets it go by itself.
      await this.call('_search/scroll', 'succeeded', { scroll_id: answer._scroll_id }, 'DELETE').catch(() => undefined);
    }
  }

  private async callSearch<A>(path: string, body: object): Promise<SearchAnswer<A>> {
    const answer = await this.call<SearchAnswer<A>>(path, 'hits', body);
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
    const answer = parseJson(await readText(response, connection, LARGEST_PAGE));
    if (response.ok && isFields(answer) && expectedKey in answer) return answer as T;
    if (response.ok || (!answer && response.status === 404))
      throw new RetryableError(
        `${address} does not answer as OpenSearch or Elasticsearch does. Unless it is under maintenance, give the address of its API, often on port 9200.`,
      );
    const failure = (answer as { error?: Failure } | null | undefined)?.error ?? {};
    if (JSON.stringify(failure).includes('too_many_buckets'))
      throw new TooManyBuckets('the cluster allows too few buckets; raise search.max_buckets');
    const { type, reason = '' } = failure.root_cause?.[0] ?? failure.caused_by ?? failure;
    if (type === 'index_not_found_exception') throw new InputError(`there is ${reason}`);
    throw explainStatus(response, new URL(address), connection.authorization !== undefined, reason);
  }
}

const searchPath = (index: string): string => `${encodeURIComponent(index)}/_search?allow_partial_search_results=false`;
