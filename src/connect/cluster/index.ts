// OpenSearch and Elasticsearch as a live source.
import { flatten } from '../../import/fields';
import { InputError } from '../../model/errors';
import type { ClusterQuery, Cursor, FeedPlan } from '../../model/feed';
import { HOUR, isoTime } from '../../model/time';
import { numeral, percent } from '../../model/words';
import { pause, type Delivery, type Link, type Transport } from '../delivery';
import { Cluster, type Fields } from './client';
import { documentsIn, foldStretch, type BurstRow, type Stretch } from './fold';

type Slice = NonNullable<Cursor['slices']>[number];

const EVERY = 3000;
const FOREVER = Date.UTC(2100, 0);
/** Every page of an aggregation passes over all documents of its slice, so slices keep the work linear. */
const SLICE_DOCUMENTS = 250_000;
/** A cluster gives no hit past this one, by its default `index.max_result_window`. */
const LAST_HIT = 9999;

function queryOf({ query }: FeedPlan): ClusterQuery {
  if (!query) throw new InputError('it names no index');
  return query;
}

async function hoursIn(cluster: Cluster, query: ClusterQuery, fields: Fields): Promise<Slice[]> {
  const { start, end = FOREVER } = query;
  const wanted = { bool: { filter: documentsIn(query, fields, { start, end }) } };
  const hours: Slice[] = [];
  for await (const buckets of cluster.buckets(query.index, wanted, [
    { date_histogram: { field: fields.time[0], fixed_interval: '1h' } },
  ])) {
    for (const { key, doc_count } of buckets)
      hours.push({ start: Number(key.k0), end: Number(key.k0) + HOUR, count: doc_count });
  }
  return hours;
}

/** Known slices keep their bounds. The latest hour starts a new one, since it will be folded again and again. */
function slicesOf(hours: Slice[], known: Slice[], isFollowed: boolean): Slice[] {
  const slices = known.map((slice) => ({ ...slice, count: 0 }));
  let growing: Slice | undefined;
  for (const hour of hours) {
    const home = slices.slice(0, known.length).find(({ start, end }) => hour.start >= start && hour.start < end);
    const isLatest = isFollowed && hour === hours.at(-1);
    if (home) [home.count, growing] = [home.count + hour.count, undefined];
    else if (growing && !known.length && !isLatest && growing.count + hour.count <= SLICE_DOCUMENTS)
      Object.assign(growing, { end: hour.end, count: growing.count + hour.count });
    else slices.push((growing = { ...hour }));
  }
  return slices;
}

/** Folds each slice again whenever it has gained documents, so a late one is found however late it is. */
export const fromCluster: Transport = async function* (feed, link) {
  const [query, cluster] = [queryOf(feed), new Cluster(feed.address, link)];
  for (let known = feed.cursor?.slices ?? []; ; await pause(EVERY, link.signal)) {
    const fields = await cluster.fieldsFor(query);
    const slices = slicesOf(await hoursIn(cluster, query, fields), known, query.end === undefined);
    // What the cluster has deleted stays in the case.
    const grown = slices.filter(
      (slice, i) => slice.count > (known[i]?.count ?? 0) && slice.start >= feed.expired.until,
    );
    const total = grown.reduce((sum, { count }) => sum + count, 0);
    let [alerts, bursts] = [0, 0];
    const parts: Delivery['parts'] = [];
    for (const slice of grown) {
      const stretch: Stretch = {
        start: Math.max(slice.start, query.start),
        end: Math.min(slice.end, query.end ?? FOREVER),
      };
      const text = await foldStretch(cluster, query, fields, stretch, (moreAlerts, moreBursts) => {
        [alerts, bursts] = [alerts + moreAlerts, bursts + moreBursts];
        if (bursts > feed.retention)
          throw new InputError(
            `it has over ${numeral(feed.retention)} bursts, the most that it may keep; choose a shorter time, a filter or a higher retention`,
          );
        if (!known.length)
          link.tell(`Folding ${numeral(total)} alerts in the cluster: ${percent(Math.min(1, alerts / total))}`);
      });
      parts.push({ label: `from ${isoTime(slice.start).slice(0, 13)}h`, text });
    }
    known = slices.map((slice, i) => (grown.includes(slice) ? slice : (known[i] ?? slice)));
    link.tell(known.length ? undefined : 'No document matches.');
    // All at once: a case that held only some slices would look whole.
    if (parts.length) yield { cursor: { slices: known }, parts };
    if (query.end !== undefined) return;
  }
};

export const indexesAt = (address: string, link: Link): Promise<string[]> => new Cluster(address, link, 0).indexes();

/** One of a burst's documents, counted from its first. */
export async function documentOf(
  feed: FeedPlan,
  link: Link,
  { time, until, match }: BurstRow,
  place: number,
): Promise<{ name: string; fields: [string, string][] }> {
  if (place > LAST_HIT)
    throw new InputError(`the cluster gives only the first ${numeral(LAST_HIT + 1)} documents of a burst`);
  const [query, cluster] = [queryOf(feed), new Cluster(feed.address, link, 1)];
  const fields = await cluster.fieldsFor(query);
  // Values go in as terms, never as query text, so nothing that an attacker wrote is parsed.
  const terms = Object.entries(match).map(([field, value]) =>
    value === null ? { bool: { must_not: { exists: { field } } } } : { term: { [field]: value } },
  );
  const filter = [...documentsIn(query, fields, { start: Math.floor(time), end: Math.floor(until) + 1 }), ...terms];
  const { hits } = await cluster.search(query.index, {
    from: place,
    size: 1,
    query: { bool: { filter } },
    sort: [{ [fields.time[0]]: 'asc' }, '_doc'],
  });
  const hit = hits.hits.at(0);
  if (!hit) throw new InputError('the cluster no longer has this document');
  return { name: `${hit._index}/${hit._id}`, fields: [...flatten(hit._source ?? {})] };
}
