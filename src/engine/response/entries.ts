// The journal's entries for a response: a measure ticked off, and the answers of a notice.
import { InputError } from '../../model/errors';
import type { NoticeAnswers } from '../../model/nis2';
import type { Checkpoint } from '../../model/task';
import type { Entry, Match } from '../../model/triage';
import { quoted } from '../../model/words';
import { describeAction } from '../../response/sentences';
import type { Picture } from '../picture';
import { Unchanged } from '../unchanged';
import { titleIn } from '../views';
import { describeContainment, findTick, identifyMeasure, planResponse } from './measures';

export type ResponseCommand =
  { type: 'contain'; story: string; measure: string } | { type: 'notice'; story: string; answers: NoticeAnswers };

export async function describeResponseCommand(
  picture: Picture,
  command: ResponseCommand,
  checkpoint: Checkpoint,
): Promise<Pick<Entry, 'action' | 'summary'>> {
  const chain = picture.storyCalled(command.story);
  if (!chain) throw new InputError('That chain is no longer in the case.');
  if (command.type === 'contain') {
    const { measures } = planResponse(picture, chain);
    const measure = measures.find((other) => identifyMeasure(picture, other) === command.measure);
    if (!measure) throw new InputError('The chain no longer calls for that measure.');
    if (findTick(picture, measure).done) throw new Unchanged('That has already been ticked off.');
    return {
      action: describeContainment(picture, measure),
      summary: `Done: ${describeAction(picture.analysis, measure)}`,
    };
  }

  const { answers } = command;
  // The answers stay with whichever chain holds these steps. Its ends are enough, and one of them may yet be detached.
  const observed = chain.steps.filter(({ recovery }) => !recovery);
  const steps: Match[] = [];
  for (const step of new Set([observed[0], observed[observed.length - 1]]))
    steps.push({
      ...picture.describe(step),
      rows: await picture.anchors.fingerprint(picture.alertsOf(step.burst), checkpoint),
    });
  return {
    action: { type: 'notice', steps, answers },
    summary: `Updated the NIS2 notice of ${quoted(titleIn(picture, chain))}`,
  };
}
