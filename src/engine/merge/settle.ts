import { InputError } from '../../model/errors';
import type { Checkpoint } from '../../model/task';
import type { Entry, Match } from '../../model/triage';
import { counted, quoted } from '../../model/words';
import { nameVerdict } from '../judgements/conflicts';
import type { Picture } from '../picture';

/** Decides a conflict for one of its entries. */
export interface SettleCommand {
  type: 'settle';
  conflict: string;
  entry: string;
}

/** The decision is a verdict like any other, on the disputed alerts alone. */
export async function describeSettlement(
  { verdicts, anchors }: Picture,
  command: SettleCommand,
  checkpoint: Checkpoint,
): Promise<Pick<Entry, 'action' | 'summary'>> {
  const conflict = verdicts.conflicts.find(({ id }) => id === command.conflict);
  const chosen = conflict?.entries.find(({ id }) => id === command.entry);
  if (!conflict || !chosen) throw new InputError('That conflict has already been decided.');
  const disputed = new Set(conflict.alerts);
  const steps: Match[] = [];
  let threat: string | undefined;
  // Every step stays, even with no rows, since the chains are told apart by their number of steps.
  for (const match of chosen.action.steps) {
    const alerts = anchors.alertsOf(match).filter((alert) => disputed.has(alert));
    if (alerts.length) threat ??= match.threat;
    steps.push({ ...match, rows: await anchors.fingerprint(alerts, checkpoint) });
  }
  const what = chosen.action.chains.length === 1 ? chosen.action.chains[0].title : threat;
  return {
    action: { ...chosen.action, steps },
    summary: `${nameVerdict(chosen)}: ${quoted(what ?? '')}, deciding a conflict on ${counted(disputed.size, 'alert')}`,
  };
}
