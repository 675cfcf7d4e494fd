import type { CaseDocument } from '../../model/case';
import type { Drafts } from '../../model/drafts';
import { compareText } from '../../table/order';

/** Not those that the other copy has since submitted as a note. */
function listWaitingDrafts({ drafts, journal }: CaseDocument, other: CaseDocument): [key: string, text: string][] {
  const known = new Set(journal.map(({ id }) => id));
  const submitted = new Set(other.journal.filter(({ id, note }) => note && !known.has(id)).map(({ note }) => note));
  return Object.entries(drafts).flatMap(([key, text]) =>
    text === undefined || submitted.has(text.trim()) ? [] : [[key, text]],
  );
}

function joinTexts(one: string, other: string): string {
  if (one.includes(other)) return one;
  if (other.includes(one)) return other;
  return [one, other].sort(compareText).join(' / ');
}

/** Where two analysts have typed into one field, it gets the words of both. */
export function mergeDrafts(ours: CaseDocument, theirs: CaseDocument): Drafts {
  const merged: Drafts = {};
  for (const [key, text] of [...listWaitingDrafts(ours, theirs), ...listWaitingDrafts(theirs, ours)])
    merged[key] = joinTexts(merged[key] ?? '', text);
  return merged;
}

export const countIncomingDrafts = (ours: CaseDocument, theirs: CaseDocument): number =>
  Object.entries(mergeDrafts(ours, theirs)).filter(([key, text]) => text !== ours.drafts[key]).length;
