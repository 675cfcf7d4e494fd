import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import type { JournalEntry, StepMatch } from '../../model/triage';
import { formatCount, quoteText } from '../../model/format';
import { formatVerdictName } from '../judgements/conflicts';
import type { CaseSnapshot } from '../case-snapshot';

/** Decides a conflict for one of its entries. */
export interface ResolveConflictCommand {
  type: 'settle';
  conflict: string;
  entry: string;
}

/** The decision is a verdict like any other, on the disputed alerts alone. */
export async function describeConflictResolution(
  { verdicts, anchors }: CaseSnapshot,
  command: ResolveConflictCommand,
  checkpoint: Checkpoint,
): Promise<Pick<JournalEntry, 'action' | 'summary'>> {
  const conflict = verdicts.conflicts.find(({ id }) => id === command.conflict);
  const chosen = conflict?.entries.find(({ id }) => id === command.entry);
  if (!conflict || !chosen) throw new InputError('That conflict has already been decided.');
  const disputed = new Set(conflict.alerts);
  const steps: StepMatch[] = [];
  let threat: string | undefined;
  // Every step stays, even with no rows, since the chains are told apart by their number of steps.
  for (const match of chosen.action.steps) {
    const alerts = anchors.getMatchAlerts(match).filter((alert) => disputed.has(alert));
    if (alerts.length) threat ??= match.threat;
    steps.push({ ...match, rows: await anchors.fingerprint(alerts, checkpoint) });
  }
  const what = chosen.action.chains.length === 1 ? chosen.action.chains[0].title : threat;
  return {
    action: { ...chosen.action, steps },
    summary: `${formatVerdictName(chosen)}: ${quoteText(what ?? '')}, deciding a conflict on ${formatCount(disputed.size, 'alert')}`,
  };
}
