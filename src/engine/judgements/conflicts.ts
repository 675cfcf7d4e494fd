// Verdicts that two analysts gave on the same alerts, each without knowing of the other's.
import { VERDICTS, type JournalEntry, type JournalEntryOfType } from '../../model/triage';
import { formatCount } from '../../model/format';
import { getOrCreate } from '../../table/groups';
import { distinct } from '../../table/sets';
import { traceCausality } from '../merge/causal-order';
import type { AlertAnchors } from './anchors';

export interface VerdictConflict {
  id: string;
  /** Newest first. */
  entries: JournalEntryOfType<'verdict'>[];
  alerts: number[];
}

/** `verdicts` are those of the journal that are in force. A later verdict on an alert settles its conflict. */
export function findVerdictConflicts(
  journal: readonly JournalEntry[],
  verdicts: JournalEntryOfType<'verdict'>[],
  anchors: AlertAnchors,
  alertCount: number,
): VerdictConflict[] {
  if (!journal.some(({ after }) => after)) return [];
  const hasSeen = traceCausality(journal);
  // For each alert, the verdicts that no later one has overruled. Alerts with the same ones share a list.
  const lists: JournalEntryOfType<'verdict'>[][] = [[]];
  const listByAlert = new Uint32Array(alertCount);
  for (const entry of verdicts.toReversed()) {
    const extended = new Map<number, number>();
    const extend = (list: number): number =>
      lists[list].some((later) => hasSeen(later, entry)) ? list : lists.push([...lists[list], entry]) - 1;
    for (const match of entry.action.steps) {
      for (const alert of anchors.getMatchAlerts(match)) {
        const list = listByAlert[alert];
        listByAlert[alert] = getOrCreate(extended, list, () => extend(list));
      }
    }
  }
  const conflicts = lists.map((entries): VerdictConflict | undefined =>
    distinct(entries.map(({ action }) => action.verdict)).length > 1
      ? { id: entries.map(({ id }) => id).join(' '), entries, alerts: [] }
      : undefined,
  );
  listByAlert.forEach((list, alert) => conflicts[list]?.alerts.push(alert));
  return conflicts.flatMap((conflict) => (conflict?.alerts.length ? conflict : []));
}

export const formatVerdictName = ({ action: { verdict } }: JournalEntryOfType<'verdict'>): string =>
  verdict ? VERDICTS[verdict] : 'Opened again';

export function describeVerdictConflict({ entries, alerts }: VerdictConflict): string {
  const sides = entries.map(({ summary, by }) => ` ${summary}${by && `, by ${by}`}.`);
  return `Verdicts conflict on ${formatCount(alerts.length, 'alert')}, open until someone decides.${sides.join('')}`;
}
