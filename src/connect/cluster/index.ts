// OpenSearch and Elasticsearch as a live source.
import { InputError } from '../../model/errors';
import type { ClusterDocument, ClusterQuery, Feed, FeedConfig, ClusterSlice } from '../../model/feed';
import { HOUR, formatIsoTime, MINUTE } from '../../model/time';
import { formatNumber, formatPercent, quoteText } from '../../model/format';
import { retry } from '../retry';
import type { FeedConnection, FeedDelivery, Transport } from '../transport';
import { sleep } from '../wait';
import { ClusterClient } from './client';
import { findDocument } from './documents';
import { PeriodFolder } from './fold';
import type { BurstLine } from './lines';
import { requireAll, buildExistsQuery, IndexMapping, requireNone } from './mapping';

const FAR_FUTURE = Date.UTC(2100, 0);
/** Every page of an aggregation passes over all documents of its slice, so slices keep the work linear. */
const SLICE_DOCUMENTS = 250_000;
/** A mapping can list thousands of fields, so it is not asked for with every count. */
const MAPPING_TTL_MS = MINUTE;

function requireQuery({ query }: FeedConfig): ClusterQuery {
  if (!query) throw new InputError('it names no index');
  return query;
}

const fetchMapping = async (client: ClusterClient, query: ClusterQuery): Promise<IndexMapping> =>
  new IndexMapping(query, await client.listFields(query.index));

async function countHours(client: ClusterClient, mapping: IndexMapping): Promise<ClusterSlice[]> {
  const { index, start, end = FAR_FUTURE } = mapping.query;
  const counts = new Map<number, number>();
  for (const dateField of mapping.dateFields) {
    const byHour = { date_histogram: { field: dateField, fixed_interval: '1h' } };
    const query = mapping.selectByDateField(dateField, { start, end });
    for await (const buckets of client.pageBuckets(index, query, [byHour])) {
      for (const { key, doc_count } of buckets) {
        const hour = Number(key[0]);
        counts.set(hour, (counts.get(hour) ?? 0) + doc_count);
      }
    }
  }
  return Array.from(counts, ([hour, count]) => ({ start: hour, end: hour + HOUR, count })).sort(
    (a, b) => a.start - b.start,
  );
}

/** Known slices keep their bounds and come first. The latest hour starts a new one, since it will be folded again and again. */
function cutSlices(hours: ClusterSlice[], known: ClusterSlice[], isFollowed: boolean): ClusterSlice[] {
  const recounted = known.map((slice) => ({ ...slice, count: 0 }));
  const added: ClusterSlice[] = [];
  for (const hour of hours) {
    const containing = recounted.find(({ start, end }) => hour.start >= start && hour.start < end);
    const last = added.at(-1);
    const mayJoin = !known.length && !(isFollowed && hour === hours.at(-1));
    if (containing) containing.count += hour.count;
    else if (last && mayJoin && last.count + hour.count <= SLICE_DOCUMENTS) {
      last.end = hour.end;
      last.count += hour.count;
    } else added.push({ ...hour });
  }
  return [...recounted, ...added];
}

/** An alert without a date is in no period, and so would never be counted. */
async function describeUndated(client: ClusterClient, mapping: IndexMapping): Promise<string | undefined> {
  const query = requireAll([mapping.selectAlerts(), requireNone(mapping.dateFields.map(buildExistsQuery))]);
  const { hits } = await client.search(mapping.query.index, { query, size: 1, _source: false });
  const fieldNames = mapping.dateFields.map(quoteText).join(' or ');
  return hits.hits.length ? `some documents have no date in ${fieldNames}, and are left out` : undefined;
}

/** Folds each slice again whenever it has gained documents, so a late one is found however late it is. */
export const followCluster: Transport = async function* (feed, connection) {
  const query = requireQuery(feed);
  const client = new ClusterClient(feed.address, connection);
  const reportedGaps = new Set(feed.gaps.map(({ cause }) => cause));
  let known = feed.cursor?.slices ?? [];
  let mapping = await fetchMapping(client, query);
  let mappedAt = 0;
  for (;;) {
    const startedAt = Date.now();
    const slices = cutSlices(await countHours(client, mapping), known, query.end === undefined);
    // What the cluster has deleted stays in the case.
    const grown = slices.filter(
      ({ count, start }, i) => count > (known.at(i)?.count ?? 0) && start >= feed.expired.until,
    );
    let gap: string | undefined;
    if (grown.length || Date.now() - mappedAt > MAPPING_TTL_MS) {
      // After the count, so that it has the fields of every document that was counted.
      mapping = await fetchMapping(client, query);
      mappedAt = Date.now();
      gap = await describeUndated(client, mapping);
    }
    const parts = await foldSlices(grown, { client, mapping, feed, connection, showsProgress: !known.length });
    known = slices.map((slice, i) => (grown.includes(slice) ? slice : (known.at(i) ?? slice)));
    connection.report('live', known.length ? undefined : 'No document matches.');
    if (gap && reportedGaps.has(gap)) gap = undefined;
    if (gap) reportedGaps.add(gap);
    // All at once: a case that held only some slices would look whole.
    yield { cursor: { slices: known }, parts, gap };
    if (query.end !== undefined) return;
    // The cluster has other users, so it rests at least as long as it has just worked for us.
    await sleep(Math.max(connection.timing.clusterPollMs, Math.min(MINUTE, Date.now() - startedAt)), connection.signal);
  }
};

interface FoldContext {
  client: ClusterClient;
  mapping: IndexMapping;
  feed: Feed;
  connection: FeedConnection;
  showsProgress: boolean;
}

async function foldSlices(slices: ClusterSlice[], context: FoldContext): Promise<FeedDelivery['parts']> {
  const { client, mapping, feed, connection, showsProgress } = context;
  const { start, end = FAR_FUTURE } = mapping.query;
  const total = slices.reduce((sum, { count }) => sum + count, 0);
  const parts: FeedDelivery['parts'] = [];
  let done = { documents: 0, lines: 0 };
  for (const slice of slices) {
    const before = done;
    const onProgress = (documents: number, lines: number): void => {
      done = { documents: before.documents + documents, lines: before.lines + lines };
      if (done.lines > feed.retention)
        throw new InputError(
          `it has over ${formatNumber(feed.retention)} bursts, the most that it may keep; choose a shorter time, a filter or a higher retention`,
        );
      const share = formatPercent(Math.min(1, done.documents / total));
      if (showsProgress)
        connection.report('connecting', `Folding ${formatNumber(total)} alerts in the cluster: ${share}`);
    };
    const period = { start: Math.max(slice.start, start), end: Math.min(slice.end, end) };
    // Each slice is retried by itself, so that one bad page does not lose the others.
    const text = await retry(connection, () => new PeriodFolder(client, mapping, onProgress).fold(period));
    if (text.size) parts.push({ label: `from ${formatIsoTime(slice.start).slice(0, 13)}h`, text });
  }
  return parts;
}

export const listIndexes = (address: string, connection: FeedConnection): Promise<string[]> =>
  new ClusterClient(address, connection).listIndexes();

/** One of the documents behind a line of a part. */
export async function fetchDocument(
  feed: FeedConfig,
  connection: FeedConnection,
  line: string,
  alertIndex: number,
): Promise<ClusterDocument> {
  const client = new ClusterClient(feed.address, connection);
  return findDocument(
    client,
    await fetchMapping(client, requireQuery(feed)),
    JSON.parse(line) as BurstLine,
    alertIndex,
  );
}
