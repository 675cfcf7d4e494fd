import type { CaseDocument, StoredSource } from '../../model/case';
import { distinct } from '../../table/sets';
import type { CaseCopy } from './copy';
import { toCanonicalJson } from './canonical-json';
import { countIncomingDrafts } from './drafts';

export type MergeChoice = 'merge' | 'separate' | 'cancel';

/** What a case file would add to the case of which it is a copy. */
export interface MergeOffer {
  file: string;
  into: string;
  /** Otherwise that case is only saved in this browser. */
  isOpen: boolean;
  entries: number;
  authors: string[];
  files: string[];
  drafts: number;
  /** It would add nothing. */
  isAlike: boolean;
}

/** As much of a case as is known without reading its files. */
export interface CaseOutline {
  document: CaseDocument;
  sources: readonly Pick<StoredSource, 'key' | 'options'>[];
}

export function compareCopies(ours: CaseOutline, theirs: CaseCopy): Omit<MergeOffer, 'file' | 'isOpen'> {
  const known = new Set(ours.document.journal.map(({ id }) => id));
  const entries = theirs.document.journal.filter(({ id }) => !known.has(id));
  const options = new Map(ours.sources.map((source) => [source.key, toCanonicalJson(source.options)]));
  const sources = theirs.sources.filter(({ memory }) => !memory);
  const hasSameSettings =
    toCanonicalJson(ours.document.settings) === toCanonicalJson(theirs.document.settings) &&
    sources.every((source) => options.get(source.key) === toCanonicalJson(source.options));
  const added = sources.filter(({ key }) => !options.has(key));
  const drafts = countIncomingDrafts(ours.document, theirs.document);
  return {
    into: ours.document.name,
    entries: entries.length,
    authors: distinct(entries.map(({ by }) => by)).filter(Boolean),
    files: distinct(added.map(({ file, options: { feed } }) => feed ?? file.name)),
    drafts,
    isAlike: !entries.length && !drafts && hasSameSettings,
  };
}
