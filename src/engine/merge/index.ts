// Two copies of a case become one. The result is the same whichever is merged into which, but for its id, its name
// and the site's memory, which stay the first copy's.
import type { CaseDocument } from '../../model/case';
import { DEFAULT_MATRIX_SETTINGS } from '../../model/matrix';
import type { Checkpoint } from '../../model/task';
import { filterEntries, listEntriesInForce, findUndoneIds, type JournalEntry } from '../../model/triage';
import { formatList, quoteText } from '../../model/format';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { distinct } from '../../table/sets';
import { renameSitesInJournal } from '../judgements/carry-over';
import { findMemorySource } from '../memory/memory-source';
import type { Source } from '../sources';
import { toCanonicalJson } from './canonical-json';
import { findDuplicateSources, mergeSettings, type CaseCopy } from './copy';
import { mergeDrafts } from './drafts';
import { dropOutdatedFeeds } from './feeds';
import { mergeJournals } from './journals';
import { mergeSources, unifySourceKeys } from './sources';

export interface MergedCase extends CaseCopy {
  /** Where the copies disagreed on something other than a verdict. */
  warnings: string[];
}

export async function mergeCopies(one: CaseCopy, another: CaseCopy, checkpoint: Checkpoint): Promise<MergedCase> {
  await checkpoint({ doing: 'Merging' });
  // A case has one memory, and is learned into it. Another browser's must not take the place of this one's.
  const memory = findMemorySource(another.sources);
  const hasOtherMemory = memory !== undefined && memory.key !== findMemorySource(one.sources)?.key;
  const other = { ...another, sources: another.sources.filter((source) => !hasOtherMemory || !source.memory) };
  const duplicates = await findDuplicateSources(one, other);
  const ours = await dropOutdatedFeeds(unifySourceKeys(one, duplicates, 0), other);
  const theirs = await dropOutdatedFeeds(unifySourceKeys(other, duplicates, 1), one);
  const changedDelta = ours.document.changed - theirs.document.changed;
  const sources = await mergeSources(ours, theirs, changedDelta, checkpoint);
  const [ourJournal, theirJournal] = [ours, theirs].map((copy) =>
    renameSitesInJournal(copy.document.journal, copy.sources, sources),
  );
  const feeds = new Map([...theirs.document.feeds, ...ours.document.feeds].map((feed) => [feed.name, feed]));
  const document: CaseDocument = {
    ...ours.document,
    changed: Math.max(ours.document.changed, theirs.document.changed),
    settings: mergeSettings(ours.document.settings, theirs.document.settings, changedDelta, DEFAULT_MATRIX_SETTINGS),
    journal: mergeJournals(ourJournal, theirJournal),
    feeds: [...feeds.values()].sort((a, b) => compareText(a.name, b.name)),
    seen: mergeSeen([...ours.document.seen, ...theirs.document.seen]),
    drafts: mergeDrafts(ours.document, theirs.document),
  };
  const warnings = [
    ...(hasOtherMemory
      ? ['The other copy used another memory of the site. The merged case does not take it over.']
      : []),
    ...listOptionWarnings(ours, theirs, sources),
    ...listSettingWarnings(ours, theirs, document),
    ...listRuleWarnings(document.journal, [ourJournal, theirJournal]),
  ];
  return { document, sources, warnings };
}

function mergeSeen(readers: CaseDocument['seen']): CaseDocument['seen'] {
  return Array.from(
    groupBy(readers, ({ by }) => by),
    ([by, own]) => ({ by, nodes: distinct(own.flatMap(({ nodes }) => nodes)).sort() }),
  ).sort((a, b) => compareText(a.by, b.by));
}

function listOptionWarnings(ours: CaseCopy, theirs: CaseCopy, sources: Source[]): string[] {
  return sources.flatMap(({ key, file, options }) => {
    const [one, other] = [ours, theirs].map((copy) => copy.sources.find((source) => source.key === key)?.options);
    if (!one || !other) return [];
    const differing = (Object.keys(options) as (keyof typeof options)[])
      .filter((name) => toCanonicalJson(one[name]) !== toCanonicalJson(other[name]))
      .map(
        (name) =>
          `${name} ${quoteText(typeof options[name] === 'string' ? options[name] : toCanonicalJson(options[name]))}`,
      );
    return differing.length ? `The copies read ${file.name} differently. It now has ${formatList(differing, 6)}.` : [];
  });
}

function listSettingWarnings(ours: CaseCopy, theirs: CaseCopy, { settings }: CaseDocument): string[] {
  if (toCanonicalJson(ours.document.settings) === toCanonicalJson(theirs.document.settings)) return [];
  return [
    `The copies set the matrix differently. It now has ρ = ${settings.rho} and the ${settings.reference} reference.`,
  ];
}

/** An edit stays in force even if the other copy has meanwhile edited or removed the same rule. */
function listRuleWarnings(merged: JournalEntry[], journals: JournalEntry[][]): string[] {
  const byId = new Map(filterEntries(merged, 'rule').map((entry) => [entry.id, entry]));
  const isEndedIn = (journal: JournalEntry[], id: string): boolean =>
    findUndoneIds(journal).has(id) ||
    listEntriesInForce(journal).some(({ action }) => 'replaces' in action && action.replaces === id);
  function listEarlierVersions(replaces?: string): string[] {
    const versions = new Set<string>();
    for (let id = replaces; id !== undefined && !versions.has(id); id = byId.get(id)?.action.replaces) versions.add(id);
    return [...versions];
  }
  return filterEntries(listEntriesInForce(merged), 'rule').flatMap(({ id, summary, action }) => {
    const journalWithoutIt = journals.find((journal) => !journal.some((entry) => entry.id === id));
    const isContested =
      journalWithoutIt &&
      listEarlierVersions(action.replaces).some((replaced) => isEndedIn(journalWithoutIt, replaced));
    return isContested ? `Both copies changed one rule, and this is still in force. ${summary}.` : [];
  });
}
