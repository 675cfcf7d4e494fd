// The part of the search API that OpenSearch and Elasticsearch share.
import { QueryClient } from '@tanstack/query-core';
import { InputError } from '../../model/errors';
import type { ClusterQuery } from '../../model/feed';
import { quoted } from '../../model/words';
import type { Link } from '../delivery';
import { failureOf, request, Setback } from '../http';
import { PRESETS, type ClusterRole } from './presets';

export type Value = string | number | null;
export type Fields = Record<ClusterRole, string[]>;

interface Answer<A> {
  timed_out?: boolean;
  _shards?: { total: number; successful: number; failed: number };
  _clusters?: { total: number; successful: number };
  hits: { hits: { _index: string; _id: string; _source?: Record<string, unknown> }[] };
  aggregations?: A;
}

interface Complaint {
  type?: string;
  reason?: string;
  root_cause?: Complaint[];
  caused_by?: Complaint;
}

class TooManyBuckets extends InputError {}

const [PAGE, SMALLEST_PAGE, RETRIES] = [10_000, 10, 4];
/** The statuses whose body says what went wrong. */
const EXPLAINED = [400, 403, 404, 500, 503];

export class Cluster {
  private page = PAGE;
  /** Waits and asks again after a 429, a timeout or a partial answer, so that one bad page does not lose the others. */
  private readonly queries = new QueryClient({
    defaultOptions: {
      queries: {
        gcTime: 0,
        networkMode: 'always',
        structuralSharing: false,
        retry: (failures, error) => error instanceof Setback && failures < this.retries && !this.link.signal.aborted,
        retryDelay: (failures, error) => (
          this.link.tell(error.message),
          Math.max((error as Setback).patience, 250 * 2 ** failures)
        ),
      },
    },
  });

  constructor(
    private readonly address: string,
    private readonly link: Link,
    private readonly retries = RETRIES,
  ) {}

  async indexes(): Promise<string[]> {
    const found = await this.call<Record<string, { name: string }[]>>('_resolve/index/*');
    return Object.values(found)
      .flatMap((list) => list.map(({ name }) => name))
      .filter((name) => !name.startsWith('.') || name.startsWith('.alerts'))
      .sort();
  }

  /** The preset's fields that the index has and can group by. Text is grouped by its keyword twin. */
  async fieldsFor({ index, preset }: ClusterQuery): Promise<Fields> {
    const wanted = Object.entries(PRESETS[preset].fields).map(([role, names]) => [role, names.split(' ')] as const);
    const all = wanted.flatMap(([, names]) => names.flatMap((name) => [name, `${name}.keyword`]));
    const { fields, indices } = await this.call<{
      indices?: string[];
      fields: Record<string, Record<string, { aggregatable: boolean }> | undefined>;
    }>(`${encodeURIComponent(index)}/_field_caps?fields=${encodeURIComponent(all.join())}`);
    if (indices?.length === 0) throw new InputError(`no index matches ${quoted(index)}`);
    const usable = (name: string): boolean =>
      !!fields[name] && Object.values(fields[name]).every(({ aggregatable }) => aggregatable);
    const found = Object.fromEntries(
      wanted.map(([role, names]) => [role, names.flatMap((name) => [name, `${name}.keyword`].find(usable) ?? [])]),
    ) as Partial<Fields>;
    for (const role of ['time', 'signature'] as const) {
      if (!found[role]?.length)
        throw new InputError(
          `${quoted(index)} has no keyword or date field for the ${role}, such as ${PRESETS[preset].fields[role]?.split(' ').at(-1)}; choose another preset`,
        );
    }
    return { kind: [], host_ip: [], host_name: [], ...found } as Fields;
  }

  search<A>(index: string, body: object): Promise<Answer<A>> {
    return this.call<Answer<A>>(
      `${encodeURIComponent(index)}/_search?allow_partial_search_results=false`,
      { timeout: '60s', track_total_hits: false, ...body },
      (answer) => {
        const { timed_out, _shards: shards, _clusters: clusters } = answer;
        if (timed_out) throw new Setback('The cluster ran out of time, so its answer is not used.');
        const isShort = [shards, clusters].some((parts) => parts && parts.successful < parts.total);
        if (isShort || shards?.failed)
          throw new Setback('Only a part of the cluster answered, so its answer is not used.');
      },
    );
  }

  /** Every bucket of a composite aggregation, a page at a time. A cluster with a low `search.max_buckets` gets smaller pages. */
  async *buckets<B>(
    index: string,
    query: object,
    sources: object[],
    aggs?: object,
  ): AsyncGenerator<(B & { key: Record<string, Value>; doc_count: number })[]> {
    for (let after: object | undefined; ;) {
      try {
        const composite = { size: this.page, sources: sources.map((source, i) => ({ [`k${i}`]: source })), after };
        const { aggregations } = await this.search<{
          all: { after_key?: object; buckets: (B & { key: Record<string, Value>; doc_count: number })[] };
        }>(index, { size: 0, query, aggs: { all: { composite, aggs } } });
        const { buckets = [], after_key } = aggregations?.all ?? {};
        yield buckets;
        if (buckets.length < composite.size || !after_key) return;
        after = after_key;
      } catch (error) {
        if (!(error instanceof TooManyBuckets) || this.page <= SMALLEST_PAGE) throw error;
        this.page = Math.ceil(this.page / 4);
      }
    }
  }

  private call<T>(path: string, body?: object, check?: (answer: T) => void): Promise<T> {
    const { address, link } = this;
    const queryFn = async (): Promise<T> => {
      const init = body && {
        method: 'POST',
        headers: { 'Content-Type': 'application/json' },
        body: JSON.stringify(body),
      };
      const response = await request(`${address.replace(/\/+$/, '')}/${path}`, link, init, EXPLAINED);
      const answer = (await response.json().catch(() => undefined)) as (T & { error?: Complaint }) | undefined;
      if (response.ok && answer) return (check?.(answer), answer);
      if (response.ok || (!answer && response.status === 404))
        throw new InputError(
          `${address} does not answer as OpenSearch or Elasticsearch does; give the address of its API, often on port 9200`,
        );
      const { root_cause, caused_by, ...top } = answer?.error ?? {};
      const { type, reason = '' } = root_cause?.[0] ?? caused_by ?? top;
      if (/too_many_buckets/.test(JSON.stringify(answer?.error ?? '')))
        throw new TooManyBuckets('the cluster allows too few buckets; raise search.max_buckets');
      if (type === 'index_not_found_exception') throw new InputError(`there is ${reason}`);
      throw failureOf(response, new URL(address), link.authorization !== undefined, reason);
    };
    return this.queries.fetchQuery({ queryKey: [path, body], queryFn });
  }
}
