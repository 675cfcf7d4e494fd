// The journal's entries for a response: a measure ticked off, and the answers of a notice.
import { InputError } from '../../model/errors';
import type { NoticeAnswers } from '../../model/nis2';
import type { Checkpoint } from '../../model/task';
import type { JournalEntry, StepMatch } from '../../model/triage';
import { quoteText } from '../../model/format';
import { describeMeasureAction } from '../../response/sentences';
import type { CaseSnapshot } from '../case-snapshot';
import { UnchangedError } from '../commands/unchanged-error';
import { getItemTitle } from '../queries/items';
import { describeContainment, findMeasureCompletion, identifyMeasure, planResponse } from './measures';
import { describeNoticeChange } from './notice';

export type ResponseCommand =
  { type: 'contain'; item: string; measure: string } | { type: 'notice'; item: string; answers: NoticeAnswers };

export async function describeResponseCommand(
  snapshot: CaseSnapshot,
  command: ResponseCommand,
  checkpoint: Checkpoint,
): Promise<Pick<JournalEntry, 'action' | 'summary'>> {
  const chain = snapshot.findItemById(command.item);
  if (!chain) throw new InputError('That chain is no longer in the case.');
  if (command.type === 'contain') {
    const { measures } = planResponse(snapshot, chain);
    const measure = measures.find((other) => identifyMeasure(snapshot, other) === command.measure);
    if (!measure) throw new InputError('The chain no longer calls for that measure.');
    if (findMeasureCompletion(snapshot, measure).done) throw new UnchangedError('That has already been ticked off.');
    return {
      action: describeContainment(snapshot, measure),
      summary: `Done: ${describeMeasureAction(snapshot.analysis, measure)}`,
    };
  }

  // The answers stay with whichever chain holds these steps. Two are named, in case an analyst detaches one.
  const observed = chain.steps.filter(({ recovery }) => !recovery);
  const steps: StepMatch[] = [];
  for (const step of new Set([observed[0], observed[observed.length - 1]]))
    steps.push({
      ...snapshot.describeStep(step),
      rows: await snapshot.anchors.fingerprint(snapshot.getBurstAlerts(step.burst), checkpoint),
    });
  return {
    action: { type: 'notice', steps, ...describeNoticeChange(snapshot, chain, command.answers) },
    summary: `Updated the NIS2 notice of ${quoteText(getItemTitle(snapshot, chain))}`,
  };
}
