import type { CaseDocument } from '../../model/case';
import { compareText } from '../../table/order';
import type { CaseContents } from '../case';
import { computeBlobSha256, type Source } from '../sources';
import { toCanonicalJson } from './canonical-json';

/** One analyst's copy of a case. */
export type CaseCopy = CaseContents;

/** One file, as each of two copies has it. */
export type DuplicateSourcePair = [ours: Source, theirs: Source];

/** Files that were added to each copy by itself, and so have two keys. */
export async function findDuplicateSources(ours: CaseCopy, theirs: CaseCopy): Promise<DuplicateSourcePair[]> {
  const listOnlyIn = (one: CaseCopy, other: CaseCopy): Source[] =>
    one.sources.filter(({ key, options }) => !options.feed && !other.sources.some((source) => source.key === key));
  const unpaired = new Set(listOnlyIn(theirs, ours));
  const duplicates: DuplicateSourcePair[] = [];
  for (const source of listOnlyIn(ours, theirs)) {
    for (const other of unpaired) {
      if (!(await haveSameContent(source, other))) continue;
      duplicates.push([source, other]);
      unpaired.delete(other);
      break;
    }
  }
  return duplicates;
}

async function haveSameContent(one: Source, other: Source): Promise<boolean> {
  const sites = [one.options.site, other.options.site];
  if (one.file.blob.size !== other.file.blob.size || (sites.every(Boolean) && sites[0] !== sites[1])) return false;
  return (await computeBlobSha256(one.file.blob)) === (await computeBlobSha256(other.file.blob));
}

/** A site's next case takes the last one's inventory and rules along, so only these tell one case from another. */
export const isCaseSpecificSource = ({ alerts, telemetry }: Source): boolean => Boolean(alerts ?? telemetry);

/** This tells a copy even after its files were replaced by longer exports. No entry about alerts goes on to a next case with its steps. */
export function areOfOneHistory(ours: CaseDocument, theirs: CaseDocument): boolean {
  const ids = new Set(ours.journal.map(({ id }) => id));
  return (
    ours.id === theirs.id ||
    theirs.journal.some(({ id, action }) => 'steps' in action && action.steps.length > 0 && ids.has(id))
  );
}

export async function areCopiesOfSameCase(ours: CaseCopy, theirs: CaseCopy): Promise<boolean> {
  if (areOfOneHistory(ours.document, theirs.document)) return true;
  const keys = new Set(ours.sources.map(({ key }) => key));
  if (theirs.sources.some((source) => isCaseSpecificSource(source) && keys.has(source.key))) return true;
  // The one part of a live source gets a new key whenever it grows.
  const feeds = new Set(ours.document.feeds.map(({ name, address }) => `${name} ${address}`));
  if (theirs.document.feeds.some(({ name, address }) => feeds.has(`${name} ${address}`))) return true;
  return (await findDuplicateSources(ours, theirs)).some(([source]) => isCaseSpecificSource(source));
}

/**
 * Settings have no history. Each that one copy has set is kept, and where both have, that of the copy changed last.
 * `changedDelta` is positive if that is ours.
 */
export function mergeSettings<T extends object>(
  ours: T,
  theirs: T,
  changedDelta: number,
  defaults: Partial<T> = {},
): T {
  function prefersOurs(key: keyof T): boolean {
    const isSet = (value: unknown): boolean => value !== undefined && value !== defaults[key];
    if (!isSet(ours[key]) || !isSet(theirs[key])) return isSet(ours[key]);
    return (changedDelta || compareText(toCanonicalJson(ours[key]), toCanonicalJson(theirs[key]))) >= 0;
  }
  const merged = { ...theirs, ...ours };
  for (const key of Object.keys(merged) as (keyof T)[]) merged[key] = prefersOurs(key) ? ours[key] : theirs[key];
  return merged;
}
