// A live source's alerts are ordinary files of the case, its parts. Only the last one grows, and it is read again each time.
import type { FeedDelivery } from '../../connect/transport';
import { detectLayout } from '../../import/layouts';
import type { Feed } from '../../model/feed';
import type { SavedAnswer } from '../../model/source';
import type { Checkpoint } from '../../model/task';
import type { CaseContents } from '../case';
import { createSourceFromFile, type Source } from '../sources';

/** A part this large takes no more lines. Reading it again is a good share of an update's time. */
export const PART_BYTES = 2 ** 20;
const MAX_GAPS = 200;
const NEWLINE = 10;
const SPACE = 32;

export interface FeedWithParts {
  feed: Feed;
  parts: Source[];
}

export type PartReader = (name: string, blob: Blob) => Promise<Source>;

/** Each part gives its columns the roles that they had in the part before it, starting from the `earlier` parts. */
export function createPartReader(
  { name: feed, options }: Feed,
  answers: readonly SavedAnswer[],
  checkpoint: Checkpoint,
  earlier: readonly Source[],
): PartReader {
  let judged = earlier.at(-1)?.options.judged;
  return async (name, blob) => {
    const file = { name, blob, modified: Date.now() };
    const part = await createSourceFromFile(file, { ...options, holds: 'alerts', feed, judged }, answers, checkpoint);
    judged = part.options.judged;
    return part;
  };
}

export const listFeedParts = (sources: readonly Source[], feed: string): Source[] =>
  sources.filter(({ options }) => options.feed === feed);

/** The feeds and the files of a case, once some feeds have changed. Parts come last, so that they move no other alerts. */
export function replaceParts({ document, sources }: CaseContents, updates: FeedWithParts[]) {
  const all = document.feeds.map(
    (feed) =>
      updates.find((update) => update.feed.name === feed.name) ?? { feed, parts: listFeedParts(sources, feed.name) },
  );
  const isPart = ({ options }: Source): boolean => document.feeds.some(({ name }) => name === options.feed);
  return {
    feeds: all.map(({ feed }) => feed),
    sources: [...sources.filter((source) => !isPart(source)), ...all.flatMap(({ parts }) => parts)],
  };
}

/** A table's header, which each of its parts needs. */
export const readPartHeader = ({ file, layout }: Source): Promise<ArrayBuffer> =>
  file.blob.slice(0, layout?.prelude ?? 0).arrayBuffer();

/** Throws, and changes nothing, if the lines cannot be read. */
export async function addDeliveries(
  { feed, parts: before }: FeedWithParts,
  deliveries: FeedDelivery[],
  read: PartReader,
): Promise<FeedWithParts> {
  const parts = new Map(before.map((part) => [part.file.name, part]));
  const gaps = [...feed.gaps];
  let partCount = feed.parts;
  let unread: BlobPart[] = [];
  const lastName = (): string => `${feed.name} #${partCount}`;
  let lastSize = parts.get(lastName())?.file.blob.size ?? 0;

  async function flush(): Promise<void> {
    if (!unread.length) return;
    // Copied, since the browser's storage may delete the blob of an earlier version.
    const earlier = (await parts.get(lastName())?.file.blob.arrayBuffer()) ?? '';
    parts.set(lastName(), await read(lastName(), new Blob([earlier, ...unread])));
    unread = [];
  }

  for (const { lines, isNewFile, gap, parts: wholeParts = [] } of deliveries) {
    for (const { label, text } of wholeParts)
      parts.set(`${feed.name} ${label}`, await read(`${feed.name} ${label}`, text));
    if (gap) {
      await flush();
      const after = Math.max(0, ...[...parts.values()].map(({ summary }) => summary.period?.end ?? 0));
      // Breaks with no alert between them are one gap.
      if (!gaps.some((other) => other.after === after && other.cause === gap)) gaps.push({ after, cause: gap });
    }
    if (!lines?.some((byte) => byte > SPACE)) continue;
    if (!partCount || isNewFile || lastSize >= PART_BYTES) {
      await flush();
      const previous = parts.get(lastName());
      const hasOwnHeader = isNewFile && !(await detectLayout(new Blob([lines]))).unnamed;
      if (previous && !hasOwnHeader) unread.push(await readPartHeader(previous));
      partCount++;
      lastSize = 0;
    }
    // The last line of a rotated file may have no line break.
    unread.push(lines, lines.at(-1) === NEWLINE ? '' : '\n');
    lastSize += lines.length;
  }
  await flush();
  return {
    feed: { ...feed, parts: partCount, gaps: gaps.slice(-MAX_GAPS), cursor: deliveries.at(-1)?.cursor ?? feed.cursor },
    parts: [...parts.values()],
  };
}
