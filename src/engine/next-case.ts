// What of a case's history the site's next case begins with.
import { indexChainMembers } from '../analysis/rank';
import { filterEntries, type JournalEntry } from '../model/triage';
import { distinct } from '../table/sets';
import type { CaseSnapshot } from './case-snapshot';
import { findConfirmations } from './response/notice';

/** The confirmations of the incident that an entry is about. A tick holds in every chain, and so is about all of the case's. */
function findIncident(snapshot: CaseSnapshot, { action }: JournalEntry): string[] {
  const members = indexChainMembers(snapshot.analysis);
  const bursts =
    'steps' in action
      ? action.steps
          .flatMap((match) => [...snapshot.matcher.findBursts(match)])
          .flatMap((burst) => members.get(burst)?.chain.steps.map((step) => step.burst) ?? burst)
      : snapshot.feedback.confirmed.flatMap((incident) => incident.bursts);
  return distinct(findConfirmations(snapshot, new Set(bursts)).map(({ id }) => id));
}

/** Ticks and NIS2 answers go on with their incident, until all that it compromised has been cleared. */
function listResponseEntries(snapshot: CaseSnapshot): JournalEntry[] {
  const ongoing = new Set(
    snapshot.feedback.confirmed.flatMap(({ confirmations }) => confirmations.map(({ id }) => id)),
  );
  return filterEntries(snapshot.entries, 'contain', 'notice').flatMap((entry): JournalEntry[] => {
    const incident = (entry.incident ?? findIncident(snapshot, entry)).filter((id) => ongoing.has(id));
    if (!incident.length) return [];
    const { id, action } = entry;
    if (action.type === 'contain' || entry.incident) return [{ ...entry, incident }];
    // Its steps stay behind, so it must not take the original's place if the two cases are merged.
    return [{ ...entry, id: `${id}-next`, action: { ...action, steps: [] }, incident }];
  });
}

export function listEntriesForNextCase(snapshot: CaseSnapshot): JournalEntry[] {
  const aboutSite = filterEntries(snapshot.entries, 'rule', 'cell', 'correct', 'device', 'twin');
  return [...aboutSite, ...listResponseEntries(snapshot)].map(({ after: _, ...entry }) => entry);
}
