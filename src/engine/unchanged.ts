// A command that would change nothing says why, and leaves no entry.
import { isGreyed } from '../analysis/grey';
import type { Step } from '../analysis/link/step';
import { InputError } from '../model/errors';
import { VERDICTS, type Verdict } from '../model/triage';
import { counted } from '../model/words';
import type { CommandOnSubjects } from './commands';
import type { Picture } from './picture';

export class Unchanged extends InputError {
  override name = 'Unchanged';
}

/** What a command has been found to be about. */
interface Scope {
  steps: Step[];
  /** Those of each step, then those of each signature. */
  alerts: (Uint32Array | number[])[];
  /** How many alerts of the signatures keep a verdict of their own. */
  spared: number;
  note: string;
}

/** Nothing if the command would change something. */
export function whyUnchanged(picture: Picture, command: CommandOnSubjects, scope: Scope): string | undefined {
  const { steps } = scope;
  const observedWith = (step: Step): Step[] => picture.chainOf(step)?.steps.filter(({ recovery }) => !recovery) ?? [];
  const unless = (changes: (step: Step) => boolean, reason: string) => (steps.some(changes) ? undefined : reason);
  switch (command.type) {
    case 'verdict':
      return whySameVerdict(picture, command.verdict, scope);
    case 'assign': {
      const ownerOf = (alert: number): string =>
        picture.assignmentOf(picture.folded.burstOf[alert])?.action.owner ?? '';
      if (scope.alerts.some((some) => some.some((alert) => ownerOf(alert) !== command.owner))) return undefined;
      return command.owner ? `${command.owner} has it already.` : 'Nobody has it.';
    }
    case 'ungrey':
      return unless(({ burst }) => isGreyed(picture.analysis.greyReasons[burst]), 'It is not greyed.');
    case 'detach':
      return unless((step) => observedWith(step).length > 1, 'It is not linked to another alert.');
    case 'split':
      return (
        unless((step) => observedWith(step).length > 0, 'It is in no chain.') ??
        unless(
          (step) => observedWith(step).indexOf(step) > 0,
          'The chain starts here. Select a later step to split it.',
        )
      );
    case 'merge': {
      const homeOf = (step: Step) => picture.chainOf(step) ?? step.burst;
      return unless((step) => homeOf(step) !== homeOf(steps[0]), 'They are in one chain already.');
    }
    case 'confirm':
      return unless(({ recovery }) => recovery?.confirmedBy === undefined, 'It is already confirmed.');
    case 'reject':
      return undefined;
  }
}

function whySameVerdict({ anchors, verdicts }: Picture, verdict: Verdict | null, scope: Scope): string | undefined {
  const { alerts, spared, note } = scope;
  if (alerts.every(({ length }) => !length))
    return `Nothing was changed: its ${counted(spared, 'alert')} had been judged with a chain or step.`;
  function changes(alert: number): boolean {
    const ruling = verdicts.onAlert(alert);
    const hasGrown = anchors.weightOf(alert, ruling?.match) < anchors.weightOf(alert);
    return (ruling?.entry.action.verdict ?? null) !== verdict || (hasGrown && verdict !== null);
  }
  if (alerts.some((some) => some.some(changes))) return undefined;
  if (!verdict) return 'It is open already.';
  // The same verdict again is how a note is added to it.
  return note ? undefined : `It is closed as ${VERDICTS[verdict].toLowerCase()} already.`;
}
