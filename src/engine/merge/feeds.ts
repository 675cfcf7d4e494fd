// Two copies may each have gone on following one live source. One of them keeps it, with its cursor.
import type { Feed } from '../../model/feed';
import { compareText } from '../../table/order';
import type { Source } from '../sources';
import type { Copy } from './copy';
import { canonicalJson, renameOrigins } from './journals';

const listParts = ({ sources }: Copy, { name }: Feed): Source[] =>
  sources.filter(({ options }) => options.feed === name);

function isBehind(copy: Copy, feed: Feed, other: Copy, rival: Feed): boolean {
  const heard = (parts: Source[]): number => Math.max(0, ...parts.map(({ file }) => file.modified));
  const describe = (own: Feed, parts: Source[]): string => canonicalJson([own, parts.map(({ key }) => key)]);
  const parts = listParts(copy, feed);
  const rivalParts = listParts(other, rival);
  return (heard(parts) - heard(rivalParts) || compareText(describe(feed, parts), describe(rival, rivalParts))) < 0;
}

async function isCoveredBy({ key, file }: Source, parts: Source[]): Promise<boolean> {
  if (parts.some((part) => part.key === key)) return true;
  const grown = parts.find((part) => part.file.name === file.name)?.file.blob;
  return grown !== undefined && (await grown.slice(0, file.blob.size).text()) === (await file.blob.text());
}

/** Gives up each live source that the other copy has followed for longer. Parts that the other lacks stay, as files. */
export async function yieldFeeds(copy: Copy, other: Copy): Promise<Copy> {
  let { sources } = copy;
  const feeds: Feed[] = [];
  const origins = new Map<string, string>();
  for (const feed of copy.document.feeds) {
    const rival = other.document.feeds.find(({ name }) => name === feed.name);
    if (!rival || !isBehind(copy, feed, other, rival)) {
      feeds.push(feed);
      continue;
    }
    for (const part of listParts(copy, feed)) {
      const { feed: _, ...options } = part.options;
      const kept = (await isCoveredBy(part, listParts(other, rival))) ? [] : [{ ...part, options }];
      sources = sources.toSpliced(sources.indexOf(part), 1, ...kept);
      // Rows whose origin is not in the case are looked for in all of it.
      if (kept.length) origins.set(feed.name, `${feed.name} (merged)`);
    }
  }
  return { document: { ...copy.document, feeds, journal: renameOrigins(copy.document.journal, origins) }, sources };
}
