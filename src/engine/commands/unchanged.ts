// A command that would change nothing says why, and leaves no entry.
import { isGreyed } from '../../analysis/grey';
import type { Step } from '../../analysis/link/step';
import { VERDICTS, type Verdict } from '../../model/triage';
import { formatCount } from '../../model/format';
import type { CaseSnapshot } from '../case-snapshot';
import { listObservedBursts } from '../queries/items';
import type { CommandOnSubjects } from './command';

/** What a command has been found to be about. */
interface CommandTargets {
  steps: Step[];
  /** Those of each step, then those of each signature. */
  alerts: (Uint32Array | number[])[];
  /** How many alerts of the signatures keep a verdict of their own. */
  spared: number;
  note: string;
}

/** Nothing if the command would change something. */
export function findUnchangedReason(
  snapshot: CaseSnapshot,
  command: CommandOnSubjects,
  targets: CommandTargets,
): string | undefined {
  const { steps } = targets;
  function listObservedInChain(step: Step): number[] {
    const chain = snapshot.findChainByStep(step);
    return chain ? listObservedBursts(chain) : [];
  }
  const reasonUnless = (changes: (step: Step) => boolean, reason: string) => (steps.some(changes) ? undefined : reason);
  switch (command.type) {
    case 'verdict':
      return findSameVerdictReason(snapshot, command.verdict, targets);
    case 'assign': {
      const getOwner = (alert: number): string =>
        snapshot.getAssignment(snapshot.folded.burstByAlert[alert])?.action.owner ?? '';
      if (targets.alerts.some((some) => some.some((alert) => getOwner(alert) !== command.owner))) return undefined;
      return command.owner ? `${command.owner} has it already.` : 'Nobody has it.';
    }
    case 'ungrey':
      return reasonUnless(({ burst }) => isGreyed(snapshot.analysis.greyReasons[burst]), 'It is not greyed.');
    case 'detach':
      return reasonUnless((step) => listObservedInChain(step).length > 1, 'It is not linked to another alert.');
    case 'split':
      return (
        reasonUnless((step) => listObservedInChain(step).length > 0, 'It is in no chain.') ??
        reasonUnless(
          (step) => listObservedInChain(step).indexOf(step.burst) > 0,
          'The chain starts here. Select a later step to split it.',
        )
      );
    case 'merge': {
      const getChainOrBurst = (step: Step) => snapshot.findChainByStep(step) ?? step.burst;
      return reasonUnless(
        (step) => getChainOrBurst(step) !== getChainOrBurst(steps[0]),
        'They are in one chain already.',
      );
    }
    case 'confirm':
      return reasonUnless(({ recovery }) => recovery?.confirmedBy === undefined, 'It is already confirmed.');
    case 'reject':
      return undefined;
  }
}

function findSameVerdictReason(
  { anchors, verdicts }: CaseSnapshot,
  verdict: Verdict | null,
  targets: CommandTargets,
): string | undefined {
  const { alerts, spared, note } = targets;
  if (alerts.every(({ length }) => !length))
    return `Nothing was changed: its ${formatCount(spared, 'alert')} had been judged with a chain or step.`;
  function changes(alert: number): boolean {
    const alertVerdict = verdicts.getForAlert(alert);
    const hasGrown = anchors.getAlertWeight(alert, alertVerdict?.match) < anchors.getAlertWeight(alert);
    return (alertVerdict?.entry.action.verdict ?? null) !== verdict || (hasGrown && verdict !== null);
  }
  if (alerts.some((some) => some.some(changes))) return undefined;
  if (!verdict) return 'It is open already.';
  // The same verdict again is how a note is added to it.
  return note ? undefined : `It is closed as ${VERDICTS[verdict].toLowerCase()} already.`;
}
