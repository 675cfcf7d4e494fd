// Verdicts that two analysts gave on the same alerts, each without knowing of the other's.
import { VERDICTS, type Entry, type EntryOf } from '../../model/triage';
import { counted } from '../../model/words';
import { entryOf } from '../../table/groups';
import { distinct } from '../../table/sets';
import { traceCausality } from '../merge/causal-order';
import type { Anchors } from './anchors';

export interface Conflict {
  id: string;
  /** Newest first. */
  entries: EntryOf<'verdict'>[];
  alerts: number[];
}

/** `verdicts` are those of the journal that are in force. A later verdict on an alert settles its conflict. */
export function findConflicts(
  journal: readonly Entry[],
  verdicts: EntryOf<'verdict'>[],
  anchors: Anchors,
  alertCount: number,
): Conflict[] {
  if (!journal.some(({ after }) => after)) return [];
  const hasSeen = traceCausality(journal);
  // For each alert, the verdicts that no later one has overruled. Alerts with the same ones share a list.
  const lists: EntryOf<'verdict'>[][] = [[]];
  const listOfAlert = new Uint32Array(alertCount);
  for (const entry of verdicts.toReversed()) {
    const extended = new Map<number, number>();
    const extend = (list: number): number =>
      lists[list].some((later) => hasSeen(later, entry)) ? list : lists.push([...lists[list], entry]) - 1;
    for (const match of entry.action.steps) {
      for (const alert of anchors.alertsOf(match)) {
        const list = listOfAlert[alert];
        listOfAlert[alert] = entryOf(extended, list, () => extend(list));
      }
    }
  }
  const conflicts = lists.map((entries): Conflict | undefined =>
    distinct(entries.map(({ action }) => action.verdict)).length > 1
      ? { id: entries.map(({ id }) => id).join(' '), entries, alerts: [] }
      : undefined,
  );
  listOfAlert.forEach((list, alert) => conflicts[list]?.alerts.push(alert));
  return conflicts.flatMap((conflict) => (conflict?.alerts.length ? conflict : []));
}

export const nameVerdict = ({ action: { verdict } }: EntryOf<'verdict'>): string =>
  verdict ? VERDICTS[verdict] : 'Opened again';

export function describeConflict({ entries, alerts }: Conflict): string {
  const sides = entries.map(({ summary, by }) => ` ${summary}${by && `, by ${by}`}.`);
  return `Verdicts conflict on ${counted(alerts.length, 'alert')}, open until someone decides.${sides.join('')}`;
}
