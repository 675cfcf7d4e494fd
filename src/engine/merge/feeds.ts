// Two copies may each have gone on following one live source. One of them keeps it, with its cursor.
import type { Feed } from '../../model/feed';
import { compareText } from '../../table/order';
import type { Source } from '../sources';
import { toCanonicalJson } from './canonical-json';
import type { CaseCopy } from './copy';
import { renameOrigins } from './journals';

const listParts = ({ sources }: CaseCopy, { name }: Feed): Source[] =>
  sources.filter(({ options }) => options.feed === name);

function isBehind(copy: CaseCopy, feed: Feed, other: CaseCopy, otherFeed: Feed): boolean {
  const getLastModified = (parts: Source[]): number => Math.max(0, ...parts.map(({ file }) => file.modified));
  const describe = (own: Feed, parts: Source[]): string => toCanonicalJson([own, parts.map(({ key }) => key)]);
  const parts = listParts(copy, feed);
  const otherParts = listParts(other, otherFeed);
  return (
    (getLastModified(parts) - getLastModified(otherParts) ||
      compareText(describe(feed, parts), describe(otherFeed, otherParts))) < 0
  );
}

async function isCoveredBy({ key, file }: Source, parts: Source[]): Promise<boolean> {
  if (parts.some((part) => part.key === key)) return true;
  const grown = parts.find((part) => part.file.name === file.name)?.file.blob;
  return grown !== undefined && (await grown.slice(0, file.blob.size).text()) === (await file.blob.text());
}

/** Gives up each live source that the other copy has followed for longer. Parts that the other lacks stay, as files. */
export async function dropOutdatedFeeds(copy: CaseCopy, other: CaseCopy): Promise<CaseCopy> {
  let { sources } = copy;
  const feeds: Feed[] = [];
  const origins = new Map<string, string>();
  for (const feed of copy.document.feeds) {
    const otherFeed = other.document.feeds.find(({ name }) => name === feed.name);
    if (!otherFeed || !isBehind(copy, feed, other, otherFeed)) {
      feeds.push(feed);
      continue;
    }
    for (const part of listParts(copy, feed)) {
      const { feed: _, ...options } = part.options;
      const kept = (await isCoveredBy(part, listParts(other, otherFeed))) ? [] : [{ ...part, options }];
      sources = sources.toSpliced(sources.indexOf(part), 1, ...kept);
      // Rows whose origin is not in the case are looked for in all of it.
      if (kept.length) origins.set(feed.name, `${feed.name} (merged)`);
    }
  }
  return { document: { ...copy.document, feeds, journal: renameOrigins(copy.document.journal, origins) }, sources };
}
